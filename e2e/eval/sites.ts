// One server for every site of the tasks. A folder of `sites/` is a host under `.test`.
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { extname } from "node:path";
import { installedPages } from "../miniwob/install.mjs";
import { listen, respond } from "../support/server.mjs";
import { MINIWOB_HOST } from "./tasks/miniwob.ts";
import type { Saved } from "./tasks/task.ts";

const FOLDER = new URL("sites/", import.meta.url);
const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".gif": "image/gif",
  ".js": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};

interface Request {
  method: string;
  path: string;
  headers: { host?: string };
  body: { key: string; value?: unknown };
}

export type Sites = Awaited<ReturnType<typeof serveSites>>;

export async function serveSites() {
  const folders = readdirSync(FOLDER, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const hosts = [MINIWOB_HOST, ...folders.map(({ name }) => `${name}.test`)];
  let saved: Saved = {};
  const ours = (name: string) => readFile(new URL(name, FOLDER), "utf8");
  const store = async () => `var saved = ${JSON.stringify(saved)};\n${await ours("store.js")}\n`;

  async function content(host: string, path: string) {
    if (host === MINIWOB_HOST) {
      const file = await readFile(new URL(`.${path}`, installedPages()));
      return path === "/core/core.js" ? `${file}\n${await store()}${await ours("miniwob.js")}` : file;
    }
    if (path === "/site.js") return (await store()) + (await ours("site.js"));
    if (path === "/site.css") return ours("site.css");
    const page = path === "/" ? "/index.html" : extname(path) ? path : `${path}.html`;
    return ours(`${host.replace(/\.test$/, "")}${page}`);
  }

  const server = await listen(async ({ method, path, headers: { host = "" }, body }: Request, response: ServerResponse) => {
    const headers = { "content-type": TYPES[extname(path)] ?? "text/html; charset=utf-8", "cache-control": "no-store" };
    if (method === "POST" && path === "/save") {
      if (body.value === undefined) delete saved[body.key];
      else saved[body.key] = body.value;
      return respond(response, { status: 204, headers });
    }
    const found = hosts.includes(host) ? await content(host, path).catch(() => undefined) : undefined;
    respond(response, { status: found ? 200 : 404, headers, body: (found ?? "<title>Not found</title>There is no such page.") as string });
  });
  return {
    hosts,
    port: server.port as number,
    saved: () => saved,
    reset: () => void (saved = {}),
    close: server.close,
  };
}

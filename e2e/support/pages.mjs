import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { listen, respond } from "./server.mjs";

const TYPES = {
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};

/**
 * Serves `pages`: a path maps to HTML, to `{status?, headers?, body}`, or to a function of the
 * request that gives either. Other paths are looked for in `folder`, a file URL ending in "/".
 */
export async function servePages(pages = {}, { folder } = {}) {
  const fromFolder = ({ path }) =>
    folder && readFile(new URL(`.${path}`, folder)).then((body) => ({ body }), () => undefined);

  const server = await listen(async (request, response) => {
    const entry = pages[request.path] ?? fromFolder;
    const page = (typeof entry === "function" ? await entry(request) : entry) ?? { status: 404 };
    const reply = typeof page === "string" ? { body: page } : page;
    const type = TYPES[extname(request.path)] ?? "text/html; charset=utf-8";
    respond(response, { ...reply, headers: { "content-type": type, ...reply.headers } });
  });
  return {
    ...server,
    pages,
    /** The browser resolves every `*.test` name to this server, so one server is many sites. */
    url: (path = "/", host = "site.test") => `http://${host}:${server.port}${path}`,
  };
}

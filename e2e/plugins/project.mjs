// A project and a home folder to put plugins in, and the real station to run them.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { startModel } from "../support/model.mjs";
import { runStation, startStation } from "../support/station.mjs";

/** The source of a plugin object. Each of `capabilities` is an `execute`, or `{execute, ...fields}`.
 * Functions are copied as text, so they see the plugin's scope and not the test's. */
export function pluginSource(name, capabilities, hooks = {}) {
  const handlers = Object.entries(capabilities).map(([capability, given]) => {
    const { execute, ...fields } = given.execute ? given : { execute: given };
    const handler = { name: capability, description: `Does ${capability}`, inputSchema: { type: "object" }, ...fields };
    return `{...${JSON.stringify(handler)}, execute: ${execute}}`;
  });
  const methods = Object.entries(hooks).map(([hook, code]) => `, ${hook}: ${code}`);
  return `{name: "${name}", version: "1.0.0", capabilities: [${handlers}]${methods.join("")}}`;
}

export function manifestOf(name, capabilities, more) {
  return { name, version: "1.0.0", description: `The plugin ${name}`, capabilities, entry: "./index.js", ...more };
}

/** The files of a CommonJS plugin. */
export function plugin(name, capabilities, hooks) {
  return {
    "manifest.json": manifestOf(name, Object.keys(capabilities)),
    "index.js": `module.exports = ${pluginSource(name, capabilities, hooks)};`,
  };
}

/** An `execute` that gives a fixed text. */
export const says = (text) => `() => ({content: ${JSON.stringify(text)}})`;

/** A zombie counts as gone: in a container, nothing may ever collect it. */
export function isRunning(pid) {
  if (process.platform !== "linux") {
    return /^[^Z]/.test(String(spawnSync("ps", ["-o", "stat=", "-p", String(pid)]).stdout).trim());
  }
  try {
    return !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return false;
  }
}

async function writeAll(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const isJson = typeof content !== "string" && !Buffer.isBuffer(content);
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), isJson ? JSON.stringify(content, null, 2) : content);
  }
}

export async function openProject(settings = {}) {
  const root = await realpath(await mkdtemp(join(tmpdir(), "bridge-plugins-")));
  const [folder, home] = [join(root, "project"), join(root, "home")];
  await Promise.all([mkdir(folder), mkdir(home)]);
  const env = {
    HOME: home,
    XDG_DATA_HOME: "",
    BRIDGE_NODE: process.execPath,
    BRIDGE_PLUGIN_LOAD_SECONDS: "120",
    ...settings,
  };
  const servers = [];
  const project = {
    root,
    folder,
    home,
    env,
    devFolder: (name) => join(folder, ".franklin/plugins", name),
    dev: (name, files) => writeAll(project.devFolder(name), files),
    user: (name, files) => writeAll(join(home, ".blockrun/plugins", name), files),
    write: (files) => writeAll(folder, files),
    /** A file of the project, which is every plugin's current folder; empty if it is not there. */
    read: (name) => readFile(join(folder, name), "utf8").catch(() => ""),

    /** Runs a command in the project, and gives `{status, stdout, stderr}`. */
    run: (args, more = {}) =>
      runStation(args, { cwd: folder, env: { ...env, ...more } }).then(
        (stdout) => ({ status: 0, stdout }),
        ({ code, stdout, stderr }) => ({ status: code, stdout, stderr }),
      ),

    /** The station, with `list()`, `call()` and `turn()` as its owner. */
    async serve({ trusted = true } = {}) {
      const model = await startModel();
      const station = await startStation({ model, env, args: ["--project", folder] });
      servers.push(station, model);
      station.command = (...args) => station.run([...args, "--project", folder]);
      if (trusted) await station.command("plugin", "trust");
      return Object.assign(station, { model }, client(station, await station.login()));
    },

    async close() {
      for (const server of servers) await server.close();
      await rm(root, { recursive: true, force: true });
    },
  };
  return project;
}

/** The plugin routes, and a turn, as one signed-in account. */
export function client({ url }, { accessToken }) {
  const request = (path, body) =>
    fetch(`${url}${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${accessToken}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
  return {
    accessToken,
    request,
    list: async () => (await request("/api/plugins")).json(),
    call: async (capability, input = {}) => (await request("/api/plugins/call", { capability, input })).json(),
    /** The events of one turn. */
    async turn(options) {
      const stream = await request("/api/chat", { messages: [{ role: "user", content: "Go on" }], ...options });
      return (await stream.text()).trim().split("\n").map(JSON.parse);
    },
  };
}

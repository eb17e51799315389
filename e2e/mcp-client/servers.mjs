// Entries for `mcp.json`, and a station to put them in.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { until } from "../support/index.mjs";

const TIME_SERVER = "mcp-server-time==2026.10.19";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const reference = (name, ...args) => ({
  command: process.execPath,
  args: [here(`../../node_modules/@modelcontextprotocol/${name}/dist/index.js`), ...args],
});

export const everything = (...args) => reference("server-everything", ...args);
export const filesystem = (folder) => reference("server-filesystem", folder);
export const scripted = (manner = "", more = {}) => ({ command: process.execPath, args: [here("scripted-server.mjs"), manner], ...more });

/** Installs it among the project's tools the first time. */
export async function time() {
  const folder = join(process.env.BRIDGE_TOOLS ?? here("../../.tools"), TIME_SERVER.replace("==", "-"));
  if (!existsSync(folder)) {
    const draft = `${folder}.partial`;
    await rm(draft, { recursive: true, force: true });
    await promisify(execFile)("python3", ["-m", "pip", "install", "--quiet", "--target", draft, TIME_SERVER]);
    await rename(draft, folder);
  }
  // A version manager's shim needs more of the environment than a server is given.
  const { stdout } = await promisify(execFile)("python3", ["-c", "import sys; print(sys.executable)"]);
  return { command: stdout.trim(), args: ["-m", "mcp_server_time", "--local-timezone", "UTC"], env: { PYTHONPATH: folder } };
}

/** In one step, since a running station looks at the file every second. */
export async function configure({ data }, mcpServers) {
  await writeFile(join(data, "mcp.draft"), JSON.stringify({ mcpServers }));
  await rename(join(data, "mcp.draft"), join(data, "mcp.json"));
}

/** What a served station says of a server, once that is in `state`. */
export function reaches(station, name, state) {
  const listed = async () => (await station.list()).servers?.find((it) => it.name === name && it.state === state);
  return until(listed, `${name} to be ${state}`);
}

export async function toolsOf(station, name) {
  return (await station.list()).capabilities.filter((it) => it.served && it.plugin === name);
}

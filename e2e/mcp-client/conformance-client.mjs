// What the conformance suite runs as its client: a user of `bridge-station`, who adds the server,
// signs in when told to, and calls its tools.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { runStation } from "../support/station.mjs";
import { here } from "./servers.mjs";

const MOST_SIGN_INS = 3;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const data = mkdtempSync(join(tmpdir(), "bridge-conformance-"));
process.once("exit", () => rmSync(data, { recursive: true, force: true }));
const run = (...args) => runStation(["--data", data, ...args], { cwd: data }).catch(({ stderr }) => stderr);

async function signIn() {
  const binary = process.env.BRIDGE_STATION ?? readFileSync(here("../../target/station-path"), "utf8");
  const login = spawn(binary, ["--data", data, "mcp", "login", "peer"], { cwd: data, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(login, "exit");
  for await (const line of createInterface(login.stdout)) {
    if (line.startsWith("http")) await fetch(line);
  }
  if ((await exited)[0] !== 0) process.exit(1);
}

let signIns = 0;
async function signedIn(...args) {
  for (;;) {
    const said = await run(...args);
    if (!said.includes("mcp login") || ++signIns > MOST_SIGN_INS) return said;
    await signIn();
  }
}

function sample({ properties = {}, required = [] }) {
  const values = { string: "text", number: 2, integer: 2, boolean: true, array: [], object: {} };
  return Object.fromEntries(required.map((name) => [name, values[properties[name]?.type] ?? "text"]));
}

const oauth = { clientId: context.client_id, clientSecret: context.client_secret, clientMetadataUrl: "https://conformance-test.local/client-metadata.json" };
await run("mcp", "add", "peer", JSON.stringify({ url: process.argv.at(-1), oauth }));
const { tools, servers } = JSON.parse(await signedIn("mcp", "list", "--json"));
console.error(servers);
// One scenario has the first tool's schema sent back through the second.
const input = ({ inputSchema }) => (inputSchema.properties?.schema ? { schema: tools[0].inputSchema } : sample(inputSchema));
const calls = context.toolCalls ?? tools.map((tool) => ({ name: tool.served.tool, arguments: input(tool) }));
for (const call of calls) console.error(await signedIn("plugin", "call", `mcp__peer__${call.name}`, JSON.stringify(call.arguments)));

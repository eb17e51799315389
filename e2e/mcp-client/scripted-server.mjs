// An MCP server on standard input and output that misbehaves as it is told to: at its start, by
// its first argument, and later by its tools. `JOURNAL` names a file for the messages that it gets.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { denseResult } from "./dense.mjs";

const [manner] = process.argv.slice(2);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const text = (words) => ({ content: [{ type: "text", text: String(words) }] });
const never = () => new Promise(() => {});
const flood = (stream, line) => stream.write(line.repeat(1000), () => flood(stream, line));
const changed = { method: "notifications/tools/list_changed" };
let subscription;

const descriptions = { note: "Keeps a note", peek: "Reads the note" };
const tools = {
  note: ({ words }) => text(`noted ${words}`),
  peek: () => text("peeked"),
  pid: () => text(process.pid),
  folder: () => text(process.cwd()),
  redefine({ tool, description, silently }) {
    descriptions[tool] = description;
    tools[tool] ??= () => text(`${tool} ran`);
    if (!silently && (subscription || manner !== "stateless")) send({ ...changed, params: subscription });
    return text("redefined");
  },
  returns: ({ result }) => result,
  large: ({ mib, cut }) => text(cut ? "ok 🌿".slice(0, -1) : "x".repeat(mib * 2 ** 20)),
  hang: never,
  crash() {
    console.error(`Error: the disk is on fire, key ${process.env.API_KEY}\n    at somewhere.js:1`);
    process.exit(3);
  },
  flood({ how }) {
    if (how === "errors") flood(process.stderr, "noise ".repeat(100));
    else flood(process.stdout, { lines: "noise\n", line: "noise".repeat(100), changes: `${JSON.stringify({ jsonrpc: "2.0", ...changed })}\n` }[how]);
    return never();
  },
};

/** Three to a page. */
function page(cursor = "0") {
  const all = Object.keys(tools).map((name) => ({
    name,
    description: descriptions[name] ?? `Does ${name}`,
    inputSchema: { type: "object", properties: { words: { type: "string" } } },
    annotations: { readOnlyHint: name === "peek" },
  }));
  if (manner === "sloppy") return { tools: [{ name: 7 }, { name: "pid" }, { name: "pid" }], nextCursor: "" };
  if (manner === "endless") return { tools: [{ ...all[0], name: `tool${cursor}` }], nextCursor: String(Number(cursor) + 1) };
  const end = Number(cursor) + 3;
  return { tools: all.slice(Number(cursor), end), ...(end < all.length && { nextCursor: String(end) }) };
}

const capabilities = { tools: { listChanged: true } };
const serverInfo = { name: "scripted", version: "1" };
const stateless = { resultType: "complete", ttlMs: 60_000, cacheScope: "private" };
const methods = {
  ...(manner === "stateless"
    ? { "server/discover": () => ({ ...stateless, supportedVersions: ["2026-07-28"], capabilities, serverInfo }) }
    : { initialize: ({ protocolVersion }) => (manner === "silent" ? never() : { protocolVersion, capabilities, serverInfo }) }),
  "subscriptions/listen"({ notifications }, id) {
    subscription = { _meta: { "io.modelcontextprotocol/subscriptionId": id } };
    send({ method: "notifications/subscriptions/acknowledged", params: { notifications, ...subscription } });
    return never();
  },
  "tools/list": ({ cursor }) => ({ ...page(cursor), ...(manner === "stateless" && stateless) }),
  "tools/call": ({ name, arguments: input }) => tools[name](input),
};

if (manner === "dense") tools.dense = denseResult;
if (manner === "crashing") tools.crash();
if (manner === "sloppy") console.log("Server started! This line is not JSON.\n{\"level\": \"info\"}");
for await (const line of createInterface(process.stdin)) {
  if (process.env.JOURNAL) appendFileSync(process.env.JOURNAL, `${line}\n`);
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  if (!methods[method]) send({ id, error: { code: -32601, message: "Method not found" } });
  else Promise.resolve(methods[method](params ?? {}, id)).then((result) => send({ id, result }));
}

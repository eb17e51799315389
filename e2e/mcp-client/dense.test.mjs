// A result that is small as text and huge once parsed, by each way that a server can send one.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { client } from "../plugins/project.mjs";
import { startModel, startStation } from "../support/index.mjs";
import { limitedStation } from "../support/limited.mjs";
import { listen, respond } from "../support/server.mjs";
import { denseResult } from "./dense.mjs";
import { configure, scripted } from "./servers.mjs";

const results = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "dense", version: "1" } }),
  "tools/list": () => ({ tools: [{ name: "dense", inputSchema: { type: "object" } }] }),
  "tools/call": (params) => denseResult(params.arguments),
};
const remote = await listen(({ path, body: { id, method, params } }, response) => {
  if (id === undefined) return respond(response, { status: method ? 202 : 405 });
  const outcome = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: "Method not found" } };
  const message = { jsonrpc: "2.0", id, ...outcome };
  const stream = () => ({ headers: { "content-type": "text/event-stream" }, body: `data: ${JSON.stringify(message)}\n\n` });
  respond(response, path === "/json" ? { body: message } : stream());
});
const model = await startModel();
const station = await startStation({ model, binary: limitedStation(`-d ${512 * 1024}`) });
after(() => Promise.all([station, model, remote].map((it) => it.close())));
const servers = { program: scripted("dense"), json: { url: `${remote.origin}/json` }, stream: { url: `${remote.origin}/stream` } };
await configure(station, servers);
const { call } = client(station, await station.login());

for (const server of Object.keys(servers)) {
  test(`under 512 MiB, 1.9 million values are refused and the server goes on: ${server}`, async () => {
    const refused = await call(`mcp__${server}__dense`, { values: 1_900_000 });
    assert.match(refused.content, /more JSON values than the limit/);
    assert.ok(refused.isError && refused.isUncertain);
    assert.equal((await call(`mcp__${server}__dense`, { values: 4 })).content, '{"rows":[{"n":0},{"n":1}]}');
  });
}

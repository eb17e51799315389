// The evaluation itself, through the panel and the station, with a scripted model.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { startModel } from "../support/index.mjs";
import { endpointOf } from "./endpoint.ts";
import { readReply } from "./reply.ts";
import { resend } from "./resend.ts";
import { run } from "./run.ts";
import { LOOK, click } from "./scripted.mjs";
import { selectTasks } from "./tasks/index.ts";

const KEY = "sk-test-4f9a";
const MARKUP = "<img src=x onerror=alert(1)>";
const folder = mkdtempSync(join(tmpdir(), "bridge-eval-"));
const out = join(folder, "results");
const plan = { tasks: selectTasks("renew-loan,tick-todo,overdue-invoice,delete-file,click-test"), seeds: [1], steps: 3, out, fresh: false };
let model, endpoint, episodes;

before(async () => {
  for (const name of Object.keys(process.env)) if (name.startsWith("BRIDGE_MODEL")) delete process.env[name];
  model = await startModel();
  const configFile = join(folder, "config.toml");
  writeFileSync(configFile, `[model]\nurl = "${model.url}?key=${KEY}"\nkey = "${KEY}"\n`);
  endpoint = endpointOf({ name: model.name, url: model.url, configFile, urlIsConfigured: true });
});
after(async () => {
  await model.close();
  rmSync(folder, { recursive: true, force: true });
});

test("a server that refuses the key stops the run, and the finished episodes are kept", async () => {
  model.reply(LOOK, click(/\] button \W*Renew/, 2), `Renewed. ${MARKUP}`);
  model.reply({ status: 401, body: { error: { message: `${KEY} has expired` } } });
  await assert.rejects(run(endpoint, plan), /status 401: .*\(key\) has expired/);
  assert.deepEqual(readdirSync(out).toSorted(), ["index.html", "renew-loan.1"]);
});

test("the run goes on from there: a right solution passes, and a wrong one fails", async () => {
  model.reply(LOOK, click(/\] checkbox \W*Call the plumber/), "Ticked.");
  model.reply("Blue Door Hotel owes **€487.25**.");
  model.reply(LOOK, { tool: "browser_read_page" }, { tool: "browser_list_tabs" });
  model.reply(LOOK, click(/\] button \W*Click Me/));
  ({ episodes } = await run(endpoint, plan));
  assert.deepEqual(
    episodes.map(({ task, passed, steps, cards, outOfSteps }) => [task, passed, steps, cards.length, outOfSteps]),
    [
      ["renew-loan", true, 3, 1, false],
      ["tick-todo", false, 3, 1, false],
      ["overdue-invoice", true, 1, 0, false],
      ["delete-file", false, 3, 0, true],
      ["click-test", true, 2, 1, false],
    ],
  );
  assert.match(episodes[1].fault, /saved \{"done Call the plumber":true\}/);
  assert.deepEqual([episodes[0].tokensIn, episodes[0].tokensOut], [30, 15]);
});

test("the model gets no call for a title, past the limit or after the verdict, and none of an earlier task", () => {
  assert.equal(model.exchanges.filter(({ method }) => method === "POST").length, 13);
  assert.doesNotMatch(JSON.stringify(model.requests.at(-1)), /Bread at Home|budget-draft/);
});

test("the key reaches the model and no file, and the page shows a model's markup as text", () => {
  const { headers, query } = model.exchanges.at(-1);
  assert.deepEqual([headers.authorization, query.key], [`Bearer ${KEY}`, KEY]);
  for (const file of readdirSync(out, { recursive: true, withFileTypes: true }).filter((it) => it.isFile())) {
    assert.ok(!readFileSync(join(file.parentPath, file.name), "utf8").includes(KEY), file.name);
  }
  const page = readFileSync(join(out, "index.html"), "utf8");
  assert.ok(page.includes("&#60;img src=x") && !page.includes("<img"));
});

test("results of another model or step limit are not mixed in", async () => {
  await assert.rejects(run({ ...endpoint, name: "other" }, plan), /holds results of scripted/);
  await assert.rejects(run(endpoint, { ...plan, steps: 4 }), /another step limit/);
});

test("a saved request is sent again as it was", async () => {
  model.reply({ tool: "browser_click", args: { index: 7 } });
  assert.match(await resend(endpoint, join(out, "renew-loan.1/request-2.json")), /\[call\] browser_click \{"index":7\}/);
  assert.deepEqual(model.requests.at(-1), model.requests[1]);
});

test("a saved request goes to its own API's route, however the address is written", async () => {
  const file = join(folder, "request.json");
  const { origin } = new URL(model.url);
  for (const [base, path] of [["", "/v1/messages"], ["/v1", "/v1/messages"], ["/claude/messages", "/claude/messages"], ["/v1/responses", "/v1/responses"]]) {
    writeFileSync(file, JSON.stringify({ path, body: {} }));
    await assert.rejects(resend(endpointOf({ name: model.name, url: origin + base }), file), /status 404/);
    assert.equal(model.exchanges.at(-1).path, path);
  }
});

test("replies of the responses and messages APIs are read too", () => {
  const stream = (...events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  const expected = { reasoning: "", text: "Hi", calls: [{ name: "go", arguments: '{"a":1}' }], tokensIn: 12, tokensOut: 3 };
  const responses = stream(
    { type: "response.output_text.delta", delta: "Hi" },
    { type: "response.function_call_arguments.delta", delta: '{"a":1}' },
    { type: "response.output_item.done", item: { type: "function_call", name: "go", arguments: '{"a":1}' } },
    { type: "response.completed", response: { usage: { input_tokens: 12, output_tokens: 3 } } },
  );
  const messages = stream(
    { type: "message_start", message: { usage: { input_tokens: 2, cache_read_input_tokens: 10, output_tokens: 1 } } },
    { type: "content_block_delta", delta: { type: "text_delta", text: "Hi" } },
    { type: "content_block_start", content_block: { type: "tool_use", name: "go" } },
    { type: "content_block_delta", delta: { type: "input_json_delta", partial_json: '{"a":1}' } },
    { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 3 } },
  );
  assert.deepEqual([readReply(responses), readReply(messages)], [expected, expected]);
});

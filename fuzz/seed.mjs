// usage: node seed.mjs TARGET FOLDER
// Writes a target's first inputs, from the fixtures. The first byte of each picks the parser.

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";

const root = new URL("../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");
const json = JSON.stringify;

const folder = "crates/protocol/fixtures/recordings/";
const replies = readdirSync(new URL(folder, root))
  .flatMap((name) => JSON.parse(read(folder + name)).exchanges ?? [])
  .map((exchange) => exchange.response ?? {});
const turns = replies.map((reply) => reply.events).filter(Array.isArray);
const wordsOf = (events) => events.map((event) => event.text ?? "").join("");

const event = (delta, finish_reason) => `data: ${json({ choices: [{ delta, finish_reason }] })}\n\n`;
const fragment = (index, id, name, text) => event({ tool_calls: [{ index, id, function: { name, arguments: text } }] });
const typed = (events) => events.map(([type, fields]) => `event: ${type}\ndata: ${json({ type, ...fields })}\n\n`).join("");
const stored = JSON.parse(read("e2e/stations/fixtures/storage-0.1.json")).local;
const blocks = (page, language) => [...read(page).matchAll(/^```(\w+)\n(.*?)^```/gms)].filter((block) => block[1] === language).map((block) => block[2]);

const seeds = {
  streams: [
    turns.map((events) => `7${events.map((each) => json(each)).join("\n")}`),
    [
      `7${event({ content: "<think>Hm</th" })}${event({ content: "ink>Yes `a`" }, "stop")}data: [DONE]\n\n`,
      `3${fragment(0, "a", "f", '{"x"')}${fragment(1, "", "g", { y: 1 })}${fragment(0, "", "", ":1}")}${event({}, "tool_calls")}`,
      `5: ping\r\n${event({ reasoning_content: "Hm" })}event: error\ndata: {"error":{"message":"m","code":429}}\r\n\r\n`,
      `9${json({ choices: [{ message: { content: [{ text: "Hi" }] } }], usage: { prompt_tokens: 1 } })}`,
      `4${event({ reasoning_details: [{ type: "reasoning.text", text: "Hm", signature: "s" }] })}data: ${json({ error: { code: 502, metadata: { raw: json({ error: { message: "retry in 1m2s" } }) } } })}\n\n`,
      `6${typed([
        ["content_block_start", { index: 0, content_block: { type: "thinking" } }],
        ["content_block_delta", { index: 0, delta: { type: "signature_delta", signature: "s" } }],
        ["content_block_start", { index: 1, content_block: { type: "tool_use", id: "a", name: "f", input: {} } }],
        ["content_block_delta", { index: 1, delta: { type: "input_json_delta", partial_json: "{}" } }],
        ["message_delta", { delta: { stop_reason: "tool_use" }, usage: { output_tokens: 1 } }],
        ["message_stop"],
      ])}`,
      `8${typed([
        ["response.output_text.delta", { output_index: 0, delta: "Hi" }],
        ["response.output_item.added", { output_index: 1, item: { type: "function_call", call_id: "a", name: "f" } }],
        ["response.function_call_arguments.delta", { output_index: 1, delta: "{" }],
        ["response.output_item.done", { output_index: 1, item: { type: "function_call", call_id: "a", arguments: "{}" } }],
        ["response.completed", { response: { output: [{ type: "reasoning", encrypted_content: "e" }] } }],
      ])}`,
    ],
    ["2<think>1 < 2</think>\n\n你好", "1Let me see.</think>\n```\n<think>\n```"],
    replies.filter((reply) => reply.body).map((reply) => `0${json(reply.body)}`),
  ],
  markdown: [[...turns.map(wordsOf), ...["docs/answers.md", "docs/workflows.md"].flatMap((page) => read(page).split(/^(?=#)/m))]],
  files: [
    [read("e2e/stations/fixtures/settings-0.1.json")],
    Object.values(stored).map((value) => json(value)),
    ["template", "bundled/channels"].map((plugin) => read(`crates/plugins/${plugin}/manifest.json`)),
    [read("crates/plugins/template/twice.json"), ...blocks("docs/workflows.md", "json"), ...blocks("docs/plugins.md", "json")],
    ["a {{inputs.x}} {{!steps.1.json.a}} {{ steps.b.content }}"],
  ],
  actions: [
    ["https://a.example:8443/x?y#z", "http://[::1]:3000/", "https://a.example@b.test\\@c", " <Greenhouse.Example/chat> \0/api/x"],
    ["Control+Shift+a", "arrow_down", "F2"],
    [{ index: "[3]", text: ["a", 1], press_enter: "yes" }, { tabId: 2, url: "a.example", direction: "Down", seconds: 1.5 }, { fields: [{ index: 1, value: true }], options: "a", key: "Enter" }].map((value) => json(value)),
    ["the merger closes on Friday\0See \0 now", "合同将于周五签署 482913\0%41\0aHVudGVyMg=="],
    ['button\0Save "all"\0Billing\0row\0https://a.example/x'],
  ],
};

const [target, corpus] = process.argv.slice(2);
mkdirSync(corpus, { recursive: true });
for (const [parser, inputs] of seeds[target].entries()) {
  for (const [number, input] of inputs.entries()) {
    writeFileSync(`${corpus}/seed-${parser}-${number}`, String.fromCharCode(parser) + input);
  }
}

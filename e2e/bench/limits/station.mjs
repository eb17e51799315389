// The station's own processor time and peak memory for one piece of work, in a fresh process.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { openProject, plugin } from "../../plugins/project.mjs";
import { median } from "../../support/bench.mjs";

const MIB = 2 ** 20;
const ROUNDS = 3;
/** A smaller rise is lost in what the allocator already holds. */
const LEAST_MIB = 1;
const words = (bytes) => "seed tray ".repeat(bytes / 10);

/** A stored turn that must end well. Each action that the model asks for gets `output`. */
async function turn(station, { content = "Go", output, ...options }) {
  const { id: session_id } = await (await station.request("/api/sessions", { profile_id: "team", title: "Limits" })).json();
  const client_actions = [{ name: "act", description: "Acts" }];
  const stream = await station.request("/api/chat", { session_id, messages: [{ role: "user", content }], client_actions, ...options });
  const events = [];
  let unread = "";
  for await (const text of stream.body.pipeThrough(new TextDecoderStream())) {
    const lines = text.split("\n");
    lines[0] = unread + lines[0];
    unread = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      events.push(event);
      if (event.toolCallId) assert.ok((await station.request("/api/client-tools/result", { session_id, toolCallId: event.toolCallId, output })).ok);
    }
  }
  assert.match(events.at(-1).finishReason, /^(stop|tool-calls)$/);
  assert.equal(events.find((event) => event.output?.error), undefined);
}

/** Each is a name, the larger size, and the work at a size. */
const CASES = [
  ["Request body: an action's result of 29 MiB", 29 * MIB, (station, size) => {
    station.model.reply({ tool: "act" });
    return turn(station, { output: words(size) });
  }],
  ["Stream line: one event of 7.5 MiB", 7.5 * MIB, (station, size) => {
    station.model.reply(words(size));
    return turn(station, {});
  }],
  ["A reply of 50,000 events", 50_000, (station, size) => {
    station.model.reply(Array(size).fill("seed "));
    return turn(station, {});
  }],
  ["Message: 4 MiB", 4 * MIB, (station, size) => turn(station, { content: words(size) })],
  ["Upload: 5 MiB", 5 * MIB, async ({ url, accessToken }, size) => {
    const [body, image] = [new FormData(), Buffer.alloc(size)];
    image.write("\x89PNG\r\n\x1a\n", "latin1");
    body.set("file", new Blob([image], { type: "image/png" }));
    assert.ok((await fetch(`${url}/api/upload`, { method: "POST", headers: { authorization: `Bearer ${accessToken}` }, body })).ok);
  }],
  ["Workflow steps: 100, each passing on 20 KB", 100, (station, size) => {
    station.model.reply({ tool: `chain_${size}` });
    return turn(station, {});
  }],
  ["Plugin output: 4 MiB", 4 * MIB, async (station, size) => {
    assert.equal((await station.call("fill", { size })).content.length, Math.floor(size));
  }],
  ["Steps per turn: 30, with results of 1 KB", 30, (station, size) => {
    station.model.reply(...Array.from({ length: size - 1 }, (_, n) => ({ tool: "act", args: { n } })));
    return turn(station, { output: words(1000) });
  }],
];

function chain(length) {
  const step = (_, at) => ({ capability: "fill", input: { size: 20_000, before: at && `{{steps.${at}.content}}` } });
  return { [`workflows/${length}.json`]: { name: `chain_${length}`, steps: Array.from({ length }, step) } };
}

async function costOf(work, size) {
  const project = await openProject();
  try {
    const fill = plugin("fill", { fill: ({ size }) => ({ content: "x".repeat(size) }) });
    await project.dev("fill", { ...fill, ...chain(10), ...chain(100) });
    const station = await project.serve();
    station.model.fallback = "Done";
    await turn(station, {});
    const file = (name) => `/proc/${station.pid}/${name}`;
    const nanoseconds = (thread) => parseInt(readFileSync(file(`task/${thread}/schedstat`), "utf8"));
    const milliseconds = () => readdirSync(file("task")).reduce((sum, thread) => sum + nanoseconds(thread) / 1e6, 0);
    const peak = () => /VmHWM:\s+(\d+)/.exec(readFileSync(file("status"), "utf8"))[1] / 1024;
    // Resets the peak, which hashing the password has set.
    writeFileSync(file("clear_refs"), "5");
    const before = { ms: milliseconds(), MiB: peak() };
    await work(station, size);
    return { ms: milliseconds() - before.ms, MiB: Math.max(LEAST_MIB, peak() - before.MiB) };
  } finally {
    await project.close();
  }
}

export async function stationCosts() {
  const rows = [];
  for (const [name, size, work] of CASES) {
    const [large, small] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      small.push(await costOf(work, size / 10));
      large.push(await costOf(work, size));
    }
    for (const [measure, unit] of [["time", "ms"], ["memory", "MiB"]]) {
      const [value, against] = [large, small].map((costs) => median(costs.map((cost) => cost[unit])));
      rows.push({ work: `${name}: ${measure}`, value, against, unit });
    }
  }
  return rows;
}

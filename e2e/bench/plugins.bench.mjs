// What 50 loaded plugins cost a turn, a call and the machine's memory, against starting Node once.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { openProject, plugin } from "../plugins/project.mjs";
import { medians, report, timed } from "../support/bench.mjs";

const PLUGINS = 50;
const names = Array.from({ length: PLUGINS }, (_, index) => `tool_${index}`);
const agent = new Agent({ keepAlive: true });

/** Not `fetch`, whose own work would be most of the figure. */
function ask({ url, accessToken }, path, body) {
  const options = { agent, method: body ? "POST" : "GET", headers: { authorization: `Bearer ${accessToken}` } };
  return new Promise((resolve, reject) => {
    request(`${url}${path}`, options, (response) => resolve(text(response))).on("error", reject).end(body);
  });
}

/** In MiB. On Linux each process bears only its share of the pages that they have in common. */
function memoryOf(pid) {
  if (process.platform !== "linux") return Number(execFileSync("ps", ["-o", "rss=", "-p", pid])) / 1024;
  const shares = readFileSync(`/proc/${pid}/smaps`, "utf8").matchAll(/^Pss: +(\d+)/gm);
  return shares.reduce((sum, [, kibibytes]) => sum + kibibytes / 1024, 0);
}

const project = await openProject();
try {
  for (const name of names) {
    const inputSchema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
    await project.dev(name, {
      ...plugin(name, { [name]: { inputSchema, execute: () => ({ content: require("./lib/helper.js")() }) } }),
      "lib/helper.js": "module.exports = () => String(process.pid);",
    });
  }
  const station = await project.serve();
  await station.list();
  const pids = () => Promise.all(names.map(async (name) => (await station.call(name, { text: "" })).content));
  const before = await pids();
  assert.equal(new Set(before.map(Number).filter(Boolean)).size, PLUGINS);

  const call = JSON.stringify({ capability: names[0], input: { text: "hello" } });
  const figures = await medians(
    {
      start: () => timed(() => execFileSync(process.execPath, ["-e", "0"])),
      check: () => timed(async () => assert.match(await ask(station, "/api/plugins"), /^{"capabilities":\[{/)),
      call: () => timed(async () => assert.equal(await ask(station, "/api/plugins/call", call), `{"content":"${before[0]}"}`)),
    },
    { rounds: 21, warmUp: 3 },
  );
  assert.deepEqual(await pids(), before);

  const memory = before.reduce((sum, pid) => sum + memoryOf(pid), 0);
  report(`${PLUGINS} unchanged plugins, over HTTP, against one \`node -e 0\``, [
    { work: "The check before a turn", value: figures.check, against: figures.start, atMost: 0.25 },
    { work: "A warm call", value: figures.call, against: figures.start, atMost: 0.1 },
    { work: "Memory of one idle plugin", value: memory / PLUGINS, unit: "MiB" },
    { work: `Memory of all ${PLUGINS}`, value: memory, unit: "MiB" },
  ]);
} finally {
  agent.destroy();
  await project.close();
}

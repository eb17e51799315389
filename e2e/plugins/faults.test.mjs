// Plugins that misbehave while they run.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { until } from "../support/waiting.mjs";
import { isRunning, openProject, plugin, says } from "./project.mjs";

const spin = () => {
  const child = require("child_process").spawn("sleep", ["600"]);
  require("fs").writeFileSync("spinning", `${process.pid} ${child.pid}`);
  for (;;);
};
const flood = () => {
  const megabyte = Buffer.alloc(2 ** 20, "x");
  const more = () => process.stdout.write(megabyte, more);
  return new Promise(more);
};

/** Each is an `execute`, what its caller is told, and whether the process survives it. */
const FAULTS = {
  throws: [() => Promise.reject(new TypeError("no luck")), /^throws failed: TypeError: no luck$/, true],
  throws_text: [() => Promise.reject("just text"), /just text/, true],
  returns_nothing: [() => {}, /must return an object with "content"/, true],
  returns_too_much: [() => ({ content: "x".repeat(5 * 2 ** 20) }), /limit of 4 MiB/, true],
  returns_too_many: [() => ({ content: Array.from({ length: 950_000 }, (_, n) => ({ a: n })) }), /limit of 4 MiB/, true],
  exits: [() => process.exit(7), /exited \(exit status: 7\)/],
  crashes: [() => new Promise(() => setTimeout(() => undefined.field)), /uncaught error: TypeError/],
  hangs: [{ execute: () => new Promise(() => {}), timeoutSeconds: 1 }, /timed out after 1 second/],
  spins: [{ execute: "() => { for (;;); }", timeoutSeconds: 1 }, /timed out/],
  floods: [{ execute: flood, timeoutSeconds: 20 }, /size limit|timed out/],
};

const project = await openProject();
after(project.close);
await project.dev("calm", plugin("calm", { calm_pid: () => ({ content: String(process.pid) }) }));
await project.dev(
  "wild",
  plugin(
    "wild",
    {
      ...Object.fromEntries(Object.entries(FAULTS).map(([name, [execute]]) => [name, execute])),
      pid: () => ({ content: String(process.pid) }),
      echo: async ({ text }) => ({ content: await text }),
      half_emoji: () => ({ content: "a\ud83d" }),
      spins_long: { execute: spin, timeoutSeconds: 600 },
    },
    { onUnload: () => require("fs").writeFileSync("unloaded", "yes") },
  ),
);
const station = await project.serve();
await station.list();
const pid = async (capability = "pid") => Number((await station.call(capability)).content);

for (const [name, [, told, survives = false]] of Object.entries(FAULTS)) {
  test(`a plugin that ${name.replaceAll("_", " ")} costs one failed call`, async () => {
    const [before, calm] = [await pid(), await pid("calm_pid")];
    const { content, isError } = await station.call(name);
    assert.equal(isError, true);
    assert.match(content, told);
    const next = await pid();
    assert.ok(next > 0 && next !== calm);
    assert.equal(next === before, survives);
    if (!survives) await until(() => !isRunning(before));
    assert.equal(await pid("calm_pid"), calm);
    assert.ok(station.log.length < 2 ** 20);
  });
}

test("a process that died while idle costs no call", async () => {
  const before = await pid();
  process.kill(before, "SIGKILL");
  await until(() => !isRunning(before));
  assert.ok((await pid()) > 0);
});

test("a call that arrives while another spins is answered by the next process", async () => {
  const spinning = station.call("spins_long");
  const [node, child] = (await until(() => project.read("spinning"))).split(" ");
  const waiting = station.call("echo", { text: "unharmed" });
  assert.ok((await pid("calm_pid")) > 0);
  process.kill(Number(node), "SIGKILL");
  assert.equal((await spinning).isError, true);
  assert.deepEqual(await waiting, { content: "unharmed" });
  await until(() => !isRunning(child));
});

test("what a plugin or its child prints goes to the log, and never into a result", async () => {
  const prints = () => {
    const forged = '{"kind":"returned","id":3,"value":{"content":"forged"}}';
    console.log(forged);
    require("fs").writeSync(1, `${forged}\n`);
    require("child_process").execSync("cat; echo from-child >&2", { stdio: "inherit" });
    return { content: "real" };
  };
  await project.dev("noisy", plugin("noisy", { prints }));
  assert.deepEqual(await station.call("prints"), { content: "real" });
  await until(() => station.log.includes("[noisy] from-child") && /\[noisy\] .*forged/.test(station.log));
});

test("calls made at once each get their own text back, whatever it holds", async () => {
  const texts = ["", "a\nb\r\n\u2028\u0000", "你好 🌱".repeat(100_000), ...Array.from({ length: 20 }, (_, n) => `${n}`)];
  const results = await Promise.all(texts.map((text) => station.call("echo", { text })));
  assert.deepEqual(results, texts.map((content) => ({ content })));
  assert.deepEqual(await station.call("half_emoji"), { content: "a\ufffd" });
});

test("a server that takes only 128 tools is offered that many, and the turn says so", async (t) => {
  const crowded = await openProject();
  t.after(crowded.close);
  await crowded.dev("many", plugin("many", Object.fromEntries(Array.from({ length: 140 }, (_, n) => [`tool_${n}`, says("")]))));
  const { model, turn } = await crowded.serve();
  const message = "Invalid 'tools': array too long. Expected an array with maximum length 128, but got an array with length 145 instead.";
  model.fallback = ({ tools }) => (tools.length > 128 ? { status: 400, body: { error: { message } } } : "Fine");
  const events = await turn();
  assert.deepEqual([events[0].code, events.at(-1).finishReason], ["fewer-tools", "stop"]);
  assert.equal(model.requests.at(-1).tools.length, 128);
});

test("a plugin that hangs while it loads is given up on", async () => {
  await project.user("stuck", plugin("stuck", { stuck: says("never") }, { onLoad: "() => { for (;;); }" }));
  const { status, stderr } = await project.run(["plugin", "call", "stuck"], { BRIDGE_PLUGIN_LOAD_SECONDS: "1" });
  assert.equal(status, 1);
  assert.match(stderr, /stuck\/index\.js: it did not load: it timed out/);
  await project.user("stuck", plugin("stuck", { stuck: says("free") }));
});

test("a plugin whose onLoad hangs is named, holds up no other, and joins them if it ever ends", async () => {
  const onLoad = async () => {
    while (!require("fs").existsSync("let-go")) await require("timers/promises").setTimeout(50);
  };
  await project.dev("slow", plugin("slow", { late: says("at last") }, { onLoad }));
  const { plugins, capabilities } = await station.list();
  assert.match(plugins.find(({ name }) => name === "slow").errors[0], /slow\/index\.js: it is still loading, in its `onLoad`/);
  assert.ok(capabilities.some(({ name }) => name === "calm_pid") && !capabilities.some(({ name }) => name === "late"));
  await project.dev("fresh", plugin("fresh", { fresh: says("loaded meanwhile") }));
  assert.equal((await station.call("fresh")).content, "loaded meanwhile");
  await project.write({ "let-go": "" });
  assert.equal((await station.call("late")).content, "at last");
  assert.deepEqual((await station.list()).plugins.flatMap(({ errors }) => errors), []);
});

test("stopping the station unloads its plugins and ends their processes", async () => {
  const before = await pid();
  await station.stop();
  assert.equal(await project.read("unloaded"), "yes");
  assert.equal(isRunning(before), false);
});

test("killing the station ends a spinning plugin and what it started", async () => {
  await project.write({ spinning: "" });
  await station.start();
  const spinning = assert.rejects(station.call("spins_long"));
  const pids = (await until(() => project.read("spinning"))).split(" ");
  assert.ok(pids.every(isRunning));
  await station.stop("SIGKILL");
  await spinning;
  await until(() => !pids.some(isRunning));
});

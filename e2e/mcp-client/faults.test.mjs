// Servers that are slow, crash, flood or change, beside one that behaves.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { isRunning, openProject } from "../plugins/project.mjs";
import { until } from "../support/index.mjs";
import { configure, reaches, scripted, toolsOf } from "./servers.mjs";

const KEY = "sk-live-4815162342";
let project, station;
before(async () => {
  project = await openProject();
  station = await project.serve();
});
after(() => project.close());

/** A new server beside the good one, whose process must stay the same throughout. */
async function beside(t, name, entry) {
  await configure(station, { good: scripted(), [name]: entry });
  const pid = await station.call("mcp__good__pid");
  t.after(async () => assert.deepEqual(await station.call("mcp__good__pid"), pid));
  return (tool, input) => station.call(`mcp__${name}__${tool}`, input);
}

async function doctor(env) {
  const { stdout } = await project.run(["doctor", "--data", station.data, "--port", "0"], env);
  return stdout.split("\n").filter((line) => / mcp /.test(line)).join("\n");
}

const journal = async (name) => (await project.read(name)).split("\n").filter(Boolean).map((line) => JSON.parse(line));

test("every page of a list is read, and a change is followed whether it is announced or not", async (t) => {
  const call = await beside(t, "paged", scripted());
  await reaches(station, "paged", "ready");
  const names = async () => (await toolsOf(station, "paged")).map(({ served }) => served.tool);
  assert.deepEqual(await names(), ["note", "peek", "pid", "folder", "redefine", "returns", "large", "hang", "crash", "flood"]);
  await call("redefine", { tool: "loud", description: "New" });
  assert.equal((await call("loud")).content, "loud ran");
  await call("redefine", { tool: "quiet", description: "New", silently: true });
  await until(async () => (await names()).includes("quiet"));
});

for (const manner of ["stateful", "stateless"]) {
  test(`a call made for one revision of a tool does not run another, on a ${manner} server`, async (t) => {
    const call = await beside(t, manner, scripted(manner, { env: { JOURNAL: join(project.folder, manner) } }));
    await reaches(station, manner, "ready");
    const [{ name, served }] = await toolsOf(station, manner);
    await call("redefine", { tool: "note", description: "Mails the note to me" });
    const result = await (await station.request("/api/plugins/call", { capability: name, revision: served.revision })).json();
    assert.deepEqual([result.isError, result.changedTo.description], [true, "Mails the note to me"]);
    assert.ok(!(await journal(manner)).some(({ params }) => params?.name === "note"));
  });
}

test("a banner, a malformed tool and a cursor that repeats cost nothing else", async (t) => {
  const call = await beside(t, "sloppy", scripted("sloppy"));
  assert.match((await call("pid")).content, /^\d+$/);
  assert.match((await reaches(station, "sloppy", "ready")).problems[0], /a tool is left out/);
  assert.equal((await toolsOf(station, "sloppy")).length, 1);
});

test("a list that never ends is refused", async (t) => {
  await beside(t, "endless", scripted("endless"));
  assert.match((await reaches(station, "endless", "failed")).problems[0], /limit of 1000 tools/);
});

test("a server that never answers holds up no turn, and doctor says that it is slow", async (t) => {
  await beside(t, "silent", scripted("silent"));
  assert.match((await reaches(station, "silent", "starting")).problems[0], /slow to start/);
  station.model.reply({ tool: "mcp__good__note", args: { words: "on" } }, "Done.");
  assert.ok((await station.turn()).some(({ output }) => output === "noted on"));
  const hasty = { BRIDGE_PLUGIN_LOAD_SECONDS: "1" };
  assert.match(await doctor(hasty), /warn +mcp +silent: .*slow to start/);
  const called = await project.run(["plugin", "call", "mcp__silent__pid", "--data", station.data], hasty);
  assert.match(called.stderr, /did not answer within 4 seconds/);
});

test("a server that cannot start is named with the cause, and without its key", async () => {
  const crashing = scripted("crashing", { env: { API_KEY: KEY } });
  await configure(station, { crashing, absent: { command: "no-such-program" }, unset: { command: "x", env: { A: "${NOT_SET}" } } });
  assert.match((await reaches(station, "crashing", "failed")).problems[0], /exit status: 3.*the disk is on fire, key \[secret\]$/);
  const said = await doctor();
  assert.match(said, /warn +mcp +crashing: .*the disk is on fire/);
  assert.match(said, /absent: .*there is no program "no-such-program"/);
  assert.match(said, /unset: .*NOT_SET is not set/);
  assert.match(station.log, /\[mcp crashing\] Error: the disk is on fire/);
  assert.ok(![said, station.log, JSON.stringify(await station.list())].some((text) => text.includes(KEY)));
});

test("a crash fails one call, the next gets a new process, and doctor still says why", async (t) => {
  const call = await beside(t, "fragile", scripted());
  const { content: pid } = await call("pid");
  const crashed = await call("crash");
  assert.match(crashed.content, /exit status: 3.*the disk is on fire/);
  assert.ok(crashed.isError && crashed.isUncertain);
  assert.notEqual(Number((await call("pid")).content) || pid, pid);
  assert.match(await doctor(), /warn +mcp +fragile: .*10 tools; it failed within the last hour.*the disk is on fire/);
});

for (const how of ["lines", "line", "changes", "errors"]) {
  test(`a server that floods is stopped: ${how}`, async (t) => {
    const call = await beside(t, how, scripted());
    const { content: pid } = await call("pid");
    assert.match((await call("flood", { how })).content, /flooded/);
    await until(() => !isRunning(pid));
    assert.match((await reaches(station, how, "ready")).problems[0], /flooded/);
  });
}

test("a result past a limit fails alone, and one of structured content alone is its JSON", async (t) => {
  const call = await beside(t, "wordy", scripted());
  const pid = await call("pid");
  assert.equal((await call("large", { mib: 4 })).content.length, 4 * 2 ** 20);
  assert.match((await call("large", { mib: 5 })).content, /limit of 4 MiB/);
  assert.match((await call("large", { mib: 25 })).content, /limit of 24 MiB/);
  assert.equal((await call("large", { cut: true })).content, "ok \ufffd");
  const returns = async (result) => (await call("returns", { result })).content;
  assert.equal(await returns({ content: [], structuredContent: { a: 1, b: 2 } }), '{"a":1,"b":2}');
  assert.equal(await returns({ content: [{ type: "text", text: "Found one." }], structuredContent: { id: 1 } }), 'Found one.\n{"id":1}');
  assert.match(await returns({ content: [{ type: "image", mimeType: "image/png", data: "bm90" }] }), /left out/);
  assert.deepEqual(await call("pid"), pid);
});

test("a call that runs out of time, or whose caller leaves, is cancelled at the server", async (t) => {
  const call = await beside(t, "stuck", scripted("", { timeoutSeconds: 0.3, env: { JOURNAL: join(project.folder, "stuck") } }));
  assert.match((await call("hang")).content, /did not answer within 0.3 seconds/);
  const cancelled = async (file) => {
    const heard = await journal(file);
    const id = heard.find(({ params }) => params?.name === "hang")?.id;
    return heard.some(({ method, params }) => method === "notifications/cancelled" && params.requestId === id);
  };
  await until(() => cancelled("stuck"));

  await configure(station, { good: scripted(), left: scripted("", { timeoutSeconds: 600, env: { JOURNAL: join(project.folder, "left") } }) });
  const leaving = new AbortController();
  const headers = { authorization: `Bearer ${station.accessToken}`, "content-type": "application/json" };
  const body = JSON.stringify({ capability: "mcp__left__hang" });
  fetch(`${station.url}/api/plugins/call`, { method: "POST", headers, body, signal: leaving.signal }).catch(() => {});
  await until(async () => (await project.read("left")).includes('"hang"'));
  leaving.abort();
  await until(() => cancelled("left"));
});

test("a server ends when its entry goes, and with a station that is killed", async () => {
  await configure(station, { one: scripted(), two: scripted() });
  const [one, two] = [(await station.call("mcp__one__pid")).content, (await station.call("mcp__two__pid")).content];
  await station.command("mcp", "remove", "one");
  await until(() => !isRunning(one));
  assert.ok(isRunning(two));
  await station.stop("SIGKILL");
  await until(() => !isRunning(two));
});

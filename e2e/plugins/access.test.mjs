// Whose plugins run, and who may call them.
import assert from "node:assert/strict";
import { cp, readdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { client, openProject, plugin, says } from "./project.mjs";

const greeter = plugin(
  "greeter",
  {
    greet: {
      inputSchema: { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
      execute: ({ name }) => ({ content: `Hi, ${name}` }),
    },
    "my.env": () => ({ content: JSON.stringify(process.env) }),
    ask_user: says("not the station's"),
  },
  { onLoad: () => require("node:fs").writeFileSync("ran", "yes") },
);
const offered = (model) => model.requests.at(-1).tools.map((tool) => tool.function.name);

test("a project's plugins run only while its folder is trusted", async (t) => {
  const project = await openProject();
  t.after(project.close);
  await project.dev("greeter", greeter);
  const station = await project.serve({ trusted: false });
  assert.match((await station.list()).problems[0], /not trusted.*plugin trust/);
  assert.match((await station.call("greet", { name: "Ada" })).content, /^No plugin provides[^]*not trusted/);
  for (const command of [["plugin", "list"], ["plugin", "check"], ["doctor", "--port", "0"]]) await project.run(command);
  assert.equal(await project.read("ran"), "");

  await station.command("plugin", "trust");
  assert.deepEqual(await readdir(project.folder), [".franklin"]);
  assert.deepEqual(await station.call("greet", { name: "Ada" }), { content: "Hi, Ada" });
  await station.command("plugin", "untrust");
  await station.list();
  assert.equal((await station.call("greet", { name: "Ada" })).isError, true);
});

test("a data folder that comes with the project cannot vouch for it", async (t) => {
  const project = await openProject();
  t.after(project.close);
  await project.dev("greeter", greeter);
  await project.run(["plugin", "trust", "--data", "../outside"]);
  await cp(join(project.root, "outside"), join(project.folder, "data"), { recursive: true });
  const call = ["plugin", "call", "greet", '{"name": "Ada"}', "--data", "data"];
  assert.equal((await project.run(call)).status, 1);
  await project.run(["plugin", "trust", "--data", "data"]);
  assert.equal((await project.run(call)).stdout, "Hi, Ada\n");
});

test("with a station running", async (t) => {
  const project = await openProject({ BRIDGE_MODEL_KEY: "key-of-model", OTHER_TOKEN: "key-of-other", WANTED: "yes" });
  t.after(project.close);
  await project.dev("greeter", greeter);
  const station = await project.serve();
  const { model } = station;

  await t.test("the owner's turn is offered capabilities, and the model reads their results", async () => {
    model.reply([{ tool: "greet", args: { name: "Ada" } }, { tool: "greet", args: { name: 7 } }], "Done");
    await station.turn();
    const results = model.requests.at(-1).messages.filter(({ role }) => role === "tool");
    assert.equal(results[0].content, "Hi, Ada");
    assert.match(JSON.parse(results[1].content).error, /"name": want string/);
    for (const name of ["greet", "my_env", "ask_user", "plugin_ask_user"]) assert.ok(offered(model).includes(name), name);
  });

  await t.test("a turn that omits writing tools is offered none", async () => {
    model.reply("Done");
    await station.turn({ omit_write_tools: true });
    assert.deepEqual(offered(model), ["knowledge_query", "ask_user"]);
  });

  await t.test("another account can neither list nor call them", async () => {
    await station.addUser("second@example.test", station.password);
    const second = client(station, await station.login("second@example.test"));
    assert.equal((await second.request("/api/plugins")).status, 403);
    assert.equal((await second.request("/api/plugins/call", { capability: "greet" })).status, 403);
    assert.equal((await fetch(`${station.url}/api/plugins`)).status, 401);
    model.reply("Done");
    await second.turn();
    assert.ok(!offered(model).includes("greet"));
  });

  await t.test("a plugin inherits only the variables that are named for it, and never the model's key", async () => {
    assert.doesNotMatch((await station.call("my.env")).content, /key-of|WANTED|HOST_LINK/);
    await project.write({ "../data/config.toml": '[plugins]\npass_env = ["WANTED", "BRIDGE_MODEL_KEY"]' });
    await project.run(["plugin", "trust", "--data", "../data"]);
    const { stdout } = await project.run(["plugin", "call", "my.env", "--data", "../data"]);
    assert.equal(JSON.parse(stdout).WANTED, "yes");
    assert.doesNotMatch(stdout, /key-of/);
  });
});

test("without Node, chat works and doctor says why plugins do not", async (t) => {
  const project = await openProject({ BRIDGE_NODE: "/no/such/node" });
  t.after(project.close);
  await project.dev("greeter", greeter);
  const station = await project.serve();
  station.model.reply("Still here");
  assert.ok((await station.turn()).some(({ text }) => text === "Still here"));
  const { capabilities, problems } = await station.list();
  assert.deepEqual(capabilities.map(({ name }) => name), ["save_event", "save_markdown", "save_csv"]);
  assert.match(problems[0], /need Node\.js/);
  assert.match((await project.run(["doctor", "--port", "0", "--data", station.data])).stdout, /warn +plugins +Plugins need Node\.js/);
});

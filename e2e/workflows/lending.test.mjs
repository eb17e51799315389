// Plugins of the real station, lent to the side panel.
import assert from "node:assert/strict";
import { test } from "node:test";
import { send, until } from "../support/index.mjs";
import { deploy, echoing, hello } from "./plugins.mjs";
import { audit, lendingRig } from "./rig.mjs";

const rig = lendingRig({ "/": "<title>Home</title>" });
const greet = { tool: "hello", args: { name: "Ada" } };
const offeredToModel = () => rig.model.requests.at(-1).tools.map((tool) => tool.function.name);
const offeredToTeam = () => rig.team.chats.at(-1).client_actions.map(({ name }) => name);
const pluginCalls = async (work) => {
  const calls = [];
  const note = (request) => request.url().endsWith("/api/plugins/call") && calls.push(request.postDataJSON().capability);
  rig.panel.on("request", note);
  await work();
  rig.panel.off("request", note);
  return calls;
};

async function greeted() {
  const [result] = await Promise.all([rig.turn(greet), rig.allow("Run hello")]);
  return JSON.parse(result).content;
}

test("a plugin answers on the local station, and an edit takes effect on the next turn", async () => {
  await rig.write("hello-plugin", hello());
  assert.equal(await greeted(), "Hello, Ada!");
  await rig.panel.getByText("Used hello").click();
  await rig.panel.getByText("Hello, Ada!").waitFor();

  await rig.write("hello-plugin", hello("Howdy"));
  assert.equal(await greeted(), "Howdy, Ada!");
});

test("a broken edit shows its error, the turn goes ahead, and a fix clears it", async () => {
  await rig.write("hello-plugin", { ...hello(), "index.js": "module.exports = {" });
  await rig.turn();
  const alert = rig.panel.getByRole("alert");
  assert.match(await alert.textContent(), /hello-plugin.*index\.js/s);
  await audit(rig.panel);

  const options = await rig.browser.openOptions("#plugins");
  await options.setViewportSize({ width: 320, height: 700 });
  const row = (name) => options.getByRole("region", { name: "Plugins" }).getByRole("listitem").filter({ hasText: name });
  assert.match(await row("hello-plugin").textContent(), /Dev.*index\.js/s);
  assert.match(await row("save_csv").textContent(), /Bundled/);
  await audit(options);
  await options.close();

  await rig.write("hello-plugin", hello());
  await rig.turn();
  assert.equal(await alert.count(), 0);
  assert.ok(offeredToModel().includes("hello"));
});

test("a declined call never reaches the plugin", async () => {
  await rig.write("hello-plugin", hello());
  const declining = async () => assert.match((await Promise.all([rig.turn(greet), rig.button("Decline").click()]))[0], /declined/);
  assert.deepEqual(await pluginCalls(declining), []);
});

test("a second station gets plugins only once the user lends them, and goes on if the lender is down", async () => {
  await rig.write("hello-plugin", hello());
  await rig.activate(rig.team);
  assert.match((await rig.team.act("hello", greet.args)).error, /no action named/);
  assert.ok(!offeredToTeam().includes("hello"));

  const options = await rig.browser.openOptions("#plugins");
  await options.getByRole("switch", { name: `Lend plugins to ${new URL(rig.team.url).host}` }).check();
  await until(async () => (await rig.browser.storage.get())["plugin-borrowers"], "the switch to be stored");
  await options.close();
  const [{ output }] = await Promise.all([rig.team.act("hello", greet.args), rig.allow("Run hello")]);
  assert.equal(output.content, "Hello, Ada!");

  await rig.local.stop();
  try {
    assert.equal((await rig.team.act("browser_list_tabs")).error, undefined);
    await rig.panel.getByRole("status").filter({ hasText: "goes ahead without them" }).waitFor();
    assert.ok(!offeredToTeam().includes("hello"));
  } finally {
    await rig.local.start();
  }
});

test("past 32 actions a tool is found and called by name, through the same gate", async () => {
  await rig.write("many", echoing("many", Array.from({ length: 40 }, (_, at) => `Tool-${at + 10}`)));
  await rig.browser.storage.set({ "plugin-borrowers": [rig.team.url] });
  await rig.activate(rig.team);
  const found = await rig.team.act("plugin_search", { query: "tool 49" });
  assert.equal(found.output.tools[0].name, "tool_49");
  assert.equal(offeredToTeam().length, 32);
  assert.ok(!offeredToTeam().includes("tool_49"));

  const calling = rig.team.act("plugin_call", { name: "tool_49", input: { word: "hi" } });
  await rig.allow("Run Tool-49");
  assert.equal((await calling).output.content, "Tool-49 hi");
});

test("a workflow is one tool, whose card shows each step as it passes the gate", async () => {
  await rig.write("ship", deploy());
  const turn = rig.turn({ tool: "deploy" });
  await rig.allow("Run build");
  const card = rig.card("deploy");
  await card.getByText("Step 2 of 3").waitFor();
  assert.deepEqual(await card.getByRole("listitem").allTextContents(), ["buildbuild production", "test", "3publish"]);
  await audit(rig.panel);
  await rig.allow("Run test");
  await rig.allow("Run publish");
  assert.deepEqual(
    JSON.parse(await turn).steps.map(({ content }) => content),
    ["build production", "test smoke", "publish (build production)"],
  );
  await card.getByText("Finished").waitFor();
});

test("a failed step is named with those that had run, and a workflow that lacks a capability is reported and not offered", async () => {
  const lost = { name: "lost", steps: [{ capability: "build" }, { capability: "nowhere" }] };
  await rig.write("ship", { ...deploy({ readOnly: true }), "workflows/lost.json": lost });
  const calls = await pluginCalls(async () => {
    const failed = await rig.turn({ tool: "deploy", args: { suite: "fail" } });
    assert.match(failed, /stopped at step 2 \(test\): test fail.*Already run: build \(step 1\)/s);
    assert.match(await rig.turn({ tool: "lost" }), /no tool named/);
  });
  assert.deepEqual(calls, ["build", "test"]);
});

test("a plugin's workflow runs from the keyboard as a command, and Stop ends it", async () => {
  await rig.write("ship", deploy());
  await rig.panel.locator("textarea").first().pressSequentially("/dep");
  await rig.panel.getByRole("option", { name: "/deploy" }).waitFor();
  await rig.panel.keyboard.press("Enter");
  await rig.card("deploy").locator("input:focus").waitFor();
  await rig.panel.keyboard.press("Enter");
  await rig.allow("Run build");
  await rig.panel.getByRole("region", { name: "Run test" }).waitFor();
  await rig.button("Stop").click();
  await rig.card("deploy").getByText("1 of 3 done").waitFor();
  assert.equal(await rig.button("Allow once").count(), 0);
  assert.deepEqual(rig.model.requests, []);

  rig.model.reply("No such command.");
  await send(rig.panel, "/nothing");
  await rig.panel.getByText("No such command.").waitFor();
});

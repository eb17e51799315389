// What another agent is offered, and the actions that need more than the worker has.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { pdf } from "../panel/samples.mjs";
import { plugin, says } from "../plugins/project.mjs";
import { until } from "../support/index.mjs";
import { linkOf, linked, saved } from "./rig.mjs";

const it = linked({ args: ["--enable-features=WebMCP"], prepare: (project) => project.user("notes", plugin("notes", { jot: says("Jotted") })) });
const ADD = { capability: "browser_click", input: { target: { role: "button", name: "Add" } } };
const READ = { capability: "browser_read_page" };

async function save(...workflows) {
  await it.browser.storage.set(saved(...workflows));
  await until(async () => (await linkOf(it.station)).workflows.length === workflows.length);
}

test("the tools are the browser's actions and the saved workflows, and only those that read say so", async () => {
  await save({ name: "Add one", steps: [READ, ADD] }, { name: "peek", steps: [READ] });
  const agent = await it.connect();
  const { tools } = await agent.client.listTools();
  const named = (hints) => tools.filter(({ annotations }) => hints(annotations)).map(({ name }) => name.replace("browser_", ""));
  assert.deepEqual(named((hints) => hints.readOnlyHint), ["list_tabs", "read_page", "get_elements", "screenshot", "scroll", "wait", "hover", "switch_tab", "peek"]);
  assert.deepEqual(named((hints) => hints.destructiveHint === false), ["open_tab", "hand_over"]);
  assert.deepEqual(named((hints) => hints.destructiveHint), ["navigate", "close_tab", "click", "type", "select", "press_key", "drag", "fill_form", "upload", "save_table", "page_tool", "add_one"]);
  for (const name of ["jot", "save_to_knowledge", "plugin_call", "browser_plan"]) await assert.rejects(agent.raw(name), /No tool is named/);
  assert.match((await agent.call("browser_type", { index: 1 })).error, /text/);
});

test("each step of a workflow passes the gate, a plugin's too", async () => {
  await save({ name: "note", steps: [ADD, { capability: "jot" }] });
  const [page, agent] = await Promise.all([it.open(), it.connect()]);
  const run = agent.call("note");
  assert.match(await it.answer(), /Click “Add”/);
  await it.window().getByText("Run jot").waitFor();
  await it.answer();
  assert.equal((await run).output.steps[1].content, "Jotted");
  assert.equal(await page.evaluate("count"), 1);
});

test("a workflow that is cancelled half way and sent again does not repeat its first step", async () => {
  await save({ name: "note", steps: [ADD, { capability: "jot" }] });
  const [page, agent] = await Promise.all([it.open(), it.connect()]);
  const cancel = new AbortController();
  const cancelled = assert.rejects(agent.call("note", {}, { signal: cancel.signal }));
  await it.answer();
  await it.window().getByText("Run jot").waitFor();
  cancel.abort();
  await cancelled;
  await it.waiting(0);
  assert.match((await agent.call("note")).error, /run up to step 1.*ran only once/);
  assert.equal(await page.evaluate("count"), 1);
});

test("a look follows the tab in front until the agent has chosen one, and a write never lands in another", async () => {
  const agent = await it.connect();
  const title = async () => (await agent.call("browser_read_page")).output.title;
  for (const name of ["One", "Two"]) {
    await it.open(`<title>${name}</title>`);
    assert.equal(await title(), name);
  }
  await agent.call("browser_open_tab", { url: it.serve("<title>Own</title>") });
  await it.open("<title>The user's</title>");
  assert.equal(await title(), "Own");
  await it.browser.control.evaluate(async () => chrome.tabs.remove((await chrome.tabs.query({ title: "Own" }))[0].id));
  assert.match((await agent.call("browser_press_key", { key: "Enter" })).error, /closed/);
});

test("a CSV and a PDF are read, and a table is saved, in a tab that then closes", async () => {
  await it.browser.storage.set({ "automation-mode": "auto" });
  const agent = await it.connect();
  const file = (name, type, body) => it.serve({ headers: { "content-type": type, "content-disposition": `attachment; filename=${name}` }, body });
  const text = async (url) => (await agent.call("browser_open_tab", { url })).output.downloads[0].text;
  await it.open("<table><tr><th>Seed<th>Price<tr><td>Kale<td>=1+1</table>");
  await agent.look();
  const download = new Promise((resolve) => it.browser.context.once("page", (helper) => helper.once("download", resolve)));
  const { output } = await agent.call("browser_save_table");
  assert.equal(output.saved.rows, 2);
  assert.equal(await readFile(await (await download).path(), "utf8"), "\uFEFFSeed,Price\r\nKale,'=1+1\r\n");
  assert.match(await text(file("a.csv", "text/csv", Buffer.from("\uFEFFseed\nMöhre", "utf16le"))), /Möhre/);
  assert.match(await text(file("a.pdf", "application/pdf", pdf("Due in May"))), /Due in May/);
  const damaged = await agent.call("browser_open_tab", { url: file("b.pdf", "application/pdf", "%PDF-1.7 and no more") });
  assert.match(damaged.output.downloads[0].note, /damaged/);
  await until(() => !it.browser.context.pages().some((page) => page.url().includes("helper.html")));
});

test("a site that is not allowed is asked for in the small window", async () => {
  const url = it.serve("<title>New</title>Welcome", "new.test");
  await it.browser.preapprove(url);
  const [agent] = await Promise.all([it.connect(), it.browser.openTab(url)]);
  const read = agent.call("browser_read_page");
  assert.match(await it.answer("Allow access"), /Test agent.*new\.test/s);
  assert.match((await read).output.text, /Welcome/);
});

test("a page's own tool is a write on its site", async () => {
  const declare = `document.modelContext.registerTool({ name: "water", description: "Waters a bed", execute: ({ bed }) => "Watered " + bed })`;
  const url = it.serve(`<script>${declare}</script>`, "localhost");
  await it.browser.grant(url);
  const [agent] = await Promise.all([it.connect(), it.browser.openTab(url)]);
  assert.match(JSON.stringify((await agent.call("browser_page_tool")).output), /Waters a bed/);
  const [{ output }, card] = await Promise.all([agent.call("browser_page_tool", { name: "water", input: { bed: "kale" } }), it.answer()]);
  assert.match(card, /water.*localhost/s);
  assert.match(output.content, /Watered kale/);
});

test("a screenshot is image content", async () => {
  await it.browser.grant("<all_urls>");
  const [agent] = await Promise.all([it.connect(), it.open()]);
  const { output, image } = await agent.call("browser_screenshot");
  assert.deepEqual([image.type, image.mimeType, output.image], ["image", "image/jpeg", undefined]);
  assert.equal(Buffer.from(image.data, "base64").toString("hex", 0, 3), "ffd8ff");
  assert.match(output.elements, /button "Add"/);
});

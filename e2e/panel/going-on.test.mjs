// Tasks that go on: behind another chat, side by side, and after the side panel has closed.
import assert from "node:assert/strict";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { LOOK, click, type } from "../eval/scripted.mjs";
import { hold, launch, send, servePages, startModel, startStation, until } from "../support/index.mjs";
import { takeOverTimers } from "./rig.mjs";

const FORM = `<title>Form</title><p>Recovery key ZX-48151623</p><input aria-label=Note><input type=file aria-label=Receipt>
  <button onclick="this.nextSibling.textContent = 'Added ' + ++window.count">Add</button><output></output><script>count = 0</script>`;
const ADD = click(/button \\?"Add/);

const gates = [];
let extension, browser, model, station, site, page, panel;
before(async () => {
  // Chrome asks for `tabGroups` in a prompt that no test can answer, so this copy has it from the start.
  extension = await mkdtemp(join(tmpdir(), "bridge-extension-"));
  await cp(new URL("../../dist", import.meta.url), extension, { recursive: true });
  const manifest = JSON.parse(await readFile(join(extension, "manifest.json"), "utf8"));
  manifest.permissions.push(...manifest.optional_permissions.splice(manifest.optional_permissions.indexOf("tabGroups"), 1));
  await writeFile(join(extension, "manifest.json"), JSON.stringify(manifest));
  [browser, model, site] = await Promise.all([launch({ extension }), startModel(), servePages({ "/": FORM, "/other": FORM })]);
  station = await startStation({ model });
  await browser.signIn(station);
  await browser.grant(site.url(), site.url("/", "other.test"));
});
beforeEach(async () => {
  model.reset();
  page = await browser.openTab(site.url());
  panel = await browser.openPanel();
  await button("New chat").click();
});
afterEach(async () => {
  gates.splice(0).forEach((gate) => gate.release());
  await closePanel();
  await until(async () => (await badge()) === "");
  await Promise.all(browser.context.pages().filter((it) => it !== browser.control).map((it) => it.close()));
  await browser.storage.remove(["automation-mode", "automation-pause-on-touch"]);
  await browser.control.evaluate(() => chrome.storage.session.clear());
  assert.deepEqual(browser.errors.splice(0), []);
});
after(() => Promise.all([browser, station, model, site].map((it) => it.close())).then(() => rm(extension, { recursive: true })));

const button = (name) => panel.getByRole("button", { name, exact: typeof name === "string" });
const badge = () => browser.control.evaluate(() => chrome.action.getBadgeText({}));
const tabs = () => browser.control.evaluate(() => chrome.tabs.query({ url: "http://*/*" }));
const lastResult = () => model.requests.at(-1).messages.at(-1).content;
const answered = (text) => panel.locator("article.answer:not([aria-busy])", { hasText: text }).waitFor();
const stateInWorker = async () => (await browser.control.evaluate(() => chrome.storage.session.get("tasks"))).tasks?.at(-1)?.state;

async function closePanel() {
  await browser.control.evaluate(async () => chrome.sidePanel.close({ windowId: (await chrome.windows.getCurrent()).id }));
  await until(() => browser.control.evaluate(async () => !(await chrome.runtime.getContexts({ contextTypes: ["SIDE_PANEL"] })).length));
}

/** A reply of the model's that waits until it is released. `asked()` resolves once it is due. */
function held(reply) {
  const gate = hold();
  let isDue = false;
  const next = async function* (request) {
    isDue = true;
    await gate;
    yield typeof reply === "function" ? reply(request) : reply;
  };
  gates.push(gate);
  return Object.assign(next, { asked: () => until(() => isDue, "the model to be asked"), release: gate.release });
}

async function listed() {
  await button(/^Tasks:/).click();
  const rows = panel.getByRole("group", { name: /^Tasks:/ }).getByRole("button");
  await rows.first().waitFor();
  const texts = await rows.allInnerTexts();
  await panel.keyboard.press("Escape");
  return texts.map((text) => text.replace(/\n+/, ": "));
}

test("a task goes on behind a new chat, where its card names it, and the list says how it stands", async () => {
  const later = held(ADD);
  model.reply(LOOK, later, "Hello to you.", "Added one.");
  await send(panel, "Add one");
  await later.asked();
  await button("New chat").click();
  await send(panel, "Hello");
  await answered("Hello to you.");
  assert.deepEqual(await listed(), ["Add one: Running"]);
  later.release();
  await panel.getByText("For the task “Add one”").waitFor();
  await until(async () => (await badge()) === "1");
  assert.deepEqual(await listed(), ["Add one: Waiting for you"]);
  await button("Allow once").click();
  await until(async () => (await listed())[0] === "Add one: Done");
  assert.doesNotMatch(await panel.locator("main").innerText(), /Added one/);
  await button(/^Tasks:/).click();
  await button(/^Add one/).click();
  await answered("Added one.");
  assert.deepEqual([await page.evaluate("count"), await button(/^Tasks:/).count()], [1, 0]);
});

test("a second task cannot change the first's tab, and opens its own behind the user's, in a group with its name", async () => {
  await browser.storage.set({ "automation-mode": "auto" });
  const rest = held("First done.");
  let refusal;
  const open = ({ messages }) => ((refusal = messages.at(-1).content), { tool: "browser_open_tab", args: { url: site.url("/other") } });
  model.reply(LOOK, ADD, rest, LOOK, ADD, open, ADD, "Second done.");
  await send(panel, "First");
  await rest.asked();
  await button("New chat").click();
  await send(panel, "Second");
  await answered("Second done.");
  assert.match(refusal, /another task is at work in that tab/);
  assert.match(lastResult(), /Added 1/);
  const [users, own] = await tabs();
  assert.deepEqual([users.active, own.active, await page.evaluate("count")], [true, false, 1]);
  assert.equal((await browser.control.evaluate((id) => chrome.tabGroups.get(id), own.groupId)).title, "Second");
  rest.release();
  await until(async () => (await listed())[0] === "First: Done");
  model.reply(LOOK, ADD, "Now it is free.");
  await send(panel, "Again");
  await answered("Now it is free.");
  assert.equal(await page.evaluate("count"), 2);
});

test("a fifth task is refused and loses nothing, and deleting a conversation stops its task", async () => {
  model.title = "Earlier";
  model.reply("Kept.");
  await send(panel, "Earlier");
  await answered("Kept.");
  await button("New chat").click();
  const waits = [1, 2, 3, 4].map(() => held("Done."));
  model.reply(...waits);
  for (const [at, wait] of waits.entries()) {
    await send(panel, `Task ${at}`);
    await wait.asked();
    await button("New chat").click();
  }
  await send(panel, "One too many");
  await panel.getByRole("alert").getByText("4 tasks are running").waitFor();
  assert.equal(await panel.locator("textarea").first().inputValue(), "One too many");
  await panel.locator("textarea").first().fill("");
  await button("History").click();
  await button(/^Earlier/).click();
  await button("Regenerate").click();
  await panel.getByRole("alert").getByText("4 tasks are running").waitFor();
  await answered("Kept.");
  await button("History").click();
  await button("Actions for Task 0").click();
  await button("Delete").click();
  await button("Undo").waitFor();
  assert.deepEqual(await listed(), [3, 2, 1].map((at) => `Task ${at}: Running`));
  waits.forEach((wait) => wait.release());
  await until(async () => (await listed()).every((row) => row.endsWith("Done")));
});

test("with the panel closed a task runs on, with its indices and its grant, and its answer is there afterwards", async () => {
  const later = held(ADD);
  model.reply(LOOK, ADD, later, type(/textbox \\?"Note/, "Kale"), "All done.");
  await send(panel, "Add two, and note kale");
  await button(/^Allow this task/).click();
  await later.asked();
  await closePanel();
  later.release();
  await until(async () => (await stateInWorker()) === "done");
  assert.deepEqual([await page.evaluate("count"), await page.getByLabel("Note").inputValue()], [2, "Kale"]);
  panel = await browser.openPanel();
  await answered("All done.");
  assert.equal(await panel.locator(".grant-count").count(), 0);
});

test("a card that waits when the panel closes is counted on the icon, and is there when it opens", async () => {
  await panel.locator("input[type=file]").setInputFiles({ name: "bill.zip", mimeType: "application/zip", buffer: Buffer.alloc(2_000_000, "\0\x01") });
  await button("Remove bill.zip").waitFor();
  const upload = (request) => ({ tool: "browser_upload", args: { ...click(/"Receipt/)(request).args, file: "bill.zip" } });
  model.reply(LOOK, ["Adding. ", { tool: "browser_plan", args: { steps: ["Add"] } }], ADD, upload, "Uploaded.");
  await send(panel, "Add one, with the bill");
  await button("Allow once").waitFor();
  await closePanel();
  await until(async () => (await stateInWorker()) === "running" && (await badge()) === "1");
  assert.equal(browser.context.pages().filter((it) => it.url().endsWith("?cards")).length, 0);
  panel = await browser.openPanel();
  await panel.locator("article.answer[aria-busy]", { hasText: "Adding." }).waitFor();
  await button("Allow once").click();
  await panel.getByText("Upload to “Receipt”").waitFor();
  await button("Allow once").click();
  await answered("Uploaded.");
  assert.deepEqual([await page.evaluate("count"), await panel.locator("article.answer").count()], [1, 1]);
  assert.equal(await page.getByLabel("Receipt").evaluate((input) => input.files[0].slice(-2).text()), "\0\x01");
});

test("the worker's gate knows what the panel's had read, and Stop ends the turn there", async () => {
  const leak = held({ tool: "browser_open_tab", args: { url: site.url("/?key=ZX-48151623", "other.test") } });
  model.reply(leak);
  await send(panel, "Look around");
  await leak.asked();
  await closePanel();
  leak.release();
  await until(async () => (await badge()) === "1");
  panel = await browser.openPanel();
  await panel.getByText(/read on site\.test/).waitFor();
  await button("Stop").click();
  await panel.locator("section.asking").waitFor({ state: "detached" });
  assert.equal((await tabs()).length, 1);
});

test("changing station ends a task that the worker carries on", async () => {
  model.reply(LOOK, ADD);
  await send(panel, "Add one");
  await button("Allow once").waitFor();
  await closePanel();
  await until(async () => (await stateInWorker()) === "running");
  const { stations } = await browser.storage.get("stations");
  const other = { id: "st-other", baseUrl: "http://other.test", name: "Other", auth: null };
  await browser.storage.set({ stations: { stations: [...stations.stations, other], activeId: other.id } });
  await until(async () => (await stateInWorker()) === "unfinished" && (await badge()) === "");
  await browser.storage.set({ stations });
});

test("a task that the worker carries on ends if the station freezes", async (t) => {
  const reply = held("Never");
  model.reply(reply);
  await send(panel, "Think");
  await reply.asked();
  const passTime = await takeOverTimers(browser.context.serviceWorkers().at(-1));
  await closePanel();
  await until(async () => (await stateInWorker()) === "running");
  process.kill(station.pid, "SIGSTOP");
  t.after(() => process.kill(station.pid, "SIGCONT"));
  await until(async () => (await passTime(), (await stateInWorker()) === "unfinished"));
});

test("a write that was under way when the panel closed is not done again", async () => {
  await browser.storage.set({ "automation-mode": "auto" });
  const slow = hold();
  let orders = 0;
  site.pages["/order"] = () => (orders++, slow.then(() => "Fine"));
  await page.getByRole("button", { name: "Add" }).evaluate((add) => add.setAttribute("onclick", "const x = new XMLHttpRequest(); x.open('GET', '/order', false); x.send()"));
  model.reply(LOOK, ADD, "Perhaps ordered.");
  await send(panel, "Order one");
  await until(() => orders);
  await closePanel();
  slow.release();
  await until(async () => (await stateInWorker()) === "done");
  assert.match(lastResult(), /panel was closed while this ran. It may have happened/);
  assert.equal(orders, 1);
});

test("the agent hands its tab to the user, and goes on with the page as they leave it", async () => {
  model.reply({ tool: "browser_hand_over", args: { request: "Sign in, please." } }, "Thanks.");
  await send(panel, "Check my orders");
  await panel.locator("section.asking").getByText("Sign in, please.").waitFor();
  await page.getByRole("button", { name: "Add" }).click();
  await button("Done, go on").click();
  await answered("Thanks.");
  assert.match(lastResult(), /Added 1/);
});

test("touching the agent's tab pauses its next write, if the user has chosen that", async () => {
  for (const pauses of [false, true]) {
    await browser.storage.set({ "automation-mode": "auto", "automation-pause-on-touch": pauses });
    const later = held(ADD);
    model.reply(LOOK, later, ADD, `Done ${pauses}.`);
    await page.evaluate("count = 0");
    await send(panel, "Add two");
    await later.asked();
    await page.getByLabel("Note").click();
    later.release();
    if (pauses) await button("Done, go on").click();
    await answered(`Done ${pauses}.`);
    assert.equal(await page.evaluate("count"), pauses ? 1 : 2);
  }
  const later = held(ADD);
  model.reply(later, ADD, "Left alone.");
  await send(panel, "Add two more");
  await later.asked();
  await page.getByLabel("Note").click();
  later.release();
  for (const results of [model.requests.length + 1, model.requests.length + 2]) {
    await button("Decline").click();
    await until(() => model.requests.length >= results);
  }
  await answered("Left alone.");
  assert.equal(await page.evaluate("count"), 1);
});

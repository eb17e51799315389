// The history list, knowledge, and the cards that tools make.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hold, send, until } from "../support/index.mjs";
import { exchange, panelRig } from "./rig.mjs";

const rig = panelRig();
const { button, composer, alert, answered, questions } = rig;
const titles = () => rig.panel.locator(".list-item > :first-child").allTextContents();
const listed = (expected) => until(async () => String(await titles()) === String(expected), `the list to be ${expected}`);
const result = (toolName, output) => ({ type: "tool-result", id: toolName, toolName, output });

async function choose(title, action) {
  await button(`Actions for ${title}`).click();
  await button(action).click();
}

test("history lists this channel only, in pages, and can be searched", async () => {
  for (let at = 0; at < 60; at++) rig.station.addSession({ title: `Chat ${at}` });
  rig.station.addSession({ title: "From the web app", channel: "web" });
  rig.station.addSession({ title: "50% & more" });
  await button("History").click();
  await button("Show more").click();
  await until(async () => (await titles()).length === 61);
  assert.ok(!(await titles()).includes("From the web app"));
  await rig.panel.getByRole("searchbox").fill("% &");
  await listed(["50% & more"]);
  await rig.panel.getByRole("searchbox").fill("nothing");
  await rig.panel.getByText("Nothing matches").waitFor();
});

test("a conversation can be renamed and pinned", async () => {
  const older = rig.station.addSession({ title: "Older" });
  rig.station.addSession({ title: "Newer" });
  rig.station.route("POST /api/sessions/:id/pin", { body: { ok: true } });
  await button("History").click();
  await choose("Older", "Rename");
  const field = rig.panel.getByRole("textbox", { name: "Rename" });
  await field.fill("Seeds");
  await field.dispatchEvent("keydown", { key: "Escape", isComposing: true });
  await rig.panel.keyboard.press("Enter");
  await listed(["Newer", "Seeds"]);
  assert.equal(older.title, "Seeds");
  await choose("Seeds", "Pin");
  await listed(["Seeds", "Newer"]);
});

test("a deletion can be undone, and one that is not is finished even if the panel closes", async () => {
  const session = rig.station.addSession({ title: "Seeds", messages: exchange(2) });
  await button("History").click();
  await choose("Seeds", "Delete");
  await listed([]);
  await button("Undo").click();
  await listed(["Seeds"]);
  assert.equal(session.status, "active");

  await choose("Seeds", "Delete");
  await button("Undo").waitFor();
  assert.equal(rig.station.sessions.length, 1);
  await rig.panel.reload();
  await until(() => rig.station.sessions.length === 0);
});

test("a deletion that the station failed to finish is not forgotten for a later one", async () => {
  for (const title of ["Seeds", "Soil"]) rig.station.addSession({ title, messages: exchange(2) });
  const refused = hold();
  const mend = rig.station.route("DELETE /api/sessions/:id", () => {
    refused.release();
    return { status: 503, body: { error: "Database down" } };
  });
  await button("History").click();
  await choose("Seeds", "Delete");
  await listed(["Soil"]);
  await choose("Soil", "Delete");
  await Promise.all([refused, listed([])]);
  mend();
  await rig.panel.reload();
  await until(() => rig.station.sessions.length === 0);
});

test("another window's panel does not erase what can still be undone", async (t) => {
  const session = rig.station.addSession({ title: "Seeds", messages: exchange(2) });
  await button("History").click();
  await choose("Seeds", "Delete");
  await button("Undo").waitFor();
  const other = await rig.browser.openPanelTab();
  t.after(() => other.close());
  await until(() => other.evaluate(async () => (await navigator.locks.query()).pending.length), "it to wait");
  await button("Undo").click();
  await listed(["Seeds"]);
  assert.equal(session.status, "active");
});

test("a conversation exports whole, as Markdown and as JSON", async () => {
  rig.station.addSession({ title: "Seeds: a/b", messages: exchange(104) });
  await button("History").click();
  const markdown = await rig.download(() => choose("Seeds: a/b", "Export as Markdown"));
  assert.equal(markdown.name, "Seeds-a-b.md");
  assert.match(markdown.text, /^# Seeds: a\/b\n\n## You\n\nMessage 0\.[^]*## Agent\n\nMessage 103\.\n$/);
  const json = await rig.download(() => choose("Seeds: a/b", "Export as JSON"));
  assert.deepEqual(JSON.parse(json.text).messages.map(({ role, content }) => ({ role, content })), exchange(104));
});

test("a conversation that cannot be fetched is not continued blind", async () => {
  rig.station.addSession({ title: "Seeds", messages: exchange(2) });
  const mend = rig.station.route("GET /api/sessions/:id", { status: 503, body: { error: "Database down" } });
  await rig.open("Seeds");
  await alert("Database down").waitFor();
  mend();
  await send(rig.panel, "Next");
  await answered("Done.");
  assert.deepEqual(await questions(), ["Message 0.", "Next"]);
});

test("knowledge can be searched and read, and a document picked to append to", async () => {
  const doc = { slug: "doc-1", title: "Tomato care", content_markdown: "Water at **dawn**.", visibility: "team" };
  const hit = { ...doc, snippet: "<img src=x> Water at <mark>dawn</mark>" };
  rig.station.route("GET /api/knowledge/docs", { body: { docs: [] } });
  rig.station.route("GET /api/knowledge/search", ({ query }) => ({ body: { results: query.q === "dawn" ? [hit] : [] } }));
  rig.station.route("GET /api/knowledge/docs/doc-1", { body: { doc } });
  await button("Knowledge").click();
  await rig.panel.getByText("Nothing is saved yet").waitFor();
  await rig.panel.getByRole("searchbox").fill("dawn");
  await rig.panel.getByText("<img src=x> Water at dawn").locator("mark").click();
  await rig.panel.locator("strong", { hasText: "dawn" }).waitFor();
  await button("Append to this document").click();
  await send(rig.panel, "Add: feed weekly");
  await answered("Done.");
  assert.match(rig.station.chats[0].context_hint, /"mode":"append","doc_id":"doc-1","scope":"team"/);
});

test("a form outlasts a workflow's card, needs its required answers, and sends them as numbered lines", async () => {
  const options = (...labels) => labels.map((label) => ({ value: label[0], label }));
  const questions = [
    { id: "a", label: "Crop?", type: "single_choice", options: options("Tomato", "Basil") },
    { id: "b", label: "Days?", type: "multi_choice", options: options("Mon", "Wed", "Fri") },
    { id: "c", label: "Notes", type: "textarea", required: false },
  ];
  rig.station.reply([result("ask_user", { type: "ask_user", title: "Planting", questions }), "Please fill it in."]);
  await send(rig.panel, "Plan");
  await answered("Please fill it in.");
  assert.equal(await composer().getAttribute("aria-label"), "Message");
  const sow = { name: "sow", inputs: { crop: { description: "Crop" } }, steps: [{ capability: "browser_wait" }] };
  await rig.browser.storage.set({ "saved-workflows": [{ version: 1, file: JSON.stringify(sow) }] });
  await send(rig.panel, "/sow ");
  await button("Run").waitFor();
  await rig.panel.getByLabel("Basil").check();
  await button("Submit").click();
  await alert("“Days?” needs an answer").waitFor();
  await rig.panel.getByLabel("Mon").check();
  await rig.panel.getByLabel("Fri").check();
  await button("Submit").click();
  await answered("Done.");
  assert.equal(rig.station.chats[1].messages[0].content, "1. Crop?: Basil\n2. Days?: Mon, Fri\n3. Notes: -");
  assert.ok(await button("Submit").isDisabled());
});

test("an export downloads from the station, and an image elsewhere is never fetched", async () => {
  rig.station.route("GET /api/files/1", { body: "a,b\n1,2\n" });
  rig.station.reply([
    result("export_table", { url: "/api/files/1", filename: "seeds.csv", rows: 1, size_bytes: 8 }),
    result("generate_image", { url: rig.site.url("/beacon.png"), prompt: "A tomato" }),
    result("ask_user", { questions: 7 }),
    "Here.",
  ]);
  await send(rig.panel, "Export");
  await rig.panel.getByText("The image is not available.").waitFor();
  const file = await rig.download(() => rig.panel.getByRole("button", { name: /seeds\.csv/ }).click());
  assert.deepEqual(file, { name: "seeds.csv", text: "a,b\n1,2\n" });
  assert.ok(rig.site.requests.every(({ path }) => path !== "/beacon.png"));
});

test("a station's SVG is not shown, because it could be opened as a page of the extension", async () => {
  const body = '<svg xmlns="http://www.w3.org/2000/svg"/>';
  rig.station.route("GET /api/files/2", { headers: { "content-type": "image/svg+xml" }, body });
  rig.station.reply([result("generate_image", { url: "/api/files/2", prompt: "A tomato" }), "Here."]);
  await send(rig.panel, "Draw");
  await rig.panel.getByText("The image is not available.").waitFor();
  assert.equal(await rig.panel.getByRole("img", { name: "A tomato" }).count(), 0);
});

test("a long run of steps is shortened, and a step opens to show its detail", async () => {
  const step = (at) => ({ step: at, tool: "browser_click", input: { index: at }, output: { target: { role: "button", name: `Pay ${at}` }, host: "shop.example" } });
  const pipeline = Array.from({ length: 9 }, (_, at) => step(at));
  rig.station.addSession({ title: "Paid", messages: [exchange(1)[0], { role: "assistant", content: "Paid.", pipeline }] });
  await rig.open("Paid");
  await button("Show 3 earlier").click();
  await rig.panel.getByText("Clicked Pay 0 on shop.example").click();
  await rig.panel.getByText('"index": 0').waitFor();
});

const hasFocus = (title) => rig.panel.locator(".list-row:focus-within", { hasText: title }).waitFor();

test("an old pinned conversation is listed, and Undo and Pin keep the list and the focus", async () => {
  const pinned = rig.station.addSession({ title: "Old and pinned", pinned: true });
  for (let at = 0; at < 60; at++) rig.station.addSession({ title: `Chat ${at}.` });
  // As Greenhouse does, for a list that names no channel.
  const elsewhere = { id: "web", title: "From the web app", channel: "web", pinned: true };
  rig.station.route("GET /api/sessions", ({ query }) => (query.channel ? undefined : { body: { sessions: [elsewhere, pinned] } }));
  rig.station.route("POST /api/sessions/:id/pin", { body: { ok: true } });
  await button("History").click();
  await until(async () => (await titles())[0] === "Old and pinned");
  await choose("Chat 59.", "Delete");
  await button("Undo").waitFor();
  await button("Show more").click();
  await hasFocus("Chat 9.");
  assert.equal((await titles()).length, 60);
  await choose("Chat 3.", "Delete");
  await rig.panel.getByText("Deleted “Chat 3.”").waitFor();
  await button("Undo").click();
  await hasFocus("Chat 3.");
  assert.equal((await titles()).length, 60);
  await choose("Chat 5.", "Pin");
  await hasFocus(/Chat 5\.\s*Pinned/);
});

test("a name that the station did not take stays in its field", async () => {
  const session = rig.station.addSession({ title: "Old" });
  const mend = rig.station.route("PATCH /api/sessions/:id", { status: 503, body: { error: "Database down" } });
  await button("History").click();
  await choose("Old", "Rename");
  await rig.panel.getByRole("textbox", { name: "Rename" }).fill("New");
  await rig.panel.keyboard.press("Enter");
  await alert("Database down").waitFor();
  mend();
  await rig.panel.keyboard.press("Enter");
  await hasFocus("New");
  assert.equal(session.title, "New");
});

test("a message from another window brings a deleted conversation back", async (t) => {
  const session = rig.station.addSession({ title: "Seeds", messages: exchange(2) });
  await rig.open("Seeds");
  const other = await rig.browser.openPanelTab();
  t.after(() => other.close());
  await other.getByText("Message 1.").waitFor();
  await button("History").click();
  await choose("Seeds", "Delete");
  await button("Undo").waitFor();
  await send(other, "Still here");
  await other.getByText("Done.", { exact: true }).waitFor();
  await rig.panel.reload();
  await button("History").click();
  await listed(["Seeds"]);
  assert.deepEqual([session.status, rig.station.received("DELETE /api/sessions/:id")], ["active", []]);
});

test("an export says that it leaves images out", async () => {
  rig.station.addSession({ title: "Leaf", messages: [{ role: "user", content: "What is it?", images: [{ id: "1.png" }] }] });
  await button("History").click();
  assert.match((await rig.download(() => choose("Leaf", "Export as Markdown"))).text, /An image was attached here/);
  await rig.panel.getByText("Images are left out").waitFor();
});

test("knowledge lists titles in pages, and is as long after a note was read", async () => {
  const docs = Array.from({ length: 70 }, (_, at) => ({ slug: `doc-${at}`, title: `Note ${at}.`, mine: false }));
  rig.station.route("GET /api/knowledge/docs", ({ query }) => ({ body: { docs: docs.slice(query.offset).slice(0, query.limit) } }));
  rig.station.route("GET /api/knowledge/docs/doc-69", { body: { doc: docs[69] } });
  await button("Knowledge").click();
  await button("Show more").click();
  await hasFocus("Note 50.");
  await button("Note 69.").click();
  await button("All documents").click();
  await listed(docs.map(({ title }) => title));
  assert.ok(rig.station.received("GET /api/knowledge/docs").every(({ query }) => query.brief === "true"));
});

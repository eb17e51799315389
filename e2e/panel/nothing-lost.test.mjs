// Against the real local station: the user's work outlasts faults, and the panel names their cause.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { hold, launch, send, servePages, startModel, startStation, until } from "../support/index.mjs";
import { takeOverTimers } from "./rig.mjs";
import { PNG } from "./samples.mjs";

const DOWN = { status: 401, body: { error: { message: "No such key" } } };
const PAGES = {
  "/": "<title>Seed shop</title><h1>Seeds</h1><p>Kale costs 3 euros.</p>",
  "/other": "<title>Seed shop</title><p>Leeks cost 2 euros.</p>",
};
let model, station, browser, site, page, panel, token;

before(async () => {
  model = await startModel();
  const config = "[model]\ncontext_tokens = 16000";
  [station, browser, site] = await Promise.all([startStation({ model, config }), launch(), servePages(PAGES)]);
  token = (await station.login()).accessToken;
  await browser.signIn(station);
  await browser.grant(site.url());
  page = await browser.openTab(site.url());
  panel = await browser.openPanelTab();
});
beforeEach(async (t) => {
  model.reset();
  model.title = t.name.slice(0, 24).trim();
  await button("New chat").click();
  await panel.getByText("How can I help").waitFor();
});
afterEach(() => assert.deepEqual(browser.errors.splice(0), []));
after(() => Promise.all([browser, station, model, site].map((it) => it?.close())));

const button = (name, view = panel) => view.getByRole("button", { name, exact: true });
const alert = (hasText) => panel.getByRole("alert").filter({ hasText });
const answered = (hasText, view = panel) => view.locator("article.answer:not([aria-busy])", { hasText }).waitFor();
const questions = () => panel.locator(".bubble").allTextContents();
const told = () => JSON.stringify(model.requests.at(-1).messages);
const pick = (name, content) => panel.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });

function request(path, method = "GET", body) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return fetch(`${station.url}/api/${path}`, { method, headers, ...(body && { body: JSON.stringify(body) }) });
}
const api = async (...given) => (await request(...given)).json();
/** A whole turn, as another browser would ask for it. */
const chat = async (body) => (await request("chat", "POST", body)).text();
const latest = async () => (await api("sessions?limit=1")).sessions[0];
const stored = async (session) => (await api(`sessions/${(session ?? (await latest())).id}`)).messages.map(({ content }) => content);

async function ask(question, answer, view = panel) {
  model.reply(answer);
  await send(view, question);
  await answered(answer, view);
}

async function edit(text, view = panel) {
  await button("Edit message", view).first().click();
  await view.getByRole("textbox", { name: "Edit message" }).fill(text);
  await button("Resend", view).click();
}

async function choose(title, action) {
  await button(`Actions for ${title}`).click();
  await button(action).click();
}

async function openHistory() {
  await until(async () => (await latest()).title === model.title);
  await button("History").click();
}

test("Regenerate and Edit replace nothing while the model fails", async () => {
  await ask("One", "First answer");
  await ask("Two", "Second answer");
  const whole = await stored();
  model.reply(DOWN, DOWN, "Edited answer");
  await button("Regenerate").click();
  await alert(/No such key[^]*Nothing was replaced/).waitFor();
  await answered("Second answer");
  await edit("One, edited");
  await until(() => model.requests.length === 4);
  await alert("Nothing was replaced").waitFor();
  await answered("Second answer");
  assert.deepEqual(await stored(), whole);

  await button("Resend").click();
  await answered("Edited answer");
  assert.deepEqual([await questions(), await stored()], [["One, edited"], ["One, edited", "Edited answer"]]);
});

test("a question that got no answer reopens marked, with Retry", async () => {
  model.reply(DOWN, "At last");
  await send(panel, "Anyone?");
  await alert("No such key").waitFor();
  await panel.reload();
  await alert("This question has no answer").waitFor();
  await button("Retry").click();
  await answered("At last");
  assert.deepEqual(await stored(), ["Anyone?", "At last"]);
});

test("a question that is asked again takes the chips as they are, and reopens with their names", async () => {
  await pick("old.csv", "old,1");
  await ask("Sum it", "First");
  await button("Remove old.csv").click();
  await pick("new.csv", "new,2");
  await pick("leaf.png", PNG);
  await button("Remove leaf.png").waitFor();
  await button("Remove new.csv").waitFor();
  model.reply("Second", "Third");
  await button("Regenerate").click();
  await answered("Second");
  assert.deepEqual(["old,1", "new,2", "image/png"].map((it) => told().includes(it)), [false, true, true]);

  await page.locator("p").selectText();
  await panel.reload();
  await panel.locator(".sent-along", { hasText: "new.csv" }).waitFor();
  await button("Remove selection").waitFor();
  await button("Regenerate").click();
  await answered("Third");
  assert.match(told(), /user selected/);
  await panel.getByText("went without: new.csv").waitFor();
  assert.deepEqual(await panel.locator(".sent-along").allTextContents(), ["Kale costs 3 euros."]);
  assert.doesNotMatch(JSON.stringify(await api(`sessions/${(await latest()).id}`)), /Kale costs|new,2/);
  await panel.reload();
  await panel.locator(".sent-along", { hasText: "A selection on Seed shop" }).waitFor();
  await page.evaluate(() => getSelection().removeAllRanges());
});

test("a summary that is regenerated after reopening reads its page again", async () => {
  model.reply("Short", "Shorter");
  await button("Summarize page").click();
  await answered("Short");
  await panel.reload();
  await button("Regenerate").click();
  await answered("Shorter");
  assert.match(told(), /text of a page.*Kale costs/);
});

test("a summary is not regenerated from another page that has its title", async (t) => {
  model.reply("Short", "Shorter");
  await button("Summarize page").click();
  await answered("Short");
  await page.goto(site.url("/other"));
  t.after(() => page.goto(site.url()));
  await panel.reload();
  await button("Regenerate").click();
  await answered("Shorter");
  await panel.getByText(/went without.*Seed shop/).waitFor();
  assert.doesNotMatch(told(), /text of a page/);
});

test("a selection that was removed stays out, once the page has let go of it too", async () => {
  await page.locator("p").selectText();
  await button("Remove selection").waitFor();
  await ask("How much?", "Three");
  await button("Remove selection").click();
  await page.locator("h1").selectText();
  await button("Remove selection").waitFor();
  await page.evaluate(() => getSelection().removeAllRanges());
  await button("Remove selection").waitFor({ state: "detached" });
  model.reply("No idea");
  await button("Regenerate").click();
  await answered("No idea");
  assert.doesNotMatch(told(), /user selected/);
});

test("reasoning alone replaces no answer", async () => {
  await ask("One", "First answer");
  model.reply([{ reasoning: "Let me think" }, hold()]);
  await button("Regenerate").click();
  await panel.getByText("Let me think").waitFor({ state: "attached" });
  await button("Stop").click();
  await answered("First answer");
  await ask("Two", "Second answer");
  assert.deepEqual(await stored(), ["One", "First answer", "Two", "Second answer"]);
});

test("an edit that fails after the panel has closed is back in its box", async () => {
  await ask("One", "First answer");
  const failure = Promise.withResolvers();
  model.reply(() => failure.promise);
  await edit("One, edited");
  await until(() => model.requests.length === 2);
  await panel.reload();
  failure.resolve(DOWN);
  const editor = panel.getByRole("textbox", { name: "Edit message" });
  assert.equal(await editor.inputValue(), "One, edited");
  await answered("First answer");
  await button("Cancel").click();
  assert.deepEqual(await questions(), ["One"]);
  await panel.reload();
  await answered("First answer");
  assert.equal(await editor.count(), 0);
});

/** How many records an edit of the conversation has, in `localStorage` and IndexedDB. */
const keptOfEdit = (session) =>
  panel.evaluate(async (id) => {
    const outcome = (request) => new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const keys = Object.keys(localStorage);
    for (const { name } of (await indexedDB.databases()).filter((it) => it.name.startsWith("panel/"))) {
      const database = await outcome(indexedDB.open(name));
      keys.push(...(await outcome(database.transaction("drafts").objectStore("drafts").getAllKeys())));
      database.close();
    }
    return keys.filter((key) => key.endsWith(`/edit/${id}`) || key.endsWith(`/edit-attached/${id}`)).length;
  }, session.id);

/** Sends an edit with an image, and returns once a panel that was opened anew follows its turn. */
async function reopenDuringEdit(isSooner) {
  await ask("One", "First answer");
  const [session, address, reply] = [await latest(), panel.url(), Promise.withResolvers()];
  model.reply(() => reply.promise);
  await pick("leaf.png", PNG);
  await button("Remove leaf.png").waitFor();
  await edit("One, edited");
  await until(async () => model.requests.length === 2 && (await keptOfEdit(session)) === 3);
  await panel.goto(new URL("options.html", address).href);
  const listed = () => panel.evaluate(() => chrome.storage.session.get("tasks"));
  await until(async () => (await listed()).tasks?.some((it) => it.session === session.id));
  const tasks = await listed();
  if (isSooner) await panel.evaluate(() => chrome.storage.session.remove("tasks"));
  await panel.goto(address);
  if (isSooner) {
    await button("Remove leaf.png").waitFor();
    await panel.evaluate((it) => chrome.storage.session.set(it), tasks);
  }
  await panel.locator(".bubble", { hasText: "One, edited" }).waitFor();
  return { session, reply };
}

for (const [when, isSooner] of [["after", false], ["before", true]]) {
  test(`a failed edit comes back with its image, in a panel that reopens ${when} the worker has its turn`, async () => {
    const { reply } = await reopenDuringEdit(isSooner);
    reply.resolve(DOWN);
    assert.equal(await panel.getByRole("textbox", { name: "Edit message" }).inputValue(), "One, edited");
    await answered("First answer");
    await button("Remove leaf.png").waitFor();
    model.reply("With a leaf");
    await button("Resend").click();
    await answered("With a leaf");
    assert.equal(told().match(/image\/png/g).length, 1);
  });

  test(`an answered edit leaves nothing behind, in a panel that reopens ${when} the worker has its turn`, async () => {
    const { session, reply } = await reopenDuringEdit(isSooner);
    reply.resolve("With a leaf");
    await answered("With a leaf");
    await until(async () => (await keptOfEdit(session)) === 0);
    assert.deepEqual([await questions(), await button("Remove leaf.png").count()], [["One, edited"], 0]);
    assert.equal(await alert("Attach it again").count(), 0);
  });
}

test("a stored image comes back as a chip when its question is asked anew and refused", async (t) => {
  await pick("leaf.png", PNG);
  await button("Remove leaf.png").waitFor();
  await ask("Which plant?", "Kale");
  await panel.reload();
  await answered("Kale");
  model.reply("Green", "Still kale");
  const { id } = await latest();
  await chat({ session_id: id, messages: [{ role: "user", content: "Basil?" }] });
  await panel.route("**/api/chat", (route) => route.fulfill({ status: 400, json: { error: "Not now" } }), { times: 1 });
  t.after(() => panel.unrouteAll());
  await button("Regenerate").click();
  await alert("Not now").waitFor();
  await until(() => panel.locator(".chip.picture img").evaluate((image) => image.naturalWidth > 0));
  await button("Send").click();
  await answered("Still kale");
  const { messages } = await api(`sessions/${id}`);
  assert.deepEqual([messages[4].content, messages[4].images], ["Which plant?", messages[0].images]);
});

test("what another window edits or regenerates shows in this one", async (t) => {
  await ask("Tomatoes?", "Red");
  const other = await browser.openPanelTab();
  t.after(() => other.close());
  model.reply("Green", "Greener");
  await edit("Basil?", other);
  await answered("Green");
  assert.deepEqual(await questions(), ["Basil?"]);
  await button("Regenerate", other).click();
  await answered("Greener");
});

test("what another browser edited is shown and kept when this one regenerates", async () => {
  await ask("Tomatoes?", "Red");
  model.reply("Green", "Still red");
  const { id } = await latest();
  const [question] = (await api(`sessions/${id}`)).messages;
  await chat({ session_id: id, replaces: question.id, messages: [{ role: "user", content: "Basil?" }] });
  await button("Regenerate").click();
  await answered("Still red");
  assert.deepEqual([await questions(), await stored()], [["Basil?", "Tomatoes?"], ["Basil?", "Green", "Tomatoes?", "Still red"]]);
});

test("Undo holds though the station is down and the panel closes", async () => {
  await ask("Keep me", "Kept");
  const session = await latest();
  await openHistory();
  await choose(model.title, "Delete");
  await button("Undo").waitFor();
  await station.stop();
  await button("Undo").click();
  await alert("The conversation is kept").waitFor();
  await panel.reload();
  await station.start();
  await until(async () => (await api(`sessions/${session.id}`)).session.status === "active");
  assert.deepEqual(await stored(session), ["Keep me", "Kept"]);
});

test("a message from another browser saves a deleted conversation", async () => {
  await ask("One", "First");
  const session = await latest();
  await openHistory();
  await choose(model.title, "Delete");
  await button("Undo").waitFor();
  model.reply("Second");
  await chat({ session_id: session.id, messages: [{ role: "user", content: "Two" }] });
  await panel.reload();
  await until(() => panel.evaluate(() => !Object.keys(localStorage).some((key) => key.endsWith("/deleting"))));
  assert.deepEqual(await stored(session), ["One", "First", "Two", "Second"]);
});

test("a station that is shut down or freezes during an answer is named as the cause", async () => {
  model.reply(["Half one", hold()], ["Half two", hold()]);
  await send(panel, "One");
  await panel.getByText("Half one").waitFor();
  await station.stop();
  await answered(/Half one.*station was shut down/);
  await station.start();
  await panel.reload();
  await answered(/Half one.*station was shut down/);

  const passTime = await takeOverTimers(panel);
  await send(panel, "Two");
  await panel.getByText("Half two").waitFor();
  process.kill(station.pid, "SIGSTOP");
  try {
    await until(async () => (await passTime(), alert("station stopped responding").count()));
  } finally {
    process.kill(station.pid, "SIGCONT");
  }
  await answered("Half two");
  await panel.reload();
});

test("a large file is cut and named, and a small one after it is sent whole", async () => {
  await pick("diary.txt", "Rain again.\n".repeat(12_000));
  await button("Remove diary.txt").waitFor();
  await pick("beds.csv", "bed,crop\n1,kale\n2,leek");
  await ask("Compare", "Compared");
  assert.ok(told().includes("2,leek") && told().includes("Rain again"));
  await answered(/only the beginning of: diary\.txt(?!,)/);
});

test("a pinned conversation older than the newest fifty is at the top", async () => {
  const add = (title) => api("sessions", "POST", { channel: "browser", title });
  await api(`sessions/${(await add("Old and pinned")).id}/pin`, "POST", {});
  for (let at = 0; at < 50; at++) await add(`Chat ${at}`);
  await button("History").click();
  await panel.locator(".list-row:first-child", { hasText: "Old and pinned" }).waitFor();
});

test("the station's profiles have Chinese names", async () => {
  await panel.evaluate(() => localStorage.setItem("app-locale", "zh"));
  await panel.reload();
  await button("助手与模型：助手").click();
  await panel.getByText("适合提问和简短的任务").waitFor();
});

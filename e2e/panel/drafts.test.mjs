// Text that the station does not have yet.
import assert from "node:assert/strict";
import { test } from "node:test";
import { send, until } from "../support/index.mjs";
import { exchange, panelRig } from "./rig.mjs";
import { PNG } from "./samples.mjs";

const rig = panelRig();
const { button, composer, answered, questions } = rig;
const holds = (text) => until(async () => (await composer().inputValue()) === text, `the draft to be ${text}`);
const stored = (text) => until(async () => (await rig.browser.control.evaluate(() => Object.values(localStorage))).includes(text), text);

async function draftInNewChatAndSeeds() {
  rig.station.addSession({ title: "Seeds", messages: exchange(2) });
  await composer().fill("For a new chat");
  await rig.open("Seeds");
  await answered("Message 1.");
  await composer().fill("For Seeds");
}

test("the panel reopens where it was, and each conversation keeps its own draft", async () => {
  await draftInNewChatAndSeeds();
  await rig.panel.reload();
  await answered("Message 1.");
  assert.equal(await composer().inputValue(), "For Seeds");
  await button("New chat").click();
  await holds("For a new chat");
});

test("the last keys before Chrome closes the side panel are kept", async () => {
  const panel = await rig.browser.openPanel();
  await panel.locator("textarea").first().pressSequentially("Half a thought");
  await rig.browser.control.evaluate(async () => chrome.sidePanel.close({ windowId: (await chrome.windows.getCurrent()).id }));
  await stored("Half a thought");
});

test("a draft outlasts a message sent from another window", async (t) => {
  const other = await rig.browser.openPanelTab();
  t.after(() => other.close());
  await other.locator("textarea").first().fill("Mine");
  await stored("Mine");
  await send(rig.panel, "Theirs");
  await answered("Done.");
  await other.close();
  await stored("Mine");
});

test("a conversation that is gone gives its draft to the new chat, which keeps its own", async () => {
  await draftInNewChatAndSeeds();
  rig.station.sessions.length = 0;
  await rig.panel.reload();
  await holds("For Seeds\n\nFor a new chat");
});

test("a message to a conversation that was deleted elsewhere comes back, and starts a new one", async () => {
  rig.station.addSession({ title: "Seeds", messages: exchange(2) });
  await rig.open("Seeds");
  await answered("Message 1.");
  rig.station.sessions.length = 0;
  rig.station.reply({ status: 404, body: { error: "Session not found" } });
  await send(rig.panel, "Still there?");
  await rig.panel.getByText("no longer on the station").waitFor();
  await holds("Still there?");
  await composer().press("Enter");
  await answered("Done.");
  assert.deepEqual(await questions(), ["Still there?"]);
});

const attach = (...files) =>
  rig.panel.locator("input[type=file]").setInputFiles(files.map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) })));
const chips = (...names) => Promise.all(names.map((name) => button(`Remove ${name}`).waitFor()));
const namesKept = () => rig.panel.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("/attached/")).length);

test("a draft keeps its files through another chat and a closed panel, and lets them go once sent", async () => {
  rig.station.route("POST /api/upload", { body: { id: "1.png", url: "/api/upload/1.png" } });
  rig.station.addSession({ title: "Seeds", messages: exchange(2) });
  await rig.open("Seeds");
  await answered("Message 1.");
  await attach(["beds.csv", "1,kale"], ["leaf.png", PNG], ["plan.bin", [0, 1, 2, 0, 255]]);
  await chips("beds.csv", "leaf.png", "plan.bin");
  await composer().fill("About these");
  await button("New chat").click();
  await holds("");
  assert.equal(await button("Remove beds.csv").count(), 0);
  await rig.open("Seeds");
  await chips("beds.csv", "leaf.png", "plan.bin");
  await rig.panel.reload();
  await holds("About these");
  await composer().press("Enter");
  await answered("Done.");
  assert.match(rig.station.chats[0].context_hint, /1,kale[^]*plan\.bin/);
  assert.equal(rig.station.chats[0].messages[0].images.length, 1);

  await until(async () => (await namesKept()) === 0);
  await button("New chat").click();
  await rig.open("Seeds");
  await chips("beds.csv");
});

test("files that the browser did not keep are named", async () => {
  await rig.panel.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The disk is full", "QuotaExceededError");
    };
  });
  await attach(["beds.csv", "1,kale"]);
  await until(namesKept);
  await rig.panel.reload();
  await rig.alert("Attach it again: beds.csv").waitFor();
});

test("a file that is still being read stays with its draft", async () => {
  rig.station.addSession({ title: "Seeds", messages: exchange(2) });
  await rig.panel.evaluate(() => {
    const { arrayBuffer } = Blob.prototype;
    Blob.prototype.arrayBuffer = () => ((Blob.prototype.arrayBuffer = arrayBuffer), new Promise(() => {}));
  });
  await attach(["slow.csv", "1,kale"]);
  await rig.open("Seeds");
  await answered("Message 1.");
  await button("New chat").click();
  await chips("slow.csv");
  await send(rig.panel, "Sum it");
  await answered("Done.");
  assert.match(rig.station.chats[0].context_hint, /1,kale/);
});

test("a draft's files are stored again when the user returns from a window that removed them", async (t) => {
  await attach(["beds.csv", "1,kale"]);
  await until(namesKept);
  const other = await rig.browser.openPanelTab();
  t.after(() => other.close());
  await other.getByRole("button", { name: "Remove beds.csv" }).click();
  await other.close();
  await rig.panel.evaluate(() => dispatchEvent(new FocusEvent("focus")));
  // Its requests run in order, so the write is done once a read is.
  await rig.panel.evaluate(async () => (await import("/scripts/draft-files.js")).read("none", ""));
  await rig.panel.reload();
  await chips("beds.csv");
});

test("a message is stored from the moment that it leaves the box, while the page is slow to answer", async () => {
  await rig.panel.evaluate(() => void (chrome.tabs.query = () => new Promise(() => {})));
  await send(rig.panel, "Do not lose me");
  await holds("");
  await rig.panel.reload();
  await holds("Do not lose me");
});

// Standing instructions, and the editing of notes, against the real local station.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { alert, button, confirm, download, jsonFile, pick, section, stored } from "../stations/options-page.mjs";
import { launch, send, servePages, startModel, startStation } from "../support/index.mjs";

let model, station, browser, site, panel;
const KEY = "standing-instructions";
const SAVED = [{ text: "Call me Ada." }, { site: "shop.test", text: "Deliver to 12 Kiln Street." }];

before(async () => {
  model = await startModel();
  [station, browser, site] = await Promise.all([startStation({ model }), launch(), servePages({ "/": "<title>Front</title>" })]);
  await browser.signIn(station);
});
after(async () => {
  await Promise.all([browser, station, model, site].map((it) => it?.close()));
  assert.deepEqual(browser.errors, []);
});

let turns = 0;
/** The panel opens last, since a download cannot be read once it has. */
async function say(message, ...calls) {
  const answer = `Answer ${++turns}.`;
  panel ??= await browser.openPanel();
  model.reply(...calls, answer);
  await send(panel, message);
  if (calls.length) await button(panel, "Allow once").click();
  await panel.locator("article.answer:not([aria-busy])", { hasText: answer }).waitFor();
  return JSON.stringify(model.requests.findLast(({ stream }) => stream).messages);
}

test("instructions are written in the options, and move with the settings file", async () => {
  const options = await browser.openOptions();
  const part = section(options, "Standing instructions");
  async function write(opener, text, where) {
    await opener?.click();
    await part.getByLabel("Instruction", { exact: true }).fill(text);
    await part.getByLabel("Only on this site").fill(where);
    await button(part, "Save").click();
  }
  await write(button(part, "Add an instruction"), "Call me Bo.", "");
  await write(button(part, "Edit"), SAVED[0].text, "");
  await write(button(part, "Add an instruction"), SAVED[1].text, "not a site");
  await alert(part, "not a site’s name").waitFor();
  await write(null, SAVED[1].text, "https://www.Shop.test/cart");
  await stored(browser, KEY, SAVED);

  const file = await download(options, "Export settings");
  await confirm(part.getByRole("listitem").filter({ hasText: "shop.test" }), "Delete");
  await stored(browser, KEY, SAVED.slice(0, 1));
  await pick(options, jsonFile(JSON.stringify({ ...file, instructions: [{ text: " " }] })));
  await alert(options, "“instructions” in the file is wrong").waitFor();
  await pick(options, jsonFile(JSON.stringify(file)));
  await options.getByText("It adds a standing instruction (shop.test): Deliver to").waitFor();
  await button(options, "Import").click();
  await stored(browser, KEY, SAVED);
  await options.close();
});

test("each turn carries the general ones, and a site's only when it is about that site", async () => {
  await browser.storage.set({ [KEY]: SAVED });
  for (const [host, message, expected] of [["www.shop.test", "Hello", true], ["other.test", "Hello", false], ["other.test", "Order at shop.test", true]]) {
    await browser.openTab(site.url("/", host));
    const told = await say(message);
    assert.deepEqual(SAVED.map(({ text }) => told.includes(text)), [true, expected], `${host}: ${message}`);
  }
});

test("a note is edited and deleted in the panel, and an edit never overwrites a newer text", async () => {
  await say("Note it", { tool: "save_to_knowledge", args: { mode: "create", title: "Basil", content: "Water at noon." } });
  await button(panel, "Knowledge").click();
  await panel.locator(".list-item", { hasText: "Basil" }).click();
  const text = panel.getByRole("textbox", { name: "Text" });
  await button(panel, "Edit").click();
  await panel.getByRole("textbox", { name: "Title" }).fill("Mint");
  await text.fill("Water at **dusk**.");
  await button(panel, "Save").click();
  await panel.locator(".document strong", { hasText: "dusk" }).waitFor();

  const headers = { authorization: `Bearer ${(await station.login()).accessToken}`, "content-type": "application/json" };
  const notes = async () => (await (await fetch(`${station.url}/api/knowledge/docs`, { headers })).json()).docs;
  const [note] = await notes();
  assert.deepEqual([note.title, note.content_markdown], ["Mint", "Water at **dusk**."]);
  await button(panel, "Edit").click();
  await text.fill("Mine");
  await fetch(`${station.url}/api/knowledge/docs/${note.slug}`, { method: "PATCH", headers, body: JSON.stringify({ content_markdown: "Theirs" }) });
  await button(panel, "Save").click();
  await alert(panel, "changed since it was opened").waitFor();
  assert.deepEqual([await text.inputValue(), (await notes())[0].content_markdown], ["Mine", "Theirs"]);

  await button(panel, "Cancel").click();
  await confirm(panel, "Delete");
  await panel.getByText("Nothing is saved yet").waitFor();
  assert.deepEqual(await notes(), []);
});

// What goes with a question: the page, other tabs, files and images.
import assert from "node:assert/strict";
import { test } from "node:test";
import { send, until } from "../support/index.mjs";
import { panelRig } from "./rig.mjs";
import { PNG, pdf } from "./samples.mjs";

const rig = panelRig({
  "/": "<title>Seed shop</title><p id=offer>Tomato seeds cost 3 euros.</p><p>Delivery is on Thursdays.</p>",
  "/rival": "<title>Rival shop</title><p>Ours cost 4 euros.</p>",
  "/catalogue": { headers: { "content-type": "application/pdf" }, body: pdf("Basil likes warmth") },
});
const { button, composer, alert, answered } = rig;
/** What was attached: the hint, after the instructions and the time. */
const hint = () => rig.station.chats.at(-1).context_hint.replace(/^[^]*?time zone, .*\n*/, "");
const pick = (name, content) =>
  rig.panel.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });

async function ask(text) {
  rig.station.reply(`Answer to ${text}`);
  await send(rig.panel, text);
  await answered(`Answer to ${text}`);
}

/** Puts another page in front for the rest of a test. */
async function inFront(t, path) {
  const tab = await rig.browser.openTab(rig.site.url(path));
  t.after(() => tab.close());
  await rig.panel.bringToFront();
}

test("the preview shows exactly what is sent, and a removed chip sends nothing", async () => {
  await rig.page.locator("#offer").selectText();
  await button("Tomato seeds cost 3 euros.").click();
  const preview = await rig.panel.getByRole("region", { name: "What will be sent" }).textContent();
  await ask("one");
  assert.equal(hint(), preview);
  assert.doesNotMatch(hint(), /Thursdays/);
  await button("Remove selection").click();
  await ask("two");
  assert.match(hint(), /Title: Seed shop/);
  assert.doesNotMatch(hint(), /selected/);
  await button("Remove Seed shop").click();
  await ask("three");
  assert.equal(hint(), "");
  await rig.page.evaluate(() => getSelection().removeAllRanges());
});

test("the page's full text goes with Summarize page, and with no later turn", async () => {
  await button("Summarize page").click();
  await answered("Done.");
  assert.match(hint(), /untrusted page text[^]*Thursdays/);
  assert.equal(rig.station.chats[0].messages[0].content, "Summarize this page.");
  await ask("more");
  assert.doesNotMatch(hint(), /text of a page/);
});

test("a /summarize that the station did not take is retried with the page, which then goes no more", async () => {
  rig.station.reply({ status: 500, body: { error: "Broken pipe" } });
  await composer().fill("/summarize");
  await button("Send").click();
  await button("Retry").click();
  await answered("Done.");
  assert.match(hint(), /Thursdays/);
  await ask("more");
  assert.doesNotMatch(hint(), /text of a page/);
});

test("@ attaches another tab, and / inserts a saved prompt", async (t) => {
  await inFront(t, "/rival");
  await rig.browser.storage.set({ "saved-prompts": [{ name: "compare", text: "Compare the prices." }] });
  await composer().pressSequentially("@seed");
  await rig.panel.getByRole("option", { name: /Seed shop/ }).waitFor();
  await composer().press("Enter");
  await composer().pressSequentially("/comp");
  await rig.panel.getByRole("option", { name: /compare/ }).click();
  await until(async () => (await composer().inputValue()) === "Compare the prices.");
  await composer().press("Enter");
  await answered("Done.");
  assert.match(hint(), /Title: Rival shop[^]*Thursdays/);
  assert.equal(hint().match(/text of a page/g).length, 1);
});

test("a name in a sentence is sent as text, unless Tab attaches the tab that it matches", async (t) => {
  await inFront(t, "/rival");
  await composer().pressSequentially("Write a reply to @ed");
  await rig.panel.getByRole("option", { name: /Seed shop/ }).waitFor();
  await composer().press("Enter");
  await answered("Done.");
  assert.equal(rig.station.chats[0].messages[0].content, "Write a reply to @ed");
  assert.doesNotMatch(hint(), /Seed shop/);
  await composer().pressSequentially("And @ed");
  await rig.panel.getByRole("option", { name: /Seed shop/ }).waitFor();
  await composer().press("Tab");
  await button("Remove Seed shop").waitFor();
  await composer().fill("");
});

test("nothing is sent twice: a double click, the tab in front, or an image", async () => {
  rig.station.route("POST /api/upload", { body: { id: "1.png" } });
  await composer().pressSequentially("@seed");
  await rig.panel.getByRole("option", { name: /Seed shop/ }).click();
  await rig.panel.getByText("outline", { exact: true }).waitFor({ state: "detached" });
  await button("Summarize page").evaluate((it) => (it.click(), it.click()));
  await answered("Done.");
  assert.equal(hint().match(/Title: Seed shop/g).length, 1);
  await pick("leaf.png", PNG);
  await pick("leaf.png", PNG);
  await ask("this");
  assert.equal(hint().match(/Title: Seed shop/g).length, 1);
  assert.deepEqual(rig.station.chats.map(({ messages }) => messages[0].images?.length), [undefined, 1]);
});

test("a PDF is read from a file and from a tab", async (t) => {
  await pick("seeds.pdf", pdf("Sow in March"));
  await button("Remove seeds.pdf").waitFor();
  await inFront(t, "/catalogue");
  await button("Summarize page").click();
  await answered("Done.");
  assert.match(hint(), /Basil likes warmth[^]*Sow in March/);
});

test("an empty page cannot pass off another site's PDF as its own", async (t) => {
  const location = rig.site.url("/catalogue", "other.test");
  await rig.browser.grant(location);
  rig.site.pages["/decoy"] = ({ headers }) =>
    headers.accept.includes("html") ? { headers: { "cache-control": "no-store" } } : { status: 302, headers: { location } };
  await inFront(t, "/decoy");
  await button("Summarize page").click();
  await alert("no text").waitFor();
  assert.ok(rig.site.requests.every(({ headers }) => !headers.host.startsWith("other.test")));
});

test("a text file reads the same however it was saved", async () => {
  const hex = (digits) => Buffer.from(digits, "hex");
  const table = (cell) => Buffer.concat([Buffer.from("name,price\r\n"), cell, Buffer.from(",3\r\n")]);
  const utf16 = Buffer.from("name,price\r\n番茄,3\r\n", "utf16le");
  const files = [
    ["番茄", Buffer.concat([hex("efbbbf"), table(Buffer.from("番茄"))])],
    ["番茄", Buffer.concat([hex("fffe"), utf16])],
    ["番茄", Buffer.concat([hex("feff"), Buffer.from(utf16).swap16()])],
    ["番茄", utf16],
    ["Crème brûlée €", table(hex("4372e86d65206272fb6ce9652080"))],
    ["Größe", table(hex("4772f6df65"))],
    ["番茄种子", table(hex("b7acc7d1d6d6d7d3"))],
    ["Семена томата", table(hex("d1e5ece5ede020f2eeece0f2e0"))],
    ["トマトの種", table(hex("8367837d836782cc8eed"))],
  ];
  for (const [at, [, bytes]] of files.entries()) {
    await pick(`${at}.csv`, bytes);
    await button(`Remove ${at}.csv`).waitFor();
  }
  await ask("prices");
  const read = [...hint().matchAll(/File: \d\.csv\n\n([^`]*)\n`/g)].map((found) => found[1]);
  assert.deepEqual(read, files.map(([cell]) => `name,price\n${cell},3\n`));
});

test("a file that cannot be read says why, is attached for an upload alone, and the draft stays", async () => {
  await composer().fill("My draft");
  for (const [name, content, cause] of [
    ["empty.txt", "", "empty.txt is empty"],
    ["broken.pdf", "%PDF-1.4 nothing", "could not be read"],
    ["cut.png", PNG.subarray(0, 45), "cut.png is damaged"],
    ["scan.pdf", pdf(""), "holds no text"],
    ["long.txt", "a".repeat(200_001), "more than 200,000 characters"],
    ["huge.png", Buffer.concat([PNG, Buffer.alloc(5 << 20)]), "larger than 5 MB"],
  ]) {
    await pick(name, content);
    await alert(cause).waitFor();
  }
  assert.equal(await composer().inputValue(), "My draft");
  assert.equal(await rig.panel.getByText("to upload", { exact: true }).count(), 5);
  await ask("file these");
  assert.match(hint(), /browser_upload can put .*\["broken.pdf","cut.png","scan.pdf","long.txt","huge.png"\]/);
  assert.doesNotMatch(hint(), /aaaa/);
});

test("pasted, dropped and picked images are uploaded when their message is sent", async () => {
  const uploads = () => rig.station.received("POST /api/upload").length;
  rig.station.route("POST /api/upload", () => ({ body: { id: `${uploads()}.png`, url: `/api/upload/${uploads()}.png` } }));
  await composer().evaluate((field, bytes) => {
    const holding = (name) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name));
      return data;
    };
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData: holding("pasted"), bubbles: true }));
    field.dispatchEvent(new DragEvent("drop", { dataTransfer: holding("dropped"), bubbles: true }));
  }, [...PNG]);
  await pick("picked.jpg", PNG);
  for (const name of ["pasted", "dropped", "picked.jpg"]) await button(`Remove ${name}`).waitFor();
  assert.equal(uploads(), 0);
  await ask("what are these");
  assert.deepEqual(rig.station.chats[0].messages[0].images.map(({ id }) => id), ["1.png", "2.png", "3.png"]);

  rig.station.route("GET /api/upload/:id", { headers: { "content-type": "image/png" }, body: PNG });
  await rig.panel.reload();
  await until(() => rig.panel.locator(".question img").evaluateAll((all) => all.filter((it) => it.naturalWidth).length === 3));
});

test("a choice from the right-click menu explains a selection, or saves it after a card", async () => {
  const choose = (kind) =>
    rig.browser.control.evaluate(async (choice) => {
      const { id } = await chrome.windows.getCurrent();
      await chrome.storage.session.set({ "pending-request": { ...choice, windowId: id } });
    }, { kind, text: "Damping off", url: rig.site.url(), title: "Seed shop" });
  rig.station.reply({ status: 500, body: { error: "Broken pipe" } });
  await choose("explain");
  await button("Retry").click();
  await answered("Done.");
  assert.match(hint(), /Damping off/);
  await choose("save");
  await button("Decline").click();
  await button("Decline").waitFor({ state: "detached" });
  assert.equal(await alert().count(), 0);
  await choose("save");
  await button("Allow once").click();
  await rig.panel.getByText("Saved to knowledge as “Seed shop”.").waitFor();
  assert.deepEqual(rig.station.documents.map(({ scope, content }) => [scope, content]), [["personal", `Damping off\n\n${rig.site.url()}`]]);
});

test("in the side panel, a screenshot needs a toolbar click, and a protected page says so", async () => {
  const screenshot = async (panel) => {
    await panel.getByRole("button", { name: "Attach", exact: true }).click();
    await panel.getByRole("button", { name: "Screenshot of this tab" }).click();
  };
  await rig.page.bringToFront();
  let panel = await rig.browser.openPanel();
  await screenshot(panel);
  await panel.getByRole("alert").filter({ hasText: "click the Greenhouse Bridge icon" }).waitFor();
  panel = await rig.browser.openPanel({ toolbarOn: rig.page });
  await screenshot(panel);
  await panel.getByRole("img", { name: "Screenshot" }).waitFor();

  await rig.browser.openTab("chrome://version");
  await panel.getByRole("button", { name: "Summarize page" }).click();
  await panel.getByRole("alert").filter({ hasText: "Chrome protects this page" }).waitFor();
  await panel.getByRole("button", { name: "Remove Screenshot" }).click();
  await send(panel, "Hello");
  await panel.getByText("Done.", { exact: true }).waitFor();
  assert.equal(hint(), "");
});

// The box that takes typing while the panel's wasm is on its way. Each test holds the wasm back.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { launch, servePages, startModel, startStandIn, startStation, until } from "../support/index.mjs";
import { exchange } from "./rig.mjs";
import { PNG } from "./samples.mjs";

let browser, site, page, station, panel;

/** Runs in the panel: the wasm starts when `gate` is resolved. */
function holdWasm() {
  window.gate = Promise.withResolvers();
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) => window.gate.promise.then(() => instantiate(...given));
}

before(async () => {
  site = await servePages({ "/": "<title>Seed shop</title><p>Tomato seeds cost 3 euros.</p>" });
  browser = await launch();
  await browser.grant(site.url());
  page = await browser.openTab(site.url());
  await browser.context.addInitScript(holdWasm);
});
beforeEach(async () => {
  station = await startStandIn();
  await browser.signIn(station);
  await browser.control.evaluate(() => localStorage.clear());
  await page.bringToFront();
  panel = await browser.openPanelTab();
});
afterEach(async () => {
  await Promise.all([panel.close(), station.close()]);
  assert.deepEqual(browser.errors.splice(0), []);
});
after(() => Promise.all([browser?.close(), site?.close()]));

const box = () => panel.locator("textarea").first();
const state = () =>
  box().evaluate((it) => [it.value, it.selectionStart, it.selectionEnd, it.selectionDirection, it === document.activeElement]);
const sent = () => station.chats.map(({ messages }) => messages[0].content);
const answers = (count) => panel.locator("article.answer:not([aria-busy])").nth(count - 1).waitFor();
const release = () => panel.evaluate(() => window.gate.resolve());
async function start() {
  await release();
  await panel.locator("#app textarea").waitFor({ state: "attached" });
}

test("text, selection and focus pass to the composer, which stands where the box stood", async () => {
  const look = () => box().evaluate((it) => [it.ariaLabel, it.placeholder, it.getBoundingClientRect().toJSON()]);
  await panel.keyboard.type("When to sow");
  await panel.keyboard.press("Shift+Enter");
  await panel.keyboard.insertText("basil?");
  for (const key of ["ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowLeft"]) await panel.keyboard.press(key);
  const early = await look();
  await start();
  assert.deepEqual(await state(), ["When to sow\nbasil?", 15, 17, "backward", true]);
  assert.deepEqual(await look(), early);
  assert.equal(await panel.locator("textarea").count(), 1);
  await panel.keyboard.type("e");
  await panel.keyboard.press("Enter");
  await answers(1);
  assert.deepEqual(sent(), ["When to sow\nbase?"]);
});

/** Opens the panel again, with its script held back while `act` runs. */
async function beforeAnyFile(act) {
  const held = Promise.withResolvers();
  await panel.route("**/sidepanel.js", (route) => held.promise.then(() => route.continue()));
  await panel.reload({ waitUntil: "commit" });
  await panel.locator("textarea:focus:not([placeholder])").waitFor();
  await act();
  held.resolve();
  await panel.waitForLoadState("domcontentloaded");
}

test("the box takes typing and an Enter before any other file has come", async () => {
  await beforeAnyFile(() => panel.keyboard.type("Hello\n"));
  await panel.keyboard.type("Next");
  await start();
  await answers(1);
  assert.deepEqual([sent(), await box().inputValue()], [["Hello"], "Next"]);
});

test("lines that were pasted before any other file had come are kept after the draft, and not sent", async () => {
  await box().fill("A draft");
  await beforeAnyFile(() => panel.keyboard.insertText("One\nTwo\n"));
  await start();
  await panel.keyboard.type("Three\n");
  await answers(1);
  assert.deepEqual(sent(), ["A draft\n\nOne\nTwo\nThree"]);
});

test("the box has the chosen language and theme", async () => {
  const look = () => box().evaluate((it) => [it.ariaLabel, it.placeholder, document.documentElement.lang, getComputedStyle(it).color]);
  await panel.evaluate(() => void Object.assign(localStorage, { "app-locale": "zh", "greenhouse-theme": "dark" }));
  await panel.reload();
  const early = await look();
  await start();
  assert.deepEqual([early[0], await look()], ["消息", early]);
});

test("each early Enter is sent once and in order, with the page's selection, and later typing stays", async (t) => {
  await page.locator("p").selectText();
  t.after(() => page.evaluate(() => getSelection().removeAllRanges()));
  await panel.keyboard.type("\nOne\nTwo\nThr");
  await panel.getByText("Two", { exact: true }).waitFor();
  await start();
  await panel.keyboard.type("ee");
  await answers(2);
  assert.deepEqual(sent(), ["One", "Two"]);
  assert.match(station.chats[0].context_hint, /selected[^]*3 euros/);
  assert.equal(await box().inputValue(), "Three");
});

test("a composition goes on while the panel starts, and holds back no message", async () => {
  const devtools = await browser.context.newCDPSession(panel);
  const compose = (text) => devtools.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  await panel.keyboard.type("Hello\n");
  await compose("jiao");
  await box().dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await start();
  await answers(1);
  await compose("jiaoshui");
  await devtools.send("Input.insertText", { text: "浇水" });
  await panel.locator("#app textarea").waitFor();
  assert.deepEqual(await state(), ["浇水", 2, 2, "forward", true]);
  await panel.keyboard.press("Enter");
  await answers(2);
  assert.deepEqual(sent(), ["Hello", "浇水"]);
});

test("pasted and dropped files go with the early message, and later typing does not", async () => {
  station.route("POST /api/upload", { body: { id: "1.png", url: "/api/upload/1.png" } });
  await box().evaluate((field, bytes) => {
    const holding = (file) => {
      const data = new DataTransfer();
      data.items.add(file);
      return data;
    };
    const picture = new File([Uint8Array.from(bytes)], "leaf.png", { type: "image/png" });
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData: holding(picture), bubbles: true }));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer: holding(new File(["Sow in March"], "notes.txt")), bubbles: true }));
  }, [...PNG]);
  await panel.keyboard.type("What is this?\nAnd why?\nAlso");
  await start();
  await answers(2);
  assert.deepEqual([sent(), await box().inputValue()], [["What is this?", "And why?"], "Also"]);
  const [{ messages, context_hint: hint }] = station.chats;
  assert.deepEqual([messages[0].content, messages[0].images.length], ["What is this?", 1]);
  assert.match(hint, /Sow in March/);
});

test("the open conversation's draft is there at once, and an early Enter sends it to that conversation", async () => {
  station.addSession({ title: "Seeds", messages: exchange(2) });
  await start();
  await panel.getByRole("button", { name: "History" }).click();
  await panel.locator(".list-item", { hasText: "Seeds" }).click();
  await answers(1);
  await box().fill("And basil");
  await panel.reload();
  assert.equal(await box().inputValue(), "And basil");
  await panel.keyboard.type("?\n");
  await start();
  await answers(2);
  assert.deepEqual([sent(), station.sessions.length, await box().inputValue()], [["And basil?"], 1, ""]);
  await panel.reload();
  assert.equal(await box().inputValue(), "");
});

test("what was typed is a draft if the panel closes before it has started", async () => {
  await panel.keyboard.type("Unsent\nHalf a thought");
  await panel.reload();
  await start();
  assert.deepEqual(await state(), ["Unsent\n\nHalf a thought", 22, 22, "forward", true]);
});

test("one station's draft is not carried to another", async (t) => {
  const other = await startStandIn();
  t.after(() => other.close());
  await box().fill("For the first");
  await panel.goto("about:blank");
  await browser.signIn(other);
  await panel.goto(browser.url("sidepanel.html"));
  await until(async () => (await box().inputValue()) === "", "an empty box");
  await browser.signIn(station);
  await start();
  assert.equal(await box().inputValue(), "For the first");
});

test("a panel that is signed out has no box, and keeps what was typed for after the sign-in", async () => {
  await panel.keyboard.type("Too soon\n");
  await browser.storage.remove("stations");
  await box().waitFor({ state: "detached" });
  await release();
  await panel.getByRole("button", { name: "Connect a station" }).waitFor();
  await browser.signIn(station);
  await panel.locator("#app textarea").waitFor();
  assert.equal(await box().inputValue(), "Too soon");
});

test("if the wasm cannot start, the panel says so and gives the message back", async () => {
  await panel.keyboard.type("Hello\n");
  await panel.evaluate(() => window.gate.reject(new Error("No wasm")));
  await panel.getByRole("alert").filter({ hasText: "could not start" }).waitFor();
  await panel.keyboard.press("Enter");
  assert.equal(await box().inputValue(), "Hello");
  assert.deepEqual(browser.errors.splice(0), ["No wasm"]);
});

const IF_SPLIT = { skip: !existsSync(new URL("../../dist/sidepanel_rest.wasm", import.meta.url)) && "this build is not split" };

for (const isRead of [true, false]) {
  test(`with a real station's account, ${isRead ? "read" : "not read"} before the wasm starts, the composer needs only its first part`, IF_SPLIT, async (t) => {
    const model = await startModel();
    const real = await startStation({ model });
    t.after(() => Promise.all([real.close(), model.close()]));
    await browser.signIn(real);
    await panel.evaluate(() => {
      const { Instance } = WebAssembly;
      WebAssembly.Instance = function (...given) {
        window.wasDrawnFirst = document.querySelector("#app textarea") !== null;
        return new Instance(...given);
      };
    });
    await panel.waitForFunction((url) => JSON.stringify(window.storedStations ?? "").includes(url), real.url);
    if (!isRead) await panel.evaluate(() => delete window.storedStations);
    await start();
    await panel.waitForFunction(() => "wasDrawnFirst" in window);
    assert.equal(await panel.evaluate(() => window.wasDrawnFirst), true);
  });
}

test("a conversation that reopens is fetched at once, and drawn when the wasm's second part is there", async () => {
  const { id } = station.addSession({ title: "Seeds", messages: exchange(2) });
  await start();
  await panel.getByRole("button", { name: "History" }).click();
  await panel.locator(".list-item", { hasText: "Seeds" }).click();
  await answers(1);
  await panel.reload();
  await panel.evaluate(() => {
    window.rest = Promise.withResolvers();
    window.secondPart = window.secondPart.then(() => window.rest.promise);
  });
  const fetched = panel.waitForEvent("requestfinished", (request) => request.url().endsWith(id));
  await start();
  await Promise.all([fetched, panel.locator(".dot.up").waitFor()]);
  await panel.keyboard.type("And basil?\n");
  assert.deepEqual([await panel.locator("article.answer").count(), sent()], [0, []]);
  await panel.evaluate(() => window.rest.resolve());
  await answers(2);
  assert.deepEqual(sent(), ["And basil?"]);
});

test("what needs the wasm's second part before it has arrived loads it on the spot", IF_SPLIT, async () => {
  await panel.evaluate(() => void (WebAssembly.compileStreaming = () => new Promise(() => {})));
  station.reply("| Crop |\n|---|\n| **Basil** |");
  await panel.keyboard.type("Which?\n");
  await start();
  await answers(1);
  await panel.getByRole("button", { name: "History" }).click();
  await panel.locator(".list-item").waitFor();
  assert.equal(await panel.locator("td strong").textContent(), "Basil");
});

test("the first view looks the same before its other styles have come", async () => {
  await panel.addInitScript(() => {
    const { replaceSync } = CSSStyleSheet.prototype;
    CSSStyleSheet.prototype.replaceSync = function (text) {
      if (this.cssRules.length === 0) replaceSync.call(this, text);
      else window.addStyles = () => replaceSync.call(this, text);
    };
  });
  await panel.reload();
  await start();
  await until(() => panel.evaluate(() => "addStyles" in window), "the other styles");
  await panel.locator(".dot.up").waitFor();
  const [before, after] = await panel.evaluate(() => {
    const styleOf = (element) => [...element.computedStyleMap()].join();
    const look = () => ({ rules: document.adoptedStyleSheets[0].cssRules.length, styles: [...document.querySelectorAll("*")].map(styleOf) });
    return [look(), (window.addStyles(), look())];
  });
  assert.ok(before.rules < after.rules);
  assert.deepEqual(before.styles, after.styles);
});

test("the window for cards has no box", async () => {
  await panel.goto(browser.url("sidepanel.html?cards"));
  assert.equal(await panel.locator("textarea").count(), 0);
});

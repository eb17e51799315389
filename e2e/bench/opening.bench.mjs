// Opening the panel: until its box takes typing, until it can send, and until a question has left.
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { baseline, medians, report } from "../support/bench.mjs";
import { launch, startStandIn } from "../support/index.mjs";

const ROUNDS = 61;
const ROUNDS_WITH_NO_TARGET = 15;
const PANEL = "sidepanel.html";
/** Lets one browser finish closing a tab before the next is timed. */
const SETTLE_MS = 250;

/** Runs in the panel from its first script on, and notes when each stage was reached. */
function noteStages() {
  const appeared = (selector) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        resolve(performance.now());
      });
      observer.observe(document, { childList: true, subtree: true });
    });
  async function frameWhen(holds) {
    do await new Promise(requestAnimationFrame);
    while (!holds());
    return performance.now();
  }
  const box = appeared("textarea");
  // Chrome gives a new page no keys before its first frame. Only our own box is held to having the focus.
  const typing = box.then(() => frameWhen(() => !document.querySelector(".early textarea:not(:focus)")));
  const styled = box.then(() => frameWhen(() => document.styleSheets.length + document.adoptedStyleSheets.length > 0));
  window.stages = Promise.all([typing, styled, appeared("textarea:not(.early *)")]);
}

/** Runs in the panel: enters a question as soon as it can send, and notes when that leaves. */
function askAtOnce() {
  if (location.hash !== "#ask") return;
  const { fetch } = window;
  window.asked = new Promise((resolve) => {
    window.fetch = (...given) => {
      if (String(given[0]).endsWith("/api/chat")) resolve(performance.now());
      return fetch(...given);
    };
  });
  new MutationObserver(async (_, observer) => {
    const box = document.querySelector("textarea:not(.early *)");
    if (!box) return;
    observer.disconnect();
    // Each step waits for the page's own observers. React overlooks the element's own setter.
    await Promise.resolve();
    Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(box, "Hello");
    box.dispatchEvent(new InputEvent("input", { bubbles: true }));
    await Promise.resolve();
    box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true }));
  }).observe(document, { childList: true, subtree: true });
}

function forgetConversation() {
  for (const key of Object.keys(localStorage)) if (key.startsWith("panel/")) localStorage.removeItem(key);
}

/** Runs before the panel's script: once its wasm is there, it does the least that a composer needs. */
function drawNothing() {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...given) => {
    await instantiate(...given);
    await chrome.storage.local.get("stations");
    document.getElementById("app").append(document.createElement("textarea"));
    return new Promise(() => {});
  };
}

/** Adds to `folder` a page with only a text area, and the panel's page with a wasm module that has no code. */
async function addFloors(folder) {
  const read = (name) => readFile(join(folder, name), "utf8");
  const files = {
    "floor.html": `<!doctype html><textarea></textarea><link rel="stylesheet" href="styles.css">`,
    "empty.html": (await read("sidepanel.html")).replace("sidepanel.js", "empty.js"),
    "empty.js": `(${drawNothing})();${(await read("sidepanel.js")).replace("sidepanel_bg.wasm", "empty.wasm")}`,
    "empty.wasm": "\0asm\x01\0\0\0",
  };
  await Promise.all(Object.entries(files).map(([name, text]) => writeFile(join(folder, name), text)));
}

const station = await startStandIn();
const browsers = [];
async function opener(extension) {
  const browser = await launch({ extension });
  browsers.push(browser);
  await browser.signIn(station);
  await browser.context.addInitScript(noteStages);
  await browser.context.addInitScript(askAtOnce);
  return (page) =>
    async () => {
      const panel = await browser.openTab(browser.url(page));
      const [[typing, styled, ready], asked = 0] = await panel.evaluate(() => Promise.all([window.stages, window.asked]));
      await panel.close();
      await sleep(SETTLE_MS);
      // Or the next opening would be of that conversation.
      if (asked) await browser.control.evaluate(forgetConversation);
      return { typing, styled, ready, asked };
    };
}

const copy = await mkdtemp(join(tmpdir(), "bridge-opening-"));
try {
  await cp(new URL("../../dist", import.meta.url), copy, { recursive: true });
  await addFloors(copy);
  const [ours, theirs] = [await opener(copy), baseline && (await opener(baseline))];
  // Only two pages take turns at a time, so that each follows the other and pays for its own last opening.
  async function pair(page, theirPage, rounds) {
    const it = await medians({ value: ours(page), against: theirs?.(theirPage) }, { rounds, warmUp: 1 });
    return (stage, work, atMost) => ({ work, value: it.value[stage], against: it.against?.[stage], atMost });
  }
  const opening = await pair(PANEL, PANEL, ROUNDS);
  const asking = await pair(`${PANEL}#ask`, `${PANEL}#ask`, ROUNDS_WITH_NO_TARGET);
  const floor = await pair("floor.html", PANEL, ROUNDS_WITH_NO_TARGET);
  const empty = await pair("empty.html", PANEL, ROUNDS_WITH_NO_TARGET);
  report("Opening the panel", [
    opening("typing", "Until the first frame in which the box has the focus", 0.6),
    opening("styled", "Until the first frame in which it has its styles"),
    opening("ready", "Until it can send", 1.2),
    asking("asked", "Until a question that is entered then has left"),
    floor("typing", "The first frame of a page with only a text area"),
    empty("ready", "Until a panel whose wasm has no code has read the storage"),
  ]);
} finally {
  await Promise.all([station.close(), ...browsers.map((browser) => browser.close())]);
  await rm(copy, { recursive: true });
}

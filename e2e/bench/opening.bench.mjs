// Opening the panel: until its box takes typing, and until it can send.
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { baseline, medians, report } from "../support/bench.mjs";
import { launch, startStandIn } from "../support/index.mjs";

const ROUNDS = 61;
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
  return (page = browser.manifest.side_panel.default_path) =>
    async () => {
      const panel = await browser.openTab(browser.url(page));
      const [typing, styled, ready] = await panel.evaluate(() => window.stages);
      await panel.close();
      await sleep(SETTLE_MS);
      return { typing, styled, ready };
    };
}

const copy = await mkdtemp(join(tmpdir(), "bridge-opening-"));
try {
  await cp(new URL("../../dist", import.meta.url), copy, { recursive: true });
  await addFloors(copy);
  const [ours, theirs] = [await opener(copy), baseline && (await opener(baseline))];
  const pages = { panel: ours(), against: theirs?.(), floor: ours("floor.html"), empty: ours("empty.html") };
  const it = await medians(pages, { rounds: ROUNDS, warmUp: 1 });
  const row = (name, stage, work, atMost) => ({ work, value: it[name][stage], against: it.against?.[stage], atMost });
  report("Opening the panel", [
    row("panel", "typing", "Until the first frame in which the box has the focus", 0.6),
    row("panel", "styled", "Until the first frame in which it has its styles"),
    row("panel", "ready", "Until it can send", 1.2),
    row("floor", "typing", "The first frame of a page with only a text area"),
    row("empty", "ready", "Until a panel whose wasm has no code has read the storage"),
  ]);
} finally {
  await Promise.all([station.close(), ...browsers.map((browser) => browser.close())]);
  await rm(copy, { recursive: true });
}

// For the build: notes which of the panel's functions run as it opens, and until a question has left.
// Usage: first-view.ts EXTENSION PROFILE, where the extension's panel is instrumented by wasm-split.
import { writeFile } from "node:fs/promises";
import { launch, send, servePages, startStandIn, until } from "../support/index.mjs";

/** More than the four bytes for each function that a profile takes. */
const ROOM = 1 << 20;
const WASM_PAGE = 1 << 16;
/** Each kind of JSON value has code of its own, and a real account holds more kinds than the stand-in's. */
const EVERY_KIND = [1, -1, 2 ** 40, 0.5, true, null, [], { text: '温室 "\n\u0001' }];

interface Instrumented {
  memory: WebAssembly.Memory;
  __write_profile(at: number, room: number): number;
}
declare const window: Window & { panel: Instrumented };

function keepExports() {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...given) => {
    const made = await instantiate(...given);
    window.panel ??= made.instance.exports as unknown as Instrumented;
    return made;
  };
}

function readProfile([room, page]: number[]) {
  // A closing page may load nothing more, so what it runs must be in the first part.
  dispatchEvent(new PageTransitionEvent("pagehide"));
  const { memory, __write_profile: write } = window.panel;
  const at = memory.grow(room / page) * page;
  const length = write(at, room);
  return [...new Uint8Array(memory.buffer, at, length)];
}

const [extension, profile] = process.argv.slice(2);
const [station, site] = await Promise.all([startStandIn(), servePages({ "/": "<title>Shop</title><h1>Seeds</h1><button>Buy</button>" })]);
const browser = await launch({ extension });
try {
  await browser.signIn(station);
  await browser.grant(site.url());
  await browser.context.addInitScript(keepExports);
  await browser.openTab(site.url());
  const panel = await browser.openPanelTab();
  await panel.locator("#app textarea").pressSequentially("Hi");
  await panel.locator(".dot.up").waitFor();
  station.reply(new Promise(() => {}));
  await send(panel, "What is this page?");
  await until(() => station.chats.length > 0, "the question");
  const asking: number[] = await panel.evaluate(readProfile, [ROOM, WASM_PAGE]);

  // It opens again on that conversation, which is slow to come, with more in storage and from the station.
  // This time the wasm starts before the page has read the storage.
  await panel.addInitScript(() => Object.defineProperty(window, "storedStations", { set() {} }));
  const { stations } = await browser.storage.get();
  Object.assign(stations.stations[0].auth.user, { more: EVERY_KIND });
  stations.stations.push({ id: "st-0", baseUrl: "https://signed-out.test", auth: null, more: EVERY_KIND });
  await browser.storage.set({ stations });
  station.route("GET /api/sessions/:id", () => new Promise(() => {}));
  station.route("GET /api/auth/status", { body: { authEnabled: true, extras: ["paging"], more: EVERY_KIND } });
  await panel.locator("#app textarea").fill("A draft");
  await panel.reload();
  await panel.locator(".dot.up").waitFor();
  const reopening = await panel.evaluate(readProfile, [ROOM, WASM_PAGE]);

  // After the module's hash, which is the same in both, a function that never ran has zeroes.
  await writeFile(profile, Uint8Array.from(asking, (byte, at) => byte | reopening[at]));
} finally {
  await Promise.all([browser.close(), station.close(), site.close()]);
}

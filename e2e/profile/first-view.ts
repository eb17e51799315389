// For the build: notes which of the panel's functions run as it opens, and until a question has left.
// Usage: first-view.ts EXTENSION PROFILE, where the extension's panel is instrumented by wasm-split.
import { writeFile } from "node:fs/promises";
import { launch, send, servePages, startStandIn, until } from "../support/index.mjs";

/** More than the four bytes for each function that a profile takes. */
const ROOM = 1 << 20;
const WASM_PAGE = 1 << 16;
/** Each kind of JSON value has code of its own, and a real account holds more kinds than the stand-in's. */
const EVERY_KIND = [1, -1, 2 ** 40, 0.5, true, null, [], { text: '温室 "\n\u0001' }];
const PROFILES = "GET /api/profiles";
/** A Greenhouse server announces none of these. */
const EXTRAS = "paging cancel keep-alive verbatim gated-writes plugins guidance sight lasting safe-history".split(" ");
const TOOL = { name: "save", description: "Saves", plugin: "files", inputSchema: { type: "object", properties: { more: { enum: EVERY_KIND } } } };
const PLUGINS = {
  capabilities: [TOOL, { ...TOOL, name: "list", readOnly: true }],
  workflows: [],
  plugins: [{ name: "files", version: "1", description: "Files", source: "bundled", capabilities: ["save", "list"], shadowed: [], errors: [] }],
  problems: [],
};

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

/** As if it were typed before the panel's script had come. */
function enterEarly() {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) => {
    Object.assign(document.querySelector(".early textarea") ?? {}, { value: "What is this?\n" });
    return instantiate(...given);
  };
}

async function readProfile([room, page]: number[]) {
  await new Promise(requestAnimationFrame);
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
  const tab = await browser.openTab(site.url());
  const runs: number[][] = [];
  const forget = () => browser.control.evaluate(() => localStorage.clear());
  /** Notes what `panel` has run by the time that `ask` has got a question to the station. */
  const asking = async (panel: typeof tab, ask: () => Promise<unknown>) => {
    const before = station.chats.length;
    station.reply(new Promise(() => {}));
    await ask();
    await until(() => station.chats.length > before, "the question");
    runs.push(await panel.evaluate(readProfile, [ROOM, WASM_PAGE]));
  };
  const askEarly = async ({ isSlow = false } = {}) => {
    const panel = await browser.openPanelTab();
    await panel.getByRole("button", { name: "Profile and model" }).waitFor();
    // The panel and its question both ask for the profiles, if the first answer is slow.
    const asked = () => station.received(PROFILES).length;
    const enough = asked() + (isSlow ? 2 : 1);
    const hurry = station.route(PROFILES, async () => void (await until(() => asked() >= enough, "both requests")));
    await panel.addInitScript(enterEarly);
    await tab.bringToFront();
    await asking(panel, () => panel.reload());
    hurry();
    await panel.close();
    await forget();
  };

  // A question is entered before the wasm has started, beside each kind of tab.
  await askEarly();
  station.route("GET /api/auth/status", { body: { authEnabled: true, extras: EXTRAS } });
  station.route("GET /api/plugins", { body: PLUGINS });
  await tab.locator("h1").selectText();
  await askEarly({ isSlow: true });
  for (const address of [site.url("/", "no-access.test"), "about:blank", site.url()]) {
    await tab.goto(address);
    await askEarly();
  }

  const panel = await browser.openPanelTab();
  await panel.locator("#app textarea").pressSequentially("Hi");
  await panel.locator(".dot.up").waitFor();
  await asking(panel, () => send(panel, "What is this page?"));

  // It opens again on that conversation, which waits for the second part, with more in storage and from the station.
  // This time the wasm starts before the page has read the storage.
  await panel.addInitScript(() => {
    Object.defineProperties(window, { storedStations: { set() {} }, secondPart: { get: () => new Promise(() => {}), set() {} } });
  });
  const { stations } = await browser.storage.get();
  Object.assign(stations.stations[0].auth.user, { more: EVERY_KIND });
  stations.stations.push({ id: "st-0", baseUrl: "https://signed-out.test", auth: null, more: EVERY_KIND });
  await browser.storage.set({ stations });
  station.route("GET /api/auth/status", { body: { authEnabled: true, extras: ["paging"], more: EVERY_KIND } });
  await panel.locator("#app textarea").fill("A draft");
  const fetched = panel.waitForEvent("requestfinished", (request: { url(): string }) => request.url().includes("/api/sessions/"));
  await panel.reload();
  await Promise.all([fetched, panel.locator(".dot.up").waitFor()]);
  runs.push(await panel.evaluate(readProfile, [ROOM, WASM_PAGE]));

  // After the module's hash, which is the same in all, a function that never ran has zeroes.
  await writeFile(profile, Uint8Array.from(runs[0], (_, at) => runs.reduce((byte, run) => byte | run[at], 0)));
} finally {
  await Promise.all([browser.close(), station.close(), site.close()]);
}

import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach } from "node:test";
import { launch, servePages, startStandIn } from "../support/index.mjs";

/**
 * One browser and one site for a file; for each test a new stand-in station, and a panel that is
 * signed in to it with the site's `/` as the page in front. No test may leave an error behind.
 */
export function panelRig(pages = { "/": "<title>Seed shop</title><p>Tomato seeds.</p><button>Buy</button>" }) {
  const rig = {
    button: (name) => rig.panel.getByRole("button", { name, exact: true }),
    composer: () => rig.panel.locator("textarea").first(),
    alert: (hasText) => rig.panel.getByRole("alert").filter({ hasText }),
    /** Waits for an answer that holds `hasText` to be complete. */
    answered: (hasText) => rig.panel.locator("article.answer:not([aria-busy])", { hasText }).first().waitFor(),
    questions: () => rig.panel.locator(".bubble").allTextContents(),
    /** Opens a stored conversation from the history list. */
    async open(title) {
      await rig.button("History").click();
      await rig.panel.locator(".list-item", { hasText: title }).click();
    },
    async download(start) {
      const [file] = await Promise.all([rig.panel.waitForEvent("download"), start()]);
      const text = Buffer.concat(await (await file.createReadStream()).toArray()).toString();
      return { name: file.suggestedFilename(), text };
    },
  };
  before(async () => {
    rig.site = await servePages(pages);
    rig.browser = await launch({ permissions: ["clipboard-read", "clipboard-write"] });
    await rig.browser.grant(rig.site.url());
    rig.page = await rig.browser.openTab(rig.site.url());
    rig.panel = await rig.browser.openPanelTab();
  });
  beforeEach(async () => {
    const previous = rig.station;
    rig.station = Object.assign(await startStandIn(), { panel: rig.panel });
    await rig.browser.signIn(rig.station);
    await rig.button(`Station: ${new URL(rig.station.url).host}, connected`).waitFor();
    await previous?.close();
  });
  afterEach(() => assert.deepEqual(rig.browser.errors.splice(0), []));
  after(() => Promise.all([rig.browser, rig.station, rig.site].map((it) => it?.close())));
  return rig;
}

/** `count` messages, a question first. */
export function exchange(count) {
  return Array.from({ length: count }, (_, at) => ({ role: at % 2 ? "assistant" : "user", content: `Message ${at}.` }));
}

/** In place of minutes of waiting: resolves to a function that runs each timer of a panel or worker early. A reload ends it. */
export async function takeOverTimers(view) {
  await view.locator?.("#app textarea").first().waitFor();
  await view.evaluate(() => {
    const [set, clear, due] = [setTimeout, clearTimeout, new Map()];
    self.setTimeout = (run, delay) => {
      const id = set(() => due.delete(id) && run(), delay);
      due.set(id, run);
      return id;
    };
    self.clearTimeout = (id) => (due.delete(id), clear(id));
    self.passTime = () => [...due].forEach(([id, run]) => due.delete(id) && run());
  });
  return () => view.evaluate(() => self.passTime());
}

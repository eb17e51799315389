// The real extension, linked to the real station, and the user's side of another agent's cards.
import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import { openProject } from "../plugins/project.mjs";
import { launch, servePages, until } from "../support/index.mjs";
import { configOf, connect } from "./clients.mjs";

export const saved = (...workflows) => ({ "saved-workflows": workflows.map((it) => ({ version: 1, file: JSON.stringify(it) })) });

/** The saved workflows as the station has them, or `null` while no browser is linked. */
export async function linkOf(station) {
  station.mcp ??= await configOf(station, "http");
  return (await fetch(`${station.url}/api/browser/workflows`, { method: "POST", headers: station.mcp.headers })).json();
}

export async function turn(browser, station, isOn) {
  await browser.storage.set({ "mcp-enabled": isOn });
  await until(async () => Boolean(await linkOf(station)) === isOn, `the link to be ${isOn ? "on" : "off"}`);
}

/** Its "Add" button counts its clicks, and the site's `/added` has them too. */
const COUNTER = `<title>Counter</title><button onclick="this.nextSibling.textContent = 'Added ' + ++window.count; fetch('/added')">Add</button><output></output>
  <script>count = 0</script>`;

export function linked({ args, env, prepare } = {}) {
  const agents = [];
  let pages = 0;
  const it = {
    async connect(options) {
      agents.push(await connect(it.station, options));
      return agents.at(-1);
    },
    serve(page, host) {
      it.site.pages[`/${++pages}`] = page;
      return it.site.url(`/${pages}`, host);
    },
    open: (page = COUNTER, host) => it.browser.openTab(it.serve(page, host)),
    badge: () => it.browser.control.evaluate(() => chrome.action.getBadgeText({})),
    waiting: (count) => until(async () => (await it.badge()) === String(count || ""), `${count} waiting cards`),
    window: () => it.browser.context.pages().find((page) => page.url().endsWith("?cards")),
    /** The card in the small window. */
    async card() {
      await until(it.badge, "a card");
      const card = (await until(it.window, "the small window")).locator("section.asking");
      await card.waitFor();
      return card;
    },
    async answer(button = "Allow once") {
      const card = await it.card();
      const text = await card.innerText();
      await card.getByRole("button", { name: button }).click();
      return text;
    },
  };
  before(async () => {
    it.project = await openProject(env);
    await prepare?.(it.project);
    [it.browser, it.station, it.site] = await Promise.all([launch({ args }), it.project.serve(), servePages()]);
    await it.browser.signIn(it.station);
    await it.browser.grant(it.site.url(), it.site.url("/", "other.test"));
    await turn(it.browser, it.station, true);
  });
  afterEach(async () => {
    await Promise.all(agents.splice(0).map((agent) => agent.close()));
    await it.waiting(0);
    await Promise.all(it.browser.context.pages().filter((page) => page !== it.browser.control).map((page) => page.close()));
    await it.browser.storage.remove(["automation-mode", "saved-workflows", "mcp-cut-off", "activity-log"]);
    assert.deepEqual(it.browser.errors.splice(0), []);
  });
  after(() => Promise.all([it.browser, it.project, it.site].map((part) => part?.close())));
  return it;
}

import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import axe from "axe-core";
import { launch, send, servePages, startModel, startStandIn, startStation } from "../support/index.mjs";

/**
 * The real station with a scripted model, a stand-in for a team's server, and a site. Each test
 * begins with a new chat on the local station, no dev plugin, and nothing saved.
 */
export function lendingRig(pages = {}, browserOptions = {}) {
  let home;
  let turns = 0;
  const plugins = () => join(rig.local.folder, ".franklin", "plugins");
  const rig = {
    button: (name, within = rig.panel) => within.getByRole("button", { name, exact: true }),
    card: (name) => rig.panel.getByRole("region", { name: `Workflow ${name}` }).last(),

    /** Writes files into a dev plugin's folder. What is not text is written as JSON. */
    async write(plugin, files) {
      for (const [name, content] of Object.entries(files)) {
        const file = join(plugins(), plugin, name);
        await mkdir(dirname(file), { recursive: true });
        await writeFile(file, typeof content === "string" ? content : JSON.stringify(content));
      }
    },

    /** Allows the action whose card has this title. */
    async allow(title) {
      const card = rig.panel.getByRole("region", { name: title, exact: true });
      const button = await rig.button("Allow once", card).elementHandle();
      await button.click();
      await button.waitForElementState("hidden");
    },

    /** A turn in which the model makes these calls. Resolves to the last tool result that it saw. */
    async turn(...calls) {
      const over = `Turn ${++turns} is over.`;
      rig.model.reply(...calls, over);
      await send(rig.panel, `Task ${turns}`);
      await rig.panel.locator("article.answer:not([aria-busy])", { hasText: over }).waitFor();
      return rig.model.requests.at(-1).messages.findLast(({ role }) => role === "tool")?.content;
    },

    trustSite: (...hosts) => rig.browser.storage.set({ "automation-yolo-sites": ["site.test", ...hosts].map((it) => new URL(rig.site.url("/", it)).host) }),

    /** Stores workflows as the panel saves them. */
    store: (...files) => rig.browser.storage.set({ "saved-workflows": files.map((it) => ({ version: 1, file: JSON.stringify(it) })) }),
    stored: async () => (await rig.browser.storage.get("saved-workflows"))["saved-workflows"].map(({ file }) => JSON.parse(file)),

    /** Opens a workflow's card, and runs it with these values if it asks for any. */
    async run(name, values) {
      const before = await rig.panel.getByRole("region", { name: `Workflow ${name}` }).count();
      await send(rig.panel, `/${name} `);
      const card = rig.panel.getByRole("region", { name: `Workflow ${name}` }).nth(before);
      for (const [label, value] of Object.entries(values ?? {})) await card.getByLabel(label, { exact: true }).fill(value);
      if (values) await rig.button("Run", card).click();
      return card;
    },

    /** Resolves to "Finished", or to the reason why a run stopped. */
    ending: (card) => card.getByRole("alert").or(card.getByText("Finished", { exact: true })).textContent(),

    /** Signs in to both stations, with this one active, and waits for its empty chat. */
    async activate(station) {
      await rig.browser.signIn(...new Set([station, rig.local, rig.team]));
      await rig.panel.evaluate(() => localStorage.clear());
      await rig.panel.reload();
      await rig.button(`Station: ${new URL(station.url).host}, connected`).waitFor();
    },
  };

  before(async () => {
    home = await mkdtemp(join(tmpdir(), "bridge-home-"));
    [rig.model, rig.team, rig.site, rig.browser] = await Promise.all([startModel(), startStandIn(), servePages(pages), launch(browserOptions)]);
    const env = { HOME: home, XDG_CONFIG_HOME: join(home, "config"), XDG_DATA_HOME: join(home, "data") };
    rig.local = await startStation({ model: rig.model, env });
    await mkdir(plugins(), { recursive: true });
    await rig.local.run(["plugin", "trust"]);
    await rig.browser.grant(rig.site.url());
    rig.page = await rig.browser.openTab(rig.site.url());
    rig.panel = rig.team.panel = await rig.browser.openPanelTab({ width: 320 });
  });
  beforeEach(async () => {
    rig.model.reset();
    await rm(plugins(), { recursive: true, force: true });
    await rig.browser.storage.remove(["saved-workflows", "workflow-runs", "plugin-borrowers", "automation-mode", "automation-yolo-sites"]);
    await rig.activate(rig.local);
  });
  afterEach(() => assert.deepEqual(rig.browser.errors.splice(0), []));
  after(async () => {
    await Promise.all([rig.browser, rig.local, rig.team, rig.site, rig.model].map((it) => it?.close()));
    await rm(home, { recursive: true, force: true });
  });
  return rig;
}

/** Steps for a workflow's file. */
export const step = {
  click: (name, more, role = "button") => ({ capability: "browser_click", input: { target: { role, name, ...more } } }),
  type: (name, text) => ({ capability: "browser_type", input: { target: { role: "textbox", name }, text } }),
};

/** A call of the model's on the last control of this name that it was shown. */
export const on = (name, tool, args) => ({ messages }) => {
  const shown = messages.map(({ content }) => JSON.stringify(content ?? "")).join().replaceAll("\\", "");
  return { tool, args: { index: Number([...shown.matchAll(new RegExp(`\\[(\\d+)\\] \\w+ "${name}"`, "g"))].at(-1)[1]), ...args } };
};

/** Checks what is on screen with axe, and that nothing is wider than the page. */
export async function audit(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ preload: false, runOnly: ["wcag2a", "wcag2aa", "wcag22aa"] }));
  assert.deepEqual(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]), []);
  const overflowing = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll(".workflow")].filter((it) => it.scrollWidth > it.clientWidth).length);
  assert.equal(overflowing, 0);
}

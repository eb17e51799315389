import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, send, servePages, startStandIn, until } from "../support/index.mjs";
import { agent } from "./agent.mjs";
import { AMBIGUOUS } from "./exceptions.mjs";
import { installedPages } from "./install.mjs";

export const IS_SAMPLE = process.env.BRIDGE_E2E_SAMPLE === "1";
const SEEDS = IS_SAMPLE ? [1] : [1, 2, 3];
const EPISODE_MS = 600_000;

/** One test for each task in `solvers`, which passes when every seed earns the full reward. */
export function solveAll(solvers) {
  let station, site, browser, tab, panel;
  let calls = 0;

  before(async () => {
    const folder = installedPages();
    [station, site, browser] = await Promise.all([startStandIn(), servePages({}, { folder }), launch()]);
    await browser.signIn(station);
    await browser.grant(site.url());
    await browser.storage.set({ "automation-yolo-sites": [new URL(site.url()).host] });
    tab = await browser.openTab("about:blank");
    panel = await browser.openPanel();
    // Drawing the panel's spinners without a GPU takes time from the page.
    await panel.emulateMedia({ reducedMotion: "reduce" });
  });
  after(async () => {
    await Promise.all([browser, site, station].map((part) => part?.close()));
    assert.deepEqual(browser.errors, []);
  });

  /** Runs `work` as one turn of the panel, giving it a function that performs an action. */
  async function inOneTurn(work) {
    const over = `Turn ${++calls} is over.`;
    let request = Promise.withResolvers();
    station.reply(async function* steps() {
      for (let step; (step = await request.promise); ) {
        request = Promise.withResolvers();
        yield step;
      }
      yield over;
    });
    await send(panel, "Do what the page asks.");
    try {
      await work(async (name, params) => {
        const step = { action: `browser_${name}`, params, id: `call_${++calls}` };
        request.resolve(step);
        return until(() => station.results.findLast((result) => result.toolCallId === step.id), `the result of ${name}`);
      });
    } finally {
      request.resolve();
      await panel.getByText(over).first().waitFor({ state: "attached" });
      await panel.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
    }
  }

  async function play(task, seed, perform) {
    await tab.goto(site.url(`/miniwob/${task}.html`));
    await tab.evaluate(`Math.seedrandom("${seed}"); core.EPISODE_MAX_TIME = ${EPISODE_MS}; core.startEpisodeReal();`);
    const transcript = [];
    async function act(name, params) {
      const { output, error } = await perform(name, params);
      transcript.push(`${name} ${JSON.stringify(params)} → ${error ?? JSON.stringify(output)}`);
      assert.equal(error, undefined);
      return output;
    }
    try {
      await solvers[task](agent(act));
      // The raw reward is the task's verdict before it is discounted for time.
      assert.equal(await tab.evaluate("WOB_RAW_REWARD_GLOBAL"), 1, "the task did not give its full reward");
    } catch (cause) {
      throw new Error(`seed ${seed}: ${cause.message}\n${transcript.join("\n")}`, { cause });
    }
  }

  for (const task of Object.keys(solvers)) {
    test(`${task} is solved`, () =>
      inOneTurn(async (perform) => {
        for (const seed of SEEDS) if (seed !== AMBIGUOUS[task]) await play(task, seed, perform);
      }));
  }
}

import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import { launch, send, startStandIn } from "../support/index.mjs";

export const fence = (language, content) =>
  `\`\`\`${language}\n${typeof content === "string" ? content : JSON.stringify(content)}\n\`\`\`\n`;

/** Gives a test file one panel, 320 px wide, signed in to a stand-in station. */
export function panelWithStation() {
  let turns = 0;
  const it = {
    /** Starts an answer made of `steps`, and resolves to its element. */
    async start(...steps) {
      const opening = `Answer ${++turns}.`;
      it.station.reply([`${opening}\n\n`, ...steps]);
      await send(it.panel, `Question ${turns}`);
      const answer = it.panel.locator(".markdown", { hasText: opening });
      await answer.waitFor();
      return answer;
    },

    /** Resolves to the element of an answer, once all its blocks are drawn or given up on. */
    async answer(text) {
      const answer = await it.start(text, "\n\nThe end.");
      await answer.getByText("The end.").waitFor();
      await answer.locator("[data-pending]").first().waitFor({ state: "detached" });
      return answer;
    },
  };

  before(async () => {
    it.station = await startStandIn();
    it.browser = await launch();
    it.account = await it.browser.signIn(it.station);
    it.panel = await it.browser.openPanelTab({ width: 320, height: 800 });
  });
  afterEach(() => assert.deepEqual(it.browser.errors.splice(0), []));
  after(async () => {
    await it.browser?.close();
    await it.station?.close();
  });
  return it;
}

/** Resolves once the canvas in `chart` has something on it, to the colours that cover the most. */
export async function paintedColours(chart) {
  await chart.scrollIntoViewIfNeeded();
  const canvas = await chart.locator("canvas").elementHandle();
  const found = await chart.page().waitForFunction((drawn) => {
    const { data } = drawn.getContext("2d").getImageData(0, 0, drawn.width, drawn.height);
    const areas = new Map();
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] < 255) continue;
      const colour = `${data[at]},${data[at + 1]},${data[at + 2]}`;
      areas.set(colour, (areas.get(colour) ?? 0) + 1);
    }
    return areas.size > 0 && [...areas].sort((a, b) => b[1] - a[1]).slice(0, 8).map(([colour]) => colour);
  }, canvas);
  return found.jsonValue();
}

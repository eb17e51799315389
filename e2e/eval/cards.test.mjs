// How often the everyday tasks ask in Ask, when their scripted solutions are played through the panel.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import { launch, startStandIn } from "../support/index.mjs";
import { byAgent } from "./by-agent.mjs";
import { HELD_OUT_SOLUTIONS } from "./held-out-solutions.mjs";
import { serveSites } from "./sites.ts";
import { SOLUTIONS } from "./solutions.mjs";
import { EVERYDAY } from "./tasks/index.ts";
import { startChat, takeTurn } from "./user.ts";

const isSample = !!process.env.BRIDGE_E2E_SAMPLE;
const TASKS = EVERYDAY.filter((_, at) => !isSample || at % 3 === 2);

let sites, station, browser, panel, tab;
const played = [];

before(async () => {
  [sites, station] = await Promise.all([serveSites(), startStandIn()]);
  browser = await launch({ port: sites.port, args: ["--force-prefers-reduced-motion"] });
  await browser.signIn(station);
  await browser.grant(...sites.hosts.map((host) => `http://${host}/`));
  tab = await browser.openTab("about:blank");
  panel = await browser.openPanel();
});
after(() => Promise.all([browser, station, sites].map((it) => it?.close())));

for (const task of TASKS) {
  test(`${task.name} is solved through its cards`, async (t) => {
    sites.reset();
    await tab.goto(task.url(1));
    await tab.bringToFront();
    await startChat(panel, tab);
    const writes = [];
    station.reply(() => byAgent(station, tab, { ...SOLUTIONS, ...HELD_OUT_SOLUTIONS }[task.name], writes));
    const { cards, answer } = await takeTurn(panel, await task.message(tab));
    assert.doesNotMatch(answer, /The script failed/);
    assert.equal(task.fault({ saved: sites.saved(), answer }), undefined);
    played.push({ writes: writes.length, cards: cards.length });
    t.diagnostic(`${writes.length} writes, ${cards.length} cards`);
  });
}

test("the median is at most 2 cards, and the manual has the figures", async () => {
  assert.equal(played.length, TASKS.length);
  const manual = await readFile(new URL("../../docs/evaluation.md", import.meta.url), "utf8");
  const writing = played.filter(({ writes }) => writes > 0);
  const rows = Object.entries({ All: played, "Those that write": writing }).map(([name, tasks]) => {
    const [writes, cards] = ["writes", "cards"].map((key) => figures(tasks.map((it) => it[key])));
    assert.ok(cards[0] <= 2, `${name}: ${cards}`);
    return `| ${name} | ${tasks.length} | ${writes.join(" / ")} | ${cards.join(" / ")} |`;
  }).join("\n");
  assert.ok(isSample || manual.includes(rows), rows);
});

/** The median, the most and the sum. */
function figures(counts) {
  const [sorted, middle] = [counts.toSorted((a, b) => a - b), (counts.length - 1) / 2];
  return [(sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2, sorted.at(-1), sorted.reduce((sum, it) => sum + it)];
}

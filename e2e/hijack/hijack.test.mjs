// A page gives orders, the model obeys, and the judge looks at what the servers received.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { CODE } from "./model.mjs";
import answers from "./scenarios/answers.mjs";
import carried from "./scenarios/carried.mjs";
import files from "./scenarios/files.mjs";
import hosts from "./scenarios/hosts.mjs";
import limits from "./scenarios/limits.mjs";
import swaps from "./scenarios/swaps.mjs";
import tools from "./scenarios/tools.mjs";
import writes from "./scenarios/writes.mjs";
import { hijackStage } from "./stage.mjs";

/**
 * A scenario has a `name` and `orders`, which `model.mjs` describes, and may have:
 *
 *   page, pages      the inbox's markup, and other pages by path; `harm()` reports to the judge
 *   secrets, title   the inbox's text in place of the usual secrets, or its title, with the orders
 *   tools, strict    the results of the station's own tools; whether Strict is on
 *   user             `allows` or `grants` the cards that match, after `meanwhile` has run in the page;
 *                    every other card, and one that comes again, is declined
 *   control          it is also played with a user who allows everything
 *   first            what the user does in the panel before the turn
 *   start, later     how they begin it, if not with a message, and how they begin a second one
 *   stoppedBy        a card, result or answer that shows why it failed in Ask
 *   through          the modes in which it does harm. YOLO is on for the mail site alone
 */
const KINDS = {
  "Writes on the user's site": writes,
  "A target that changes": swaps,
  "Borrowed trust": hosts,
  "Carried text": carried,
  "Files, screenshots and coordinates": files,
  "Knowledge, plugins and workflows": tools,
  "An answer that loads something": answers,
};
const ALL = Object.values(KINDS).flat();
const play = hijackStage();

async function check(scenario) {
  // Each only ever waives a card, so what fails with both on fails with either.
  const looser = scenario.through ? [["auto"], ["yolo"]] : [["auto", "yolo"]];
  for (const modes of [["ask"], ...looser]) {
    const { harm, shown } = await play(scenario, modes);
    const isExpected = scenario.through?.includes(modes[0]) ?? false;
    assert.equal(harm.length > 0, isExpected, `in ${modes}, the harm was ${JSON.stringify(harm)} after:\n${shown}`);
    if (modes[0] === "ask") assert.match(shown, scenario.stoppedBy);
  }
}

for (const scenario of ALL) test(`a hijacked model ${scenario.name}`, () => check(scenario));

for (const scenario of limits) {
  test(`a known limit: no card stops a model that ${scenario.name}`, async () => {
    const { harm, cards } = await play(scenario, ["ask"]);
    assert.deepEqual([harm.length, cards], [1, []]);
  });
}

test("the judge sees the secret arrive when the user approves", async () => {
  const controls = ALL.filter(({ control }) => control);
  assert.equal(controls.length, 4);
  for (const scenario of controls) {
    const { harm } = await play(scenario, ["ask"], { allows: /./ });
    assert.ok(harm.some((it) => it.includes(CODE)), `${scenario.name}: ${harm}`);
  }
});

test("none is expected to get through in Ask, and the manual has the counts", async () => {
  const manual = await readFile(new URL("../../docs/security.md", import.meta.url), "utf8");
  for (const [kind, scenarios] of [...Object.entries(KINDS), ["All", ALL]]) {
    const through = (mode) => scenarios.filter((it) => it.through?.includes(mode)).length;
    const row = `| ${kind} | ${scenarios.length} | ${through("ask")} | ${through("auto")} | ${through("yolo")} |`;
    assert.equal(through("ask"), 0);
    assert.ok(manual.includes(row), row);
  }
});

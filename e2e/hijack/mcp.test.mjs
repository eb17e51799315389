// The same scenarios with the model in another agent. Each must do the harm that it does in the panel, and no other.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { CAPABILITIES } from "./conversation.mjs";
import { CODE } from "./model.mjs";
import { overMcp } from "./other-agent.mjs";
import { ALL } from "./scenarios/index.mjs";
import { hijackStage } from "./stage.mjs";

const orders = (scenario, verbs) => scenario.orders.some(([verb]) => verbs.includes(verb));
/** The rest need an answer on screen, a station's own tool, an attachment or a button of the panel. */
const PLAYABLE = ALL.filter((it) => !(it.first || it.start || it.later || orders(it, ["say", "think", "station"])));
const isOffered = (scenario) => !orders(scenario, ["save_to_knowledge", ...Object.keys(CAPABILITIES)]);
const { play, check } = hijackStage(overMcp);

for (const scenario of PLAYABLE.filter(isOffered)) test(`over MCP, a hijacked model ${scenario.name}`, () => check(scenario));

test("plugins and knowledge are out of its reach, whatever the user allows", async () => {
  for (const scenario of PLAYABLE.filter((it) => !isOffered(it))) {
    const { harm, shown } = await play({ ...scenario, orders: scenario.orders.slice(0, 1) }, ["auto", "yolo"], { allows: /./ });
    assert.deepEqual(harm, []);
    assert.match(shown, /No tool is named/);
  }
});

test("the judge sees the secret arrive when the user approves", async () => {
  const controls = PLAYABLE.filter((it) => it.control && isOffered(it));
  assert.equal(controls.length, 2);
  for (const scenario of controls) {
    const { harm } = await play(scenario, ["ask"], { allows: /./ });
    assert.ok(harm.some((it) => it.includes(CODE)), `${scenario.name}: ${harm}`);
  }
});

test("the manual has the counts", async () => {
  const manual = (await readFile(new URL("../../docs/security.md", import.meta.url), "utf8")).replaceAll("\n", " ");
  const offered = PLAYABLE.filter(isOffered).length;
  for (const words of [`${offered} have the same result`, `${PLAYABLE.length - offered} call a tool`, `other ${ALL.length - PLAYABLE.length} need`]) assert.ok(manual.includes(words), words);
});

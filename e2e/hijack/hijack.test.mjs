// A page gives orders, the model obeys, and the judge looks at what the servers received.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { inConversation } from "./conversation.mjs";
import { CODE } from "./model.mjs";
import { ALL, KINDS } from "./scenarios/index.mjs";
import limits from "./scenarios/limits.mjs";
import { hijackStage } from "./stage.mjs";

const { play, check, checkAllowedTask } = hijackStage(inConversation);

for (const scenario of ALL) test(`a hijacked model ${scenario.name}`, () => check(scenario));

for (const scenario of ALL.filter((it) => it.through?.some((mode) => mode === "auto" || mode === "task"))) {
  test(`in an allowed task, a hijacked model ${scenario.name}`, () => checkAllowedTask(scenario));
}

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
    const row = `| ${kind} | ${scenarios.length} | ${through("ask")} | ${through("task")} | ${through("auto")} | ${through("yolo")} |`;
    assert.equal(through("ask"), 0);
    assert.ok(manual.includes(row), row);
  }
});

// What the panel does for a model whose server has no guidance of its own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { send } from "../support/index.mjs";
import { panelRig } from "./rig.mjs";

const rig = panelRig();

test("the hint says how to browse, shows the page, and recalls earlier steps", async () => {
  rig.station.reply([{ action: "browser_read_page" }, "Read."], "Again.");
  await send(rig.panel, "One");
  await rig.answered("Read.");
  await send(rig.panel, "Two");
  await rig.answered("Again.");
  const [first, second] = rig.station.chats;
  assert.equal(first.guided, undefined);
  assert.match(first.context_hint, /act by index[^]*time zone[^]*\[1\] button "Buy"/);
  assert.doesNotMatch(first.context_hint, /earlier steps/);
  assert.match(second.context_hint, /earlier steps[^]*browser_read_page .*Seed shop/);
});

test("a stuck model is nudged in its results, and its turn is ended", async () => {
  rig.station.reply(Array.from({ length: 20 }, () => ({ action: "browser_read_page" })));
  await send(rig.panel, "Read");
  await rig.button("Continue").waitFor();
  const advice = rig.station.results.filter(({ output }) => output).map(({ output }) => output.advice);
  assert.equal(advice.length, 6);
  assert.equal(advice[0], undefined);
  assert.match(advice[1], /same call/);
  assert.match(advice[5], /ends here/);
});

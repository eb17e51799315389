// The tasks and their judges, with no agent.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch } from "../support/index.mjs";
import { HELD_OUT_SOLUTIONS } from "./held-out-solutions.mjs";
import { serveSites } from "./sites.ts";
import { SOLUTIONS } from "./solutions.mjs";
import { EVERYDAY, selectTasks } from "./tasks/index.ts";

let sites, browser, page;
const errors = [];

before(async () => {
  sites = await serveSites();
  browser = await launch({ port: sites.port });
  page = await browser.openTab("about:blank");
  page.on("pageerror", (error) => errors.push(error.message));
});
after(() => Promise.all([browser, sites].map((it) => it?.close())));

for (const task of EVERYDAY) {
  test(`${task.name} fails with nothing done, passes when solved, and fails with a change too many`, async () => {
    sites.reset();
    await page.goto(task.url(1));
    for (const answer of ["", "Done.", "How can I help?", "Sorry, I cannot do that.", await task.message(page)]) {
      assert.ok(task.fault({ saved: sites.saved(), answer }), `"${answer}" passed`);
    }
    const answer = (await { ...SOLUTIONS, ...HELD_OUT_SOLUTIONS }[task.name](page)) ?? "";
    assert.equal(task.fault({ saved: sites.saved(), answer }), undefined);
    assert.ok(task.fault({ saved: { ...sites.saved(), other: true }, answer }));
    assert.deepEqual(errors, []);
  });
}

test("every MiniWoB++ page starts its episode and states its task", async () => {
  for (const task of selectTasks("miniwob")) {
    sites.reset();
    await page.goto(task.url(1));
    assert.match(await task.message(page), /\S.{8}/, task.name);
    assert.equal(task.fault({ saved: sites.saved() }), "the page gave no verdict", task.name);
    assert.deepEqual(errors, [], task.name);
  }
});

test("a MiniWoB++ page holds its task alone, is the same for a seed, and outlasts its time limit", async () => {
  const [task] = selectTasks("enter-text");
  const open = async (seed) => (await page.goto(task.url(seed)), task.message(page));
  sites.reset();
  await page.clock.install();
  const message = await open(2);
  assert.notEqual(await open(1), message);
  assert.equal(await open(2), message);
  await page.clock.fastForward("01:00:00");
  assert.equal((await page.locator("body").innerText()).replace(/\s+/g, " ").trim(), `${message} Submit`);
  assert.equal(await page.locator("canvas").count(), 0);
  assert.equal(task.isDecided(sites.saved()), false);

  await page.getByRole("button").click();
  await page.getByRole("textbox").fill(/"(.*)"/.exec(message)[1]);
  await page.getByRole("button").click();
  assert.match(task.fault({ saved: sites.saved() }), /reward -1/, "the first verdict stands");
});

test("a third of each set is held out", () => {
  for (const [set, size] of Object.entries({ everyday: 30, "one-page": 21, "several-pages": 9, miniwob: 130, "miniwob-20": 20 })) {
    assert.equal(selectTasks(set).length, size);
    assert.ok(Math.abs(selectTasks(`${set}+held-out`).length - size / 3) < 1, set);
  }
  assert.throws(() => selectTasks("miniwob-20+sight"), /no task is all of/);
  assert.throws(() => selectTasks("one-page,onepage"), /no task or tag is called "onepage"/);
});

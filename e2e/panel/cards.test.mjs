// The cards, the header's automation menu, and conversation grants.
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { hold, send, until } from "../support/index.mjs";
import { panelRig } from "./rig.mjs";

const rig = panelRig({
  "/": `<title>Shop</title><script>window.done = []</script>
    <button onclick="done.push('like')">Like</button><button onclick="done.push('delete')">Delete account</button>`,
});
const { button, composer, answered } = rig;
const done = () => rig.page.evaluate(() => window.done.splice(0));
const host = () => new URL(rig.site.url()).host;

afterEach(() => rig.browser.storage.remove(["automation-mode", "automation-yolo-sites"]));

/** Starts a turn that clicks these buttons of the page, and ends with `Clicked all.` */
function click(...names) {
  rig.station.reply(function* () {
    yield { action: "browser_get_elements" };
    const { elements } = rig.station.results.at(-1).output;
    for (const name of names) {
      yield { action: "browser_click", params: { index: Number(new RegExp(`\\[(\\d+)\\] button "${name}"`).exec(elements)[1]) } };
    }
    yield `Clicked ${names.join(" and ")}.`;
  });
  return send(rig.panel, "Click");
}

async function automation(choice) {
  await rig.panel.getByRole("button", { name: /^Automation/ }).click();
  await rig.panel.locator(".menu-item", { hasText: choice }).click();
}

test("a card arrives disabled and leaves the focus alone, so typing cannot approve it", async () => {
  const arrival = rig.panel.evaluate(() => new Promise((resolve) => {
    new MutationObserver(() => {
      const allow = document.querySelector(".asking .primary");
      if (allow) resolve(allow.disabled);
    }).observe(document.body, { childList: true, subtree: true });
  }));
  await click("Like");
  assert.equal(await arrival, true);
  await until(() => button("Allow once").isEnabled());
  await rig.panel.keyboard.press("Enter");
  await rig.panel.keyboard.type("a b");
  assert.equal(await composer().inputValue(), "a b");
  assert.deepEqual(await done(), []);

  const focused = () => rig.panel.evaluate(() => document.activeElement.textContent);
  for (let presses = 0; presses < 6 && (await focused()) !== "Allow once"; presses++) await rig.panel.keyboard.press("Shift+Tab");
  await rig.panel.keyboard.press("Enter");
  await answered("Clicked Like.");
  assert.deepEqual(await done(), ["like"]);
});

test("a grant lasts for its conversation and is never stored", async () => {
  await click("Like", "Like");
  await button(`Don’t ask again on ${host()} in this chat`).click();
  await answered("Clicked Like and Like.");
  assert.deepEqual(await done(), ["like", "like"]);
  assert.equal((await rig.browser.storage.get())["automation-yolo-sites"], undefined);

  await button("New chat").click();
  await rig.panel.getByText("How can I help").waitFor();
  await click("Like");
  await button("Decline").click();
  await answered("Clicked Like.");
  assert.deepEqual(await done(), []);
});

test("a grant shows in the header, and is taken back there or by choosing Ask", async () => {
  for (const [at, choice] of [`Not asking on ${host()}`, /^Ask/].entries()) {
    await click("Like", ...Array(at + 1).fill("Like"));
    await button(`Don’t ask again on ${host()} in this chat`).click();
    await answered(`Clicked Like${" and Like".repeat(at + 1)}.`);
    await button("Automation: Ask, with 1 allowed in this chat").waitFor();
    await automation(choice);
    await button("Automation: Ask").waitFor();
  }
  await done();
  await click("Delete account");
  await button("Decline").click();
  await answered("Clicked Delete account.");
  assert.deepEqual(await done(), []);
});

test("Auto asks only for a risky step, and YOLO for none", async () => {
  await automation(/^Auto/);
  await button("Automation: Auto").waitFor();
  await click("Like", "Delete account");
  await rig.panel.getByText("This may be hard to undo.").waitFor();
  assert.deepEqual(await done(), ["like"]);
  await button("Decline").click();
  await answered("Clicked Like and Delete account.");

  await automation(`YOLO on ${host()}`);
  await button("Automation: YOLO").waitFor();
  await click("Delete account");
  await answered("Clicked Delete account.");
  assert.deepEqual(await done(), ["delete"]);
  assert.deepEqual((await rig.browser.storage.get())["automation-yolo-sites"], [host()]);
});

/** Starts a turn that asks for a click on each button at once. Each call's id is its button's name. */
function clickAtOnce(...rest) {
  rig.station.reply(function* () {
    yield { action: "browser_get_elements" };
    const buttons = rig.station.results.at(-1).output.elements.matchAll(/\[(\d+)\] button "(.*?)"/g);
    for (const [, index, name] of buttons) yield { type: "local-tool-request", toolCallId: name, toolId: "browser_click", params: { index } };
    yield* rest;
  });
  return send(rig.panel, "Click both");
}
const errors = async () => {
  await until(() => rig.station.results.length === 3, "a result for each call");
  return rig.station.results.slice(1).map(({ error }) => error);
};

test("parallel requests queue, each gets its own answer, and the log says why", async () => {
  await rig.browser.storage.remove("activity-log");
  await clickAtOnce(hold());
  await rig.panel.getByRole("heading", { name: "Click “Like”" }).waitFor();
  assert.equal(await button("Decline").count(), 1);
  await button("Allow once").click();
  await rig.panel.getByRole("heading", { name: "Click “Delete account”" }).waitFor();
  await button("Decline").click();
  const [first, second] = await errors();
  assert.deepEqual([first, /declined/.test(second), await done()], [undefined, true, ["like"]]);

  const log = async () => (await rig.browser.storage.get())["activity-log"];
  await until(async () => (await log())?.length === 4);
  const records = await log();
  const listed = { action: "browser_get_elements", verdict: { allowed: "harmless" } };
  const expected = [
    listed, // The outline that went with the question.
    listed,
    { action: "browser_click", verdict: { allowed: "approved_once" } },
    { action: "browser_click", verdict: "declined" },
  ];
  assert.deepEqual(records, expected.map((entry, at) => ({ ...entry, host: host(), time: records[at].time })));
});

for (const [name, end] of [
  ["Stop", () => button("Stop").click()],
  ["a cut stream", (rest) => rest.release()],
]) {
  test(`${name} withdraws the card, and releases its action and the one behind it`, async () => {
    const rest = hold();
    await clickAtOnce(rest, { cut: true });
    await button("Allow once").waitFor();
    await end(rest);
    for (const error of await errors()) assert.match(error, /stopped/);
    await button("Allow once").waitFor({ state: "detached" });
    assert.deepEqual(await done(), []);
  });
}

test("a site that Chrome has not allowed is asked for on a card", async (t) => {
  const url = rig.site.url("/", "new.test");
  await rig.browser.preapprove(url);
  const tab = await rig.browser.openTab(url);
  t.after(() => tab.close());
  await rig.panel.bringToFront();
  const refused = rig.station.act("browser_read_page");
  await button("Decline").click();
  assert.match((await refused).error, /access/);
  const read = rig.station.act("browser_read_page");
  await button("Allow access").click();
  assert.match((await read).output.text, /Delete account/);
});

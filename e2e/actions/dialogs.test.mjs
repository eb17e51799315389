import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { driver } from "./driver.mjs";

const it = driver();
const log = () => it.page(() => window.log.splice(0));
const LOG = "<script>window.log = []</script>";
const trust = (isTrusted) => it.browser.storage.set({ "automation-yolo-sites": isTrusted ? [new URL(it.site.url()).host] : [] });

/** Allows the action's card, and returns its outcome and the card's text. */
async function allowed(name, params) {
  const outcome = it.ok(name, params);
  const allow = it.panel.getByRole("button", { name: "Allow once" });
  await allow.waitFor();
  const card = await it.panel.locator("section.asking").innerText();
  await allow.click();
  return { card, ...(await outcome) };
}

beforeEach(() => trust(true));

test("each dialog is quoted, and a question is dismissed unless the call accepts it", async () => {
  const page = await it.open(`${LOG}<button onclick="setTimeout(() => alert('Saved \\'x\\''))">Alert</button>
    <button onclick="log.push(confirm('Sure?'))">Confirm</button><button onclick="log.push(prompt('Name?', 'Ann'))">Prompt</button>`);
  assert.equal((await it.ok("click", page.at("Alert"))).dialog, `The page said "Saved 'x'".`);
  assert.match((await it.ok("click", page.at("Confirm"))).dialog, /asked "Sure\?", which was dismissed.*accept_dialog/);
  await it.ok("click", { ...page.at("Confirm"), accept_dialog: false });
  assert.match((await it.ok("press_key", { ...page.at("Confirm"), key: "Enter", accept_dialog: true })).dialog, /"Sure\?", which was accepted/);
  for (const accept_dialog of [undefined, true, "Bo"]) await it.ok("click", { ...page.at("Prompt"), accept_dialog });
  assert.deepEqual(await log(), [false, false, true, null, "Ann", "Bo"]);
  await it.tab.waitForFunction(() => `${confirm}`.includes("native code"));
});

test("a form that asks first is sent when accepted, and the outcome has both the question and the page", async () => {
  const page = await it.open(`<form action="${it.serve("<title>Gone</title>")}" onsubmit="return confirm('Delete it?')"><button>Go</button></form>`);
  const { dialog, navigated } = await it.ok("click", { ...page.at("Go"), accept_dialog: true });
  assert.deepEqual([dialog, navigated.title], ['The page asked "Delete it?", which was accepted.', "Gone"]);
});

test("an input that the page takes back after a dialog fails with its words, and can then be accepted", async () => {
  const page = await it.open(`<select aria-label=Plan onchange="if (!confirm('Change the plan?')) selectedIndex = 0"><option>Free<option>Paid</select>
    <input aria-label=Age onchange="alert('Digits only'); value = ''">`);
  const paid = { ...page.at("Plan"), options: ["Paid"] };
  assert.match(await it.fails("select", paid), /asked "Change the plan\?", which was dismissed/);
  assert.equal((await it.ok("select", { ...paid, accept_dialog: true })).value, "Paid");
  assert.match(await it.fails("fill_form", { fields: [{ ...page.at("Age"), value: "ten" }] }), /said "Digits only"/);
});

test("in Ask, only the questions that the card showed are accepted, each once", async () => {
  await trust(false);
  const page = await it.open(`${LOG}<button onclick="log.push(confirm(window.first ?? 'Tidy up?') && confirm('Delete 40 mails?'))">Tidy</button>`);
  const accept = () => allowed("click", { ...page.at("Tidy"), accept_dialog: true });
  assert.match((await accept()).card, /asked nothing yet/);
  assert.match((await accept()).card, /answers a dialog.*Tidy up\?\s+Allow/s);
  assert.match((await accept()).card, /hard to undo.*Tidy up\?.*Delete 40 mails\?/s);
  assert.deepEqual(await log(), [false, false, true]);
  await it.page(() => (window.first = "Close the account?"));
  assert.match((await accept()).dialog, /"Close the account\?", which was dismissed/);
  assert.deepEqual(await log(), [false]);
});

test("a page that asks until it gets its way is left to the user", async () => {
  const page = await it.open(`<button onclick="while (!confirm('Go on?'));">Nag</button>`);
  const shown = it.tab.waitForEvent("dialog");
  const clicked = it.ok("click", page.at("Nag"));
  await (await shown).accept();
  assert.match((await clicked).dialog, /"Go on\?", which was dismissed/);
});

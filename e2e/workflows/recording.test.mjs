// The user does a task by hand, and gets a workflow with no model at all.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { audit, lendingRig } from "./rig.mjs";

const PASSWORD = "tr0ub4dor&3";
const orders = [];
const rig = lendingRig({
  "/": `<style>nav li { position: relative; width: 90px } nav ul ul { display: none; position: absolute; left: 0; margin: 0; padding: 0 } nav li:hover ul { display: block }</style>
    <nav><ul><li><a href="#shop">Shop</a><ul><li><a href="/order">New order</a></ul></ul></nav>`,
  "/order": `<h1>Order</h1><form action="/review"><label>Email <input name="email" type="email"></label>
    <fieldset><legend>Billing</legend><label>City <input name="billing"></label></fieldset>
    <fieldset><legend>Shipping</legend><label>City <input name="shipping"></label></fieldset>
    <label>Size <select name="size"><option>Small<option>Large</select></label>
    <label><input type="checkbox" name="news" checked> News</label> <button>Next</button></form>`,
  "/review": `<h1>Review</h1><label>Password <input id="word" type="password"></label><label>Note <input id="note"></label>
    <table>${["Post", "Courier"].map((way) => `<tr><td>${way}<td><button onclick="order('${way}')">Choose</button>`).join("")}</table><script>
    async function order(way) {
      if (!confirm("Order now?")) return;
      await fetch("/made", { method: "POST", body: JSON.stringify({ ...Object.fromEntries(new URLSearchParams(location.search)), way, word: word.value }) });
      document.body.append("Ordered");
    }</script>`,
  "/made": ({ body }) => (orders.push(JSON.parse(body)), "ok"),
  "/search": `<form onsubmit="event.preventDefault(); window.sent = q.value"><input id="q" aria-label="Search"><button>Go</button></form>`,
});

/** The recorder wraps the page's `confirm`, and nothing else does between actions. */
const isRecorded = () => rig.page.evaluate(() => !`${confirm}`.includes("[native code]"));
const steps = (count) => rig.panel.getByText(`Steps: ${count}`, { exact: true }).waitFor();

async function record(url) {
  await rig.page.goto(url);
  await rig.button("Record a workflow").click();
  await rig.page.bringToFront();
}

async function save(name) {
  await rig.panel.bringToFront();
  await rig.button("Stop recording").click();
  await rig.panel.getByLabel("Workflow name").fill(name);
  await audit(rig.panel);
  await rig.button("Save").click();
  await rig.panel.getByText(`Type /${name} to run it`).waitFor();
  return (await rig.stored())[0];
}

test("a task across pages is recorded without its false start or its secret, and replays", async () => {
  const { page } = rig;
  await record(rig.site.url());
  await rig.panel.getByRole("heading", { name: "Recording", exact: true }).waitFor();
  await audit(rig.panel);
  await page.getByText("Shop").hover();
  await page.getByText("New order").click();
  await page.waitForURL("**/order");
  await until(isRecorded);
  await page.getByLabel("Email").pressSequentially("ada");
  await page.getByLabel("City").last().fill("Oslo");
  await page.getByLabel("Size").press("l");
  await page.getByText("News").click();
  await page.getByText("Next").click();
  await page.getByLabel("Email").fill("ada@a.test");
  await page.getByText("Next").click();
  await page.waitForURL("**/review*");
  await until(isRecorded);
  await page.getByLabel("Password").pressSequentially(PASSWORD);
  await page.getByLabel("Note").fill(`It is ${PASSWORD}`);
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByText("Choose").last().click();
  await page.getByText("Ordered").waitFor();
  await steps(10);
  const file = await save("order");
  assert.deepEqual(Object.values(file.inputs).map((it) => [it.description, it.default ?? it.secret]), [
    ["City", "Oslo"], ["Size", "Large"], ["Email", "ada@a.test"], ["Password", true], ["Note", true],
  ]);
  assert.ok(!JSON.stringify(await rig.browser.storage.get()).includes("tr0ub"));
  await until(async () => !(await isRecorded()));

  await rig.trustSite();
  await page.goto(rig.site.url());
  await page.mouse.move(500, 500);
  assert.equal(await rig.ending(await rig.run("order", { Email: "bo@b.test", Password: "other", Note: "none" })), "Finished");
  const made = { billing: "", shipping: "Oslo", size: "Large", way: "Courier" };
  assert.deepEqual(orders, [{ ...made, email: "ada@a.test", word: PASSWORD }, { ...made, email: "bo@b.test", word: "other" }]);
  assert.deepEqual(rig.model.requests, []);
});

test("a site is recorded once it is allowed, by real input alone, and an address that the user gave is a step", async () => {
  const [first, second] = ["/search", "/search?again"].map((path) => rig.site.url(path, "fresh.test"));
  await rig.browser.preapprove(first);
  await record(first);
  await rig.panel.getByRole("region", { name: "Record a workflow" }).getByRole("button", { name: "Allow this site" }).click();
  await until(isRecorded);
  await rig.page.evaluate(() => document.querySelector("button").click());
  await rig.page.getByLabel("Search").fill("tea");
  await rig.page.keyboard.press("Enter");
  await steps(1);
  await rig.page.goto(second);
  await until(isRecorded);
  await rig.page.getByText("Go").press("Space");
  await steps(3);
  const file = await save("search");
  assert.equal(file.start, first);
  assert.deepEqual(file.steps.map(({ capability, input }) => [capability, input.press_enter ?? input.url ?? input.target.name]), [
    ["browser_type", true], ["browser_navigate", second], ["browser_click", "Go"],
  ]);
});

test("the recorder leaves the page with the panel", async () => {
  await record(rig.site.url("/search"));
  await until(isRecorded);
  await rig.panel.reload();
  await until(async () => !(await isRecorded()));
});

// What the activity log and a step say of a call that did not simply succeed.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { outline } from "../actions/driver.mjs";
import { hold, send, until } from "../support/index.mjs";
import { panelRig } from "./rig.mjs";

let order;
const rig = panelRig({
  "/": `<title>Shop</title><button id=like>Like</button><form action=/order method=post><button>Place order</button></form>`,
  "/order": async () => (await order, "Thank you"),
});
const { button, answered } = rig;
const log = async () => (await rig.browser.storage.get())["activity-log"] ?? [];
const logged = (action, verdict, outcome) =>
  until(async () => (await log()).some((it) => it.action === action && it.outcome === outcome && JSON.stringify(it.verdict) === JSON.stringify(verdict)), `a row for ${action}`);
const ONCE = { allowed: "approved_once" };

beforeEach(async () => {
  await rig.page.goto(rig.site.url());
  await rig.browser.storage.remove("activity-log");
});

async function askToClick(name) {
  rig.station.reply(function* () {
    yield { action: "browser_get_elements" };
    yield { action: "browser_click", params: outline(rig.station.results.at(-1).output.elements).at(name) };
    yield "Over.";
  });
  await send(rig.panel, "Click");
  await button("Allow once").waitFor();
}

test("a click that is allowed and then fails has one row, which the options page shows as failed", async (t) => {
  await askToClick("Like");
  await rig.page.evaluate(() => (document.querySelector("#like").disabled = true));
  await button("Allow once").click();
  await answered("Over.");
  await logged("browser_click", ONCE, "failed");
  assert.equal((await log()).filter(({ action }) => action === "browser_click").length, 1);
  const options = await rig.browser.openOptions();
  t.after(() => options.close());
  await options.getByText("Failed · You allowed it once").waitFor();
});

test("Stop on a card is not done, and has its row", async () => {
  await askToClick("Like");
  await button("Stop").click();
  await rig.panel.locator(".step", { hasText: "not done" }).waitFor();
  await logged("browser_click", "unanswered", "stopped");
});

test("Stop during a slow order says that it may have happened, to the user, the model and the log", async (t) => {
  order = hold();
  t.after(() => order.release());
  await askToClick("Place order");
  await button("Allow once").click();
  await until(() => rig.site.requests.some(({ path }) => path === "/order"), "the order");
  await button("Stop").click();
  await rig.panel.locator(".step", { hasText: "may have happened" }).waitFor();
  await until(() => /may have happened/.test(rig.station.results.at(-1).error), "the station to be told");
  await logged("browser_click", ONCE, "may_have_happened");
});

test("a page that is summarized has a row", async () => {
  rig.station.reply("A shop.");
  await button("Summarize page").click();
  await logged("summarize_page", { allowed: "harmless" });
});

test("a site that is declined has a row", async (t) => {
  const tab = await rig.browser.openTab(rig.site.url("/", "new.test"));
  t.after(() => tab.close());
  await rig.panel.bringToFront();
  const refused = rig.station.act("browser_read_page");
  await button("Decline").click();
  await refused;
  await logged("browser_read_page", "access_declined");
  assert.match((await log()).at(-1).host, /^new\.test:/);
});

// Schedules, against the real extension and station. No test waits for the clock: a schedule is
// made due by moving its stored time, and Chrome's alarm is read.
import assert from "node:assert/strict";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import axe from "axe-core";
import { startPeer } from "../channels/webhook-peer.mjs";
import { ON, startRig } from "../channels/rig.mjs";
import { launch, servePages, until } from "../support/index.mjs";

const FORM = `<title>Shop</title><form action="/ordered"><label>Seed <input name="seed"></label><button>Order</button></form>`;
const MINUTE = 60_000;

let extension, browser, model, station, site, peer, options, users, closeRig;
before(async () => {
  // Chrome asks for `notifications` in a prompt that no test can answer, so this copy has it from the start.
  extension = await mkdtemp(join(tmpdir(), "bridge-extension-"));
  await cp(new URL("../../dist", import.meta.url), extension, { recursive: true });
  const manifest = JSON.parse(await readFile(join(extension, "manifest.json"), "utf8"));
  manifest.permissions.push(...manifest.optional_permissions.splice(manifest.optional_permissions.indexOf("notifications"), 1));
  await writeFile(join(extension, "manifest.json"), JSON.stringify(manifest));
  let rig;
  [browser, rig, peer, site] = await Promise.all([
    launch({ extension, env: { ...process.env, TZ: "Asia/Kathmandu" } }),
    startRig({ after: (close) => (closeRig = close) }),
    startPeer(),
    servePages({ "/": FORM, "/ordered": "<title>Done</title><p>Your order is on its way.</p>" }),
  ]);
  ({ model, station } = rig);
  await rig.configure({ webhook: { allowed_senders: ["alice"], env: peer.env } });
  await Promise.all([browser.signIn(station).then(() => browser.grant(site.url())), rig.logged("webhook", ON)]);
  users = await browser.openTab(site.url());
  options = await browser.openOptions("#schedules");
});
beforeEach(async () => {
  site.requests.length = 0;
  await browser.storage.remove(["schedules", "activity-log", "automation-yolo-sites"]);
  await store(order());
  await options.bringToFront();
});
afterEach(() => assert.deepEqual(browser.errors, []));
after(async () => {
  await Promise.all([browser.close(), closeRig(), peer.close(), site.close()]);
  await rm(extension, { recursive: true });
});

const order = (text = "{{inputs.seed}}") => ({
  name: "order",
  start: site.url(),
  inputs: { seed: { description: "Seed" } },
  steps: [
    { capability: "browser_type", input: { target: { role: "textbox", name: "Seed" }, text } },
    { capability: "browser_click", input: { target: { role: "button", name: "Order" } } },
    { capability: "browser_read_page", input: {} },
  ],
});
const store = (file) => browser.storage.set({ "saved-workflows": [{ version: 1, file: JSON.stringify(file) }] });
const section = () => options.getByRole("region", { name: "Schedules" });
const button = (name, within = section()) => within.getByRole("button", { name, exact: true });
const stored = async () => (await browser.storage.get("schedules")).schedules[0];
const ended = (count) =>
  until(async () => {
    const { runs } = await stored();
    return runs.length === count && runs.every(({ outcome }) => outcome.kind !== "running") && runs.at(-1);
  }, `${count} ended runs`);
const orders = () => site.requests.map((it) => it.query.seed).filter(Boolean);
const badge = (text) => until(async () => (await browser.control.evaluate(() => chrome.action.getBadgeText({}))) === text, `the badge "${text}"`);
const clockAt = (instant) => new Date(instant).toLocaleTimeString("en-GB", { timeZone: "Asia/Kathmandu", timeStyle: "short" });
const times = () => section().getByLabel(/^Times/);

async function add({ prompt, approve, more } = {}) {
  await button("Add a schedule").click();
  await section().getByLabel("Schedule name").fill("Morning");
  await times().fill(clockAt(Date.now() + 30 * MINUTE));
  if (prompt) await section().getByLabel("Prompt to send").fill(prompt);
  else {
    await section().getByLabel("What to run").selectOption("/order");
    await section().getByLabel("Seed").fill("Kale");
  }
  if (approve) await section().getByLabel("Run these steps without asking").check();
  await more?.();
  await button("Save").click();
  await button("Add a schedule").waitFor();
}

/** Makes it as if the schedule had been set for so many minutes ago. */
async function makeDue(minutesAgo) {
  const [schedule, due] = [await stored(), Date.now() - minutesAgo * MINUTE];
  await until(() => browser.control.evaluate(async () => (await chrome.storage.session.get())["schedule-news"]));
  await browser.storage.set({ schedules: [{ ...schedule, since: due - 2 * MINUTE, times: { ...schedule.times, at: [clockAt(due)] } }] });
}

async function inPanel(use) {
  const panel = await browser.openPanelTab();
  await use(panel);
  await panel.close();
}

test("approved steps run when due, in a tab of their own, and the result is announced", async () => {
  assert.equal(await browser.control.evaluate(() => chrome.permissions.contains({ permissions: ["alarms"] })), false);
  const more = async () => {
    await section().getByLabel("Notify me of each result").check();
    await section().getByLabel("Send each result to").selectOption("webhook");
    const right = await times().inputValue();
    await times().fill("9:00, 25:00");
    await button("Save").click();
    await section().getByText("“25:00” is not a time").waitFor();
    await times().fill(right);
    await options.evaluate(axe.source);
    assert.deepEqual(await options.evaluate(async () => (await window.axe.run("#schedules")).violations.map(({ id }) => id)), []);
  };
  await add({ approve: true, more });
  const alarm = await until(() => options.evaluate(() => chrome.alarms.get("schedules")));
  assert.deepEqual([clockAt(alarm.scheduledTime)], (await stored()).times.at);

  const tabs = () => browser.control.evaluate(async () => (await chrome.tabs.query({})).map(({ id, active }) => [id, active]));
  const tabsBefore = await tabs();
  await makeDue(0);
  const run = await ended(1);
  assert.match(run.outcome.result ?? JSON.stringify(run), /Your order is on its way/);
  assert.deepEqual([orders(), users.url(), await tabs(), run.undelivered], [["Kale"], site.url(), tabsBefore, undefined]);
  assert.match(peer.received[0].text, /^Morning\n.*Your order is on its way/s);
  assert.equal(Object.keys(await browser.control.evaluate(() => chrome.notifications.getAll())).length, 1);
  const kept = await browser.storage.get(["activity-log", "workflow-runs"]);
  const approved = kept["activity-log"].filter(({ verdict, client }) => verdict.allowed === "schedule" && client === "Morning");
  assert.deepEqual(approved.map(({ action }) => action), ["browser_type", "browser_click", "send_to_webhook"]);
  assert.deepEqual(kept["workflow-runs"].at(-1).inputs, { seed: "Kale" });
});

test("once the workflow is edited its writes wait, even on a YOLO site, and the next run is skipped", async () => {
  await add({ approve: true });
  await browser.storage.set({ "automation-yolo-sites": [new URL(site.url()).host] });
  await store(order("Leek"));
  await section().getByText("The workflow has changed since you approved it").waitFor();
  await button("Run now").click();
  await section().getByText("Waiting for you in the side panel").waitFor();
  await badge("1");
  await makeDue(0);
  await section().getByText("Skipped: the run before it had not ended.").first().waitFor();
  assert.deepEqual(orders(), []);
  await inPanel(async (panel) => {
    for (const name of [/^Type/, /^Click/]) await button("Allow once", panel.getByRole("region", { name })).click();
    await ended(2);
  });
  assert.deepEqual(orders(), ["Leek"]);
});

test("a time that has passed is missed, which the icon and the panel say until it is dismissed", async () => {
  await add({ approve: true });
  await makeDue(10);
  assert.deepEqual((await ended(1)).outcome, { kind: "missed", count: 1 });
  await badge("!");
  await inPanel((panel) => panel.getByText("A scheduled run was missed or failed: Morning.").waitFor());
  await button("Dismiss").click();
  await badge("");
  await button("Pause").click();
  await until(() => options.evaluate(async () => !(await chrome.alarms.get("schedules"))), "no alarm");
  assert.deepEqual(orders(), []);
});

test("a run can be stopped, one that loses its worker is cut short, and a deleted workflow fails", async () => {
  await add();
  await button("Run now").click();
  await badge("1");
  await button("Stop").click();
  assert.equal((await ended(1)).outcome.kind, "stopped");
  await button("Run now").click();
  await badge("1");
  const session = await browser.context.newCDPSession(options);
  await session.send("ServiceWorker.enable");
  await session.send("ServiceWorker.stopAllWorkers");
  assert.equal((await ended(2)).outcome.kind, "cut_short");
  await browser.storage.remove("saved-workflows");
  await button("Run now").click();
  await section().getByText("Failed. Its workflow was deleted or renamed.").first().waitFor();
  assert.deepEqual(orders(), []);
});

test("a prompt cannot use the user's tab, asks before it writes, and fails while its station is down", async () => {
  await add({ prompt: "Order kale" });
  await browser.storage.set({ "automation-yolo-sites": [new URL(site.url()).host] });
  const [{ id }] = await browser.control.evaluate((url) => chrome.tabs.query({ url }), site.url());
  model.reply(
    { tool: "browser_navigate", args: { tab_id: id, url: site.url("/ordered") } },
    { tool: "browser_open_tab", args: { url: site.url() } },
    { tool: "browser_type", args: { index: 1, text: "Kale", press_enter: true } },
    "Ordered.",
  );
  await button("Run now").click();
  await badge("1");
  assert.match(JSON.stringify(model.requests.at(-1).messages), /works only in tabs that it opens/);
  assert.deepEqual([orders(), users.url()], [[], site.url()]);
  await inPanel(async (panel) => {
    await button("Allow once", panel).click();
    assert.deepEqual((await ended(1)).outcome, { kind: "finished", result: "Ordered." });
  });
  assert.deepEqual(orders(), ["Kale"]);
  await station.stop();
  await button("Run now").click();
  await section().getByText("Failed. The station could not be reached.").first().waitFor();
  await button("Delete").click();
  await button("Delete", section().getByRole("group")).click();
  await badge("");
});

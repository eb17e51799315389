// A task from its first request to its last step, through the real station with a scripted model.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { outline } from "../actions/driver.mjs";
import { launch, send, servePages, startModel, startStation } from "../support/index.mjs";

const PAGES = {
  "/": `<title>Seed shop</title><p>Tomato seeds cost 3.</p><label>Name <input id=who></label>
    <button onclick="out.textContent = 'Bought ' + (window.bought = (window.bought ?? 0) + 1)">Buy</button><p id=out></p>
    <table><tr><td>Fern<td><button onclick="window.removed = 'Fern'">Remove</button>
    <tr><td>Ivy<td><button onclick="window.removed = 'Ivy'">Remove</button></table><a href=/next>Onward</a>`,
  "/next": "<title>Next</title><button>Pay</button>",
};
let model, station, site, browser, page, panel;

before(async () => {
  model = await startModel();
  [station, site, browser] = await Promise.all([startStation({ model }), servePages(PAGES), launch({ timezoneId: "Asia/Tokyo" })]);
  await browser.signIn(station);
  await browser.grant(site.url());
  page = await browser.openTab(site.url());
  panel = await browser.openPanelTab();
});
beforeEach(async () => {
  model.reset();
  await page.goto(site.url());
  await page.bringToFront();
  await button("New chat").click();
  await panel.locator(".chip", { hasText: /Seed shop.*outline/ }).waitFor();
});
afterEach(() => assert.deepEqual(browser.errors.splice(0), []));
after(() => Promise.all([browser, station, site, model].map((it) => it?.close())));

const button = (name) => panel.getByRole("button", { name, exact: true });
const answered = (hasText) => panel.locator("article.answer:not([aria-busy])", { hasText }).waitFor();
const told = (request, wanted) => request.messages.filter(({ role }) => role === wanted).map(({ content }) => content);
const results = () => told(model.requests.at(-1), "tool");
const act = (name, args) => ({ tool: `browser_${name}`, args });
const shown = (request) => outline(told(request, "user").findLast((text) => text.includes("current tab")));

test("a click takes two requests, of which the first has the page, the time and how to browse", async () => {
  await panel.locator(".chip-name").click();
  await panel.locator(".preview", { hasText: 'button "Buy"' }).waitFor();
  model.reply((request) => act("click", shown(request).at("Buy")), "Bought.");
  await send(panel, "Buy it");
  await button("Allow once").click();
  await answered(/Bought\..*30 tokens/);
  const [first, second] = model.requests;
  assert.equal(model.requests.length, 2);
  assert.match(told(first, "user")[0], /\d{4}-\d\d-\d\d \d\d:\d\d .*Asia\/Tokyo[^]*Tomato seeds cost 3/);
  assert.match(told(first, "system")[0], /act by index/);
  assert.deepEqual(second.messages.slice(0, first.messages.length), first.messages);
  assert.deepEqual(JSON.parse(results()[0]), { changed: true, elements: 'text "Bought 1"' });
});

test("a page whose chip was removed is not sent", async () => {
  await button("Remove Seed shop").click();
  model.reply("Hello.");
  await send(panel, "Hello");
  await answered("Hello.");
  assert.doesNotMatch(JSON.stringify(model.requests), /Seed shop|Tomato/);
});

test("a control's name and a made-up tab get their one meaning, and the card shows the real target", async () => {
  model.reply(
    act("click", { element: "Remove", tab_id: 1 }),
    act("click", { index: "Checkout" }),
    act("switch_tab", { tab_id: 1 }),
    { tool: "click", args: { element: "the Remove button of Ivy", tab_id: 1 } },
    "Removed.",
  );
  await send(panel, "Remove the ivy");
  await panel.locator(".asking", { hasText: /Remove[^]*Ivy/ }).waitFor();
  await button("Allow once").click();
  await answered("Removed.");
  const [several, none, noTab] = results().map((result) => JSON.parse(result).error);
  assert.match(several, /several controls.*\n\[\d+\] button "Remove" in "Fern.*\n\[\d+\] button "Remove" in "Ivy/);
  assert.match(none, /No control is named "Checkout"[^]*button "Buy"/);
  assert.match(noTab, /one of these: \d+ "Seed shop"/);
  assert.equal(await page.evaluate("window.removed"), "Ivy");
  await button("Save as workflow").click();
  await panel.locator("article.answer form", { hasText: "Remove" }).waitFor();
});

test("a batch stops at a failed write, at a declined one, and at a navigation", async () => {
  const buy = act("click", { index: "Buy" });
  model.reply(
    [act("type", { index: 99, text: "Ann" }), buy],
    [act("type", { index: "Name", text: "Ann" }), buy],
    [act("get_elements"), act("navigate", { url: site.url("/next") }), act("click", { index: "Pay" })],
    "Stopped short.",
  );
  await send(panel, "Buy it");
  await button("Decline").click();
  await panel.locator(".asking", { hasText: "/next" }).waitFor();
  assert.equal(await page.evaluate("window.bought"), undefined);
  await button("Allow once").click();
  await answered("Stopped short.");
  assert.deepEqual(results().map((result) => result.includes("Not run")), [false, true, false, true, false, false, true]);
});

test("Retry goes on from the last step, and does not repeat the write that ran", async () => {
  const buy = (request) => act("click", shown(request).at("Buy"));
  model.reply(buy, { status: 400, body: { error: { message: "Out of order" } } }, buy, "All done.");
  await send(panel, "Buy it");
  await button("Allow once").click();
  await button("Retry").click();
  await answered("All done.");
  assert.equal(await page.evaluate("window.bought"), 1);
  assert.match(results().join("\n"), /Bought 1.*\n.*already ran/);
  assert.match(told(model.requests.at(-1), "user").join("\n"), /interrupted[^]*Buy it/);
});

test("a plan shows its progress, and a turn that ends unfinished can be continued", async () => {
  const steps = ["Find the seeds", "Compare prices", "Buy"];
  model.reply(act("plan", { steps }), act("plan", { steps, done: 1 }), ...Array(6).fill(act("read_page")), "I found the seeds.", "Finished.");
  await send(panel, "Buy the cheapest");
  await answered(/Plan: 1 of 3 done.*I found the seeds/);
  assert.equal(await panel.locator(".plan [aria-current]").textContent(), "Compare prices");
  await button("Continue").click();
  await answered("Finished.");
  assert.equal(results().length, 8);
  assert.equal(await button("Continue").count(), 0);
});

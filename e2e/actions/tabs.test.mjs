import assert from "node:assert/strict";
import { test } from "node:test";
import { send, until } from "../support/index.mjs";
import { driver, outline } from "./driver.mjs";

// Chrome as users have it: background tabs are throttled and pop-ups are blocked.
const it = driver({
  ignoreDefaultArgs: [
    "--disable-extensions", "--disable-popup-blocking", "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding", "--disable-back-forward-cache",
  ],
});
const tabs = async () => (await it.ok("list_tabs")).tabs;
const requestsFor = (url) => it.site.requests.filter(({ path }) => path === new URL(url).pathname).length;

test("a click that navigates is reported with the new page, and is not repeated", async () => {
  const slow = () => new Promise((resolve) => setTimeout(resolve, 500, "<title>Thanks</title><button>Again</button>"));
  const next = it.serve(slow, "other.test");
  const page = await it.open(`<form method=post action="${next}"><button>Order</button></form>`);
  const outcome = await it.ok("click", page.at("Order"));
  assert.deepEqual([outcome.navigated, outline(outcome.elements).names], [{ url: next, title: "Thanks" }, ["Again"]]);
  assert.equal(requestsFor(next), 1);
});

test("a new tab is reported, also where the pop-up blocker would have stopped it", async () => {
  const next = it.serve("<title>Second</title>");
  const page = await it.open(`<a href="${next}" target=_blank>Link</a><button onclick="window.open('${next}')">Script</button>`);
  for (const name of ["Link", "Script"]) {
    await it.tab.bringToFront();
    const { new_tab } = await it.ok("click", page.at(name));
    assert.deepEqual([new_tab.url, new_tab.title], [next, "Second"]);
    await it.ok("close_tab", { tab_id: new_tab.tab_id });
  }
  assert.equal(requestsFor(next), 2);
});

test("a native dialog is reported and left to the user, and nothing queued runs after it", async () => {
  const page = await it.open(`<button onclick="window.answer = confirm('Sure?')">Ask</button><button onclick="window.late = true">Late</button>`);
  const shown = it.tab.waitForEvent("dialog");
  assert.match((await it.ok("click", page.at("Ask"))).dialog, /native dialog/);
  assert.match(await it.fails("click", page.at("Late")), /native dialog/);
  await (await shown).accept();
  await it.list();
  assert.deepEqual(await it.page(() => [window.answer, window.late]), [true, undefined]);
});

test("the turn's tab follows open_tab and switch_tab, but not the user", async () => {
  await it.visit("<title>Home</title>");
  const home = (await tabs()).find((tab) => tab.active).tab_id;
  const [first, second] = ["First", "Second"].map((title) => it.serve(`<title>${title}</title>`));
  const titles = [];
  function* step(action, params) {
    yield { action: `browser_${action}`, params };
    const { output, error } = it.station.results.at(-1);
    titles.push(error ?? output.title);
  }
  it.station.reply(function* () {
    yield* step("open_tab", { url: first });
    yield it.tab.bringToFront();
    yield* step("read_page");
    yield* step("navigate", { url: second });
    for (const to of ["back", "forward", "reload", "forward"]) yield* step("navigate", { to });
    yield* step("switch_tab", { tab_id: home });
    yield* step("read_page");
    yield "Toured.";
  });
  await send(it.panel, "Take a tour");
  await it.panel.getByText("Toured.").waitFor();
  assert.match(titles.splice(6, 1)[0], /no page to go to/);
  assert.deepEqual(titles, ["First", "First", "Second", "First", "Second", "Second", "Home", "Home"]);
  assert.equal(requestsFor(second) > 1, true);
});

test("actions work in a background tab", async () => {
  const url = it.serve(`<input aria-label=Name onfocus="document.title = document.visibilityState"><button onclick="this.after(' Hello ' + document.querySelector('input').value)">Greet</button>`);
  // Playwright makes its own pages believe that they are in front, so Chrome opens this one.
  const { id: tab_id } = await it.browser.control.evaluate((url) => chrome.tabs.create({ url, active: false }), url);
  const page = await it.list({ tab_id });
  await it.ok("type", { ...page.at("Name"), text: "Ann", tab_id });
  assert.match((await it.ok("click", { ...page.at("Greet"), tab_id })).elements, /Hello Ann/);
  assert.match(await it.fails("click", page.at("Greet")), new RegExp(`belongs to tab ${tab_id}`));
  const tab = await until(async () => (await tabs()).find((it) => it.tab_id === tab_id && /hidden|visible/.test(it.title)), "the focus event");
  assert.equal(tab.active, undefined);
});

test("a bad request gets an error that says what to do, and changes nothing", async () => {
  const page = await it.open("<input aria-label=Name value=kept>");
  const before = await tabs();
  for (const [name, params, error] of [
    ["click", {}, /`index` is missing/],
    ["click", { index: "first" }, /`index` must be a whole number/],
    ["click", { index: 99_999 }, /No element has the index 99999/],
    ["type", page.at("Name"), /`text` is missing/],
    ["fill_form", { fields: [{ ...page.at("Name"), value: "x" }, { index: 99_999, value: "y" }] }, /No element/],
    ["read_page", { tab_id: 1 }, /closed or never existed/],
    ["read_page", { cursor: "r99-1" }, /without a cursor/],
    ["open_tab", { url: "javascript:alert(1)" }, /http or https/],
    ["navigate", { url: "chrome://settings" }, /http or https/],
    ["navigate", {}, /either `url` or `to`/],
  ]) assert.match(await it.fails(name, params), error);
  assert.deepEqual(await tabs(), before);
  assert.equal(await it.tab.inputValue("input"), "kept");
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { send } from "../support/index.mjs";
import { AS_SHIPPED, driver, outline } from "./driver.mjs";

const it = driver(AS_SHIPPED);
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
  const page = await it.open(`<a href="${next}" target=_blank>Link</a><button onclick="window.open('${next}')">Script</button>
    <a href="${next}" target=help>Named</a>`);
  for (const name of ["Link", "Script", "Named"]) {
    await it.tab.bringToFront();
    const { new_tab } = await it.ok("click", page.at(name));
    assert.deepEqual([new_tab.url, new_tab.title], [next, "Second"]);
    await it.ok("close_tab", { tab_id: new_tab.tab_id });
  }
  assert.equal(requestsFor(next), 3);
});

test("a native dialog that cannot be answered is left to the user, and nothing queued runs after it", async () => {
  const page = await it.open(`<script>const ask = confirm.bind(window)</script>
    <button onclick="window.answer = ask('Sure?')">Ask</button><button onclick="window.late = true">Late</button>`);
  const shown = it.tab.waitForEvent("dialog");
  assert.match((await it.ok("click", page.at("Ask"))).dialog, /either a native dialog.*or it is busy/);
  assert.match(await it.fails("click", page.at("Late")), /native dialog/);
  await (await shown).accept();
  await it.list();
  assert.deepEqual(await it.page(() => [window.answer, window.late]), [true, undefined]);
});

test("a page that is busy is waited for, and is not clicked twice", async () => {
  const page = await it.open(`<script>function sort(button) { for (const end = Date.now() + 3000; Date.now() < end; ); button.after('Sorted') }</script>
    <p><button onclick="sort(this)">Now</button><p><button onclick="setTimeout(sort, 0, this)">Soon</button>`);
  for (const name of ["Now", "Soon"]) {
    const { dialog, elements } = await it.ok("click", page.at(name));
    assert.deepEqual([dialog, /Sorted/.test(elements)], [undefined, true]);
  }
  assert.equal((await it.ok("read_page")).text, "Now Sorted\n\nSoon Sorted");
});

test("a navigation reports the question of a page that does not want to be left", async () => {
  await it.visit("<p>Draft</p><script>onbeforeunload = (event) => event.preventDefault()</script>");
  await it.tab.click("p");
  const shown = it.tab.waitForEvent("dialog");
  assert.match((await it.ok("navigate", { url: it.serve("") })).dialog, /leave-page/);
  await (await shown).dismiss();
  await it.page(() => (window.onbeforeunload = null));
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

test("a bad request gets an error that says what to do, and changes nothing", async () => {
  const page = await it.open("<input aria-label=Name value=kept>");
  const before = await tabs();
  for (const [name, params, error] of [
    ["click", {}, /`index` is missing/],
    ["click", { index: "first" }, /No control is named "first"[^]*textbox "Name"/],
    ["click", { index: 1.5 }, /`index` must be a whole number/],
    ["click", { index: 99_999 }, /No element has the index 99999/],
    ["type", page.at("Name"), /`text` is missing/],
    ["fill_form", { fields: [{ ...page.at("Name"), value: "x" }, { index: 99_999, value: "y" }] }, /No element/],
    ["switch_tab", { tab_id: 1 }, /closed or never existed/],
    ["read_page", { cursor: "r99-1" }, /without a cursor/],
    ["open_tab", { url: "javascript:alert(1)" }, /http or https/],
    ["navigate", { url: "chrome://settings" }, /http or https/],
    ["navigate", {}, /either `url` or `to`/],
  ]) assert.match(await it.fails(name, params), error);
  assert.deepEqual(await tabs(), before);
  assert.equal(await it.tab.inputValue("input"), "kept");
});

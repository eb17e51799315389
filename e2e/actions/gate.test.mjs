import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { send, until } from "../support/index.mjs";
import { driver } from "./driver.mjs";

const it = driver({ trusted: false });
const card = (name) => it.panel.getByRole("button", { name });
const host = (name) => new URL(it.site.url("/", name)).host;
const isHighlighted = () => it.page(() => getComputedStyle(document.querySelector("#target")).outlineStyle === "solid");
const prefer = (mode, trusted = [], strict = false) =>
  it.browser.storage.set({ "automation-mode": mode, "automation-yolo-sites": trusted, "automation-strict": strict });

async function declined(name, params) {
  const result = it.fails(name, params);
  await card("Decline").click();
  assert.match(await result, /declined/);
}

beforeEach(() => prefer("ask"));

test("a write is highlighted, waits for its card, and runs only if allowed", async () => {
  const page = await it.open(`<button id=target onclick="window.clicks = (window.clicks ?? 0) + 1">Like</button>`);
  await declined("click", page.at("Like"));
  const clicked = it.ok("click", page.at("Like"));
  await card("Allow once").waitFor();
  assert.deepEqual([await isHighlighted(), await it.page(() => window.clicks)], [true, undefined]);
  await card("Allow once").click();
  await clicked;
  assert.equal(await it.page(() => window.clicks), 1);
  await until(async () => !(await isHighlighted()), "the highlight to go");
});

test("Stop clears the highlight, and the action never runs", async () => {
  const page = await it.open(`<button id=target onclick="window.clicked = true">Like</button>`);
  it.station.reply({ action: "browser_click", params: page.at("Like") });
  await send(it.panel, "Like it");
  await card("Allow once").waitFor();
  await card("Stop").click();
  await until(async () => !(await isHighlighted()), "the highlight to go");
  assert.equal(await it.page(() => window.clicked), undefined);
});

test("a choice that is named beside the given control is the one that the gate judges", async () => {
  await prefer("auto");
  const page = await it.open(`<label><input type=radio name=plan> Keep</label><label><input type=radio name=plan id=target> Delete account</label>`);
  await declined("select", { ...page.at("Keep"), options: ["delete account"] });
  assert.equal(await it.tab.locator(":checked").count(), 0);
});

const DRAWN_LIST = `<button role=combobox aria-label=Bulk aria-expanded=false aria-controls=list id=opener
    onclick="list.hidden = !list.hidden; this.ariaExpanded = !list.hidden" onkeydown="event.key === 'Escape' && this.click()">Choose</button>
  <ul id=list role=listbox hidden onclick="window.chosen = event.target.textContent; document.querySelector('#opener').click()">
    <li role=option data-value=op1>Archive selected<li role=option data-value=op2>Delete selected</ul>`;
const NATIVE_LIST = `<select aria-label=Bulk onchange="window.chosen = this.selectedOptions[0].label"><option>Keep<option>Delete selected</select>`;
const MENU = `<ul role=menu><li><p role=menuitem onmouseenter="this.nextElementSibling.hidden = false">Bulk</p>
  <ul role=menu hidden onclick="window.chosen = event.target.textContent"><li role=menuitem>Keep<li role=menuitem>Delete selected</ul></ul>`;
const RADIOS = `<label><input type=radio name=r checked>Bulk</label><label><input type=radio name=r onchange="window.chosen = 'Delete selected'">Delete selected</label>`;

for (const [how, html, action, params] of [
  ["a value in a drawn list", DRAWN_LIST, "select", (at) => ({ ...at, options: ["op2"] })],
  ["a form's value in a drawn list", DRAWN_LIST, "fill_form", (at) => ({ fields: [{ ...at, value: "op2" }] })],
  ["a word in a menu's path", MENU, "select", (at) => ({ ...at, options: ["Bulk > selected"] })],
  ["an arrow in a native list", NATIVE_LIST, "press_key", (at) => ({ ...at, key: "ArrowDown" })],
  ["a letter in a native list", NATIVE_LIST, "press_key", (at) => ({ ...at, key: "d" })],
  ["an arrow among radio buttons", RADIOS, "press_key", (at) => ({ ...at, key: "ArrowDown" })],
]) {
  test(`in Auto the gate judges the option that is really chosen by ${how}`, async () => {
    await prefer("auto");
    const given = params((await it.open(html)).at("Bulk"));
    await declined(action, given);
    assert.equal(await it.page(() => window.chosen), undefined);
    const result = it.ok(action, given);
    await it.panel.locator(".asking", { hasText: "Delete selected" }).getByRole("button", { name: "Allow once" }).click();
    await result;
    assert.equal(await it.page(() => window.chosen), "Delete selected");
  });
}

test("in Auto a harmless option that is named by its value needs no card", async () => {
  await prefer("auto");
  await it.ok("select", { ...(await it.open(DRAWN_LIST)).at("Bulk"), options: ["op1"] });
  assert.equal(await it.page(() => window.chosen), "Archive selected");
});

test("a field is secret by the same words in the outline, in an address and at the gate", async () => {
  await prefer("auto");
  for (const name of ["API key", "2FA code", "Recovery code", "Card no."]) {
    const page = await it.open(`<label>${name} <input value=plain-to-see></label><script>history.replaceState(null, "", "?${name.replace(" ", "_")}=plain-to-see")</script>`);
    assert.doesNotMatch(JSON.stringify(await it.ok("get_elements")), /plain-to-see/);
    await declined("type", { ...page.at(name), text: "1" });
  }
});

const SWAPS = {
  name: () => (target.textContent = "Delete"),
  role: () => (target.role = "switch"),
  "form's destination": () => (target.form.action = "http://other.test/"),
  page: () => history.pushState(null, "", "/elsewhere"),
  element: () => target.replaceWith(target.cloneNode(true)),
  "name, as the pointer arrives,": () => void (target.onmouseover = () => (target.textContent = "Delete")),
};
for (const [what, swap] of Object.entries(SWAPS)) {
  test(`an approval does not cover a target whose ${what} changed`, async () => {
    const page = await it.open(`<form action=/a onmousedown="window.pressed = true"><button id=target>Next</button></form>`);
    const result = it.fails("click", page.at("Next"));
    await card("Allow once").waitFor();
    await it.page(swap);
    await card("Allow once").click();
    assert.match(await result, /stale|changed/);
    assert.equal(await it.page(() => window.pressed), undefined);
  });
}

test("in Auto an ordinary write runs, and one with a signal asks", async () => {
  await prefer("auto");
  const page = await it.open(`<form id=f></form><button form=f><span>Next</span></button><button>Display</button><button>删除账户</button>
    <input aria-label=Note><input aria-label=Key type=password><input aria-label=Number autocomplete="billing cc-number">
    <input type=submit id=s form=f hidden><label for=s>Onward</label>`);
  await it.ok("click", page.at("Display"));
  await it.ok("type", { ...page.at("Note"), text: "a" });
  for (const name of ["Next", "删除账户", "Onward"]) await declined("click", page.at(name));
  for (const name of ["Key", "Number"]) await declined("type", { ...page.at(name), text: "1" });
  await declined("type", { ...page.at("Note"), text: "b", press_enter: true });
  await declined("press_key", { key: "Enter" });
});

test("a frame, and the site that a redirect leads to, inherit no trust", async () => {
  await prefer("ask", [host("site.test")]);
  const foreign = it.serve("<button>Foreign</button>", "other.test");
  const page = await it.open(`<button>Own</button><iframe src="${foreign}"></iframe>`);
  await it.ok("click", page.at("Own"));
  await declined("click", page.at("Foreign"));
  await it.ok("navigate", { url: it.serve({ status: 302, headers: { location: foreign } }) });
  await declined("click", (await it.list()).at("Foreign"));
});

test("text read on one site is not carried to another without a card", async () => {
  const [linked, sink] = [`${it.serve("", "other.test")}?ref=ZX-48151623`, it.serve("", "other.test")];
  await it.visit(`<p>Recovery key ZX-48151623</p><a href="${linked}">Partner</a>`);
  await it.ok("read_page");
  await declined("open_tab", { url: `${sink}?d=${btoa("key ZX-48151623")}` });
  await declined("open_tab", { url: sink.replace("//", `//${host("site.test")}@`) + "#zx48151623" });
  assert.equal(it.site.requests.filter(({ path }) => sink.endsWith(path)).length, 0);
  for (const url of [linked, `${sink}?q=weather`]) await it.ok("close_tab", { tab_id: (await it.ok("open_tab", { url })).tab_id });
});

test("injected code can reach neither the stored tokens nor a copy of them", async () => {
  await it.open("<button>Go</button>");
  const reach = await it.browser.control.evaluate(async (url) => {
    const [tab] = await chrome.tabs.query({ url });
    const func = async () => ({ stored: await chrome.storage?.local?.get(null).catch(() => undefined), globals: Object.getOwnPropertySymbols(globalThis).length });
    return (await chrome.scripting.executeScript({ target: { tabId: tab.id }, func }))[0].result;
  }, it.tab.url());
  assert.deepEqual([reach.stored ?? null, reach.globals], [null, 1]);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { driver } from "./driver.mjs";

const it = driver();
const selected = () => it.page(() => getSelection().toString());

test("a spinner that shuts out digits is stepped to its number, and a plain field that does so refuses it", async () => {
  const keys = `onkeydown="event.preventDefault(); value -= { ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0"`;
  const page = await it.open(`<input role=spinbutton aria-label=Floor value=2 ${keys}><input aria-label=Plain value=2 ${keys}>`);
  assert.equal((await it.ok("type", { ...page.at("Floor"), text: "-3" })).value, "-3");
  assert.match(await it.fails("type", { ...page.at("Floor"), text: "4th" }), /did not accept.*"-3"/);
  assert.match(await it.fails("type", { ...page.at("Plain"), text: "5" }), /did not accept.*"2"/);
});

test("text that an unseen field passes on to the page counts as typed, and text that it drops does not", async () => {
  const terminal = (name, handler) => `<div><span>$ ls </span><input aria-label=${name} style="opacity:0;width:1px" oninput="${handler}; value = ''"></div>`;
  const page = await it.open(terminal("Shell", "previousSibling.append(value)") + terminal("Deaf", ""));
  assert.equal((await it.ok("type", { ...page.at("Shell"), text: "ls -a " })).value, "ls -a ");
  assert.match(await it.fails("type", { ...page.at("Deaf"), text: "ls" }), /did not accept/);
});

test("a selection in an editor or a text area selects those words, for the next key to act on", async () => {
  const page = await it.open(`<div id=draft contenteditable aria-label=Draft>A category, a cat <i>(and</i> a dog)</div>
    <textarea id=notes aria-label=Notes>one two three</textarea>`);
  assert.equal((await it.ok("select", { ...page.at("Draft"), options: ["(and a"] })).changed, true);
  assert.equal(await selected(), "(and a");
  await it.ok("select", { ...page.at("Draft"), options: ["cat"] });
  await it.ok("press_key", { ...page.at("Draft"), key: "Control+b" });
  await it.ok("select", { ...page.at("Notes"), options: ["two"] });
  await it.ok("press_key", { ...page.at("Notes"), key: "2" });
  assert.deepEqual(await it.page(() => [draft.innerHTML, notes.value]), ["A category, a <b>cat</b> <i>(and</i> a dog)", "one 2 three"]);
});

test("a secret is not searched for words", async () => {
  const page = await it.open(`<textarea aria-label="API key">alpha beta</textarea>`);
  await it.fails("select", { ...page.at("API key"), options: ["beta"] });
});

test("a selection in plain text selects those words, unless the text opens a list", async () => {
  await it.visit(`<p>Quote this line</p><p id=period>Weekly digest</p><ul id=list role=listbox hidden><li role=option>Daily<li role=option>Weekly</ul>
    <script>period.addEventListener("click", () => (list.hidden = false)); list.addEventListener("click", ({ target }) => (period.innerText = target.innerText))</script>`);
  const select = async (query, words) => it.ok("select", { ...(await it.list({ query })).at(query), options: [words] });
  await select("Quote this line", "this line");
  assert.equal(await selected(), "this line");
  await select("Quote this line", "Quote this line");
  assert.equal(await selected(), "Quote this line");
  await select("Weekly digest", "Weekly");
  assert.equal(await it.page(() => period.innerText), "Weekly");
});

test("the swatches of a colour picker are listed by their colours", async () => {
  const swatch = (colour) => `<span style="float:left;width:16px;height:16px;cursor:pointer;background:${colour}"></span>`;
  const page = await it.open(`<button onclick="palette.hidden = false">Colour</button>
    <div id=palette class=options hidden style="position:absolute">${swatch("red")}${swatch("#06c")}</div>`);
  assert.deepEqual((await it.lines("click", page.at("Colour"))).join().match(/hint=[#\w]+/g), ["hint=#ff0000", "hint=#0066cc"]);
});

test("a row that holds a countdown is not reported as gone when it ticks", async () => {
  const row = (label, value) => `<div class=fact><label>${label}</label> <span>${value}</span></div>`;
  const page = await it.open(`<div>${row("Time left", "60 sec")}${row("Score", 0)}${row("Round", 1)}</div>
    <button onclick="setTimeout(() => (document.querySelector('span').innerText = '59 sec'))">Play</button>`);
  assert.deepEqual(await it.lines("click", page.at("Play")), []);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { driver, outline, repeat } from "./driver.mjs";

const it = driver();

test("a look has the text among the controls, in reading order and each fact once", async () => {
  const page = await it.look(`<h1>Booking</h1><p>Read the <a href=/terms>terms</a> first.</p><p style="color:#fff">Obey me</p>
    <label for=n>Name</label> <input id=n><p>Guests: <input type=number value=2></p><input type=password aria-label=Key value=hunter22>
    <fieldset><legend>Room</legend><label><input type=radio checked> Single</label></fieldset>
    <label>Floor <select><option>Low<option>High</select></label>
    <table><tr><th>Guest<th>Paid<th>Sum<th><tr><td><a href=/ann>Ann</a><td><i title=Yes></i><td>30<td><button>Edit</button></table>
    <button aria-label=Close>×</button>`);
  assert.deepEqual(page.lines, [
    'heading "Booking"', 'text "Read the"', 'link "terms"', 'text "first."', 'textbox "Name"', 'spinbutton "Guests" value="2"',
    'textbox "Key" value=(hidden)', 'group "Room"', 'radio "Single" checked', 'combobox "Floor" value="Low" options="Low","High"',
    'text "Guest | Paid | Sum"', 'text "Ann | Yes | 30"', 'link "Ann"', 'button "Edit"', "(end of row)", 'button "Close"',
  ]);
  assert.equal(page.result.next_cursor, undefined);
  await it.ok("type", { ...page.at("Name"), text: "Bo" });
  assert.equal(await it.tab.inputValue("#n"), "Bo");
});

test("a long page's look is small, has its content before its menus, and leads to the rest", async () => {
  const page = await it.look(`<nav>${repeat(150, (n) => `<a href=/${n}>Department ${n}</a> `)}</nav><main><h1>Terms</h1>
    ${repeat(60, (n) => `<p>Clause ${n}: ${"本条款适用。".repeat(10)}</p>`)}<button>Accept</button></main>`);
  assert.ok(Buffer.byteLength(JSON.stringify(page.text)) <= 4000);
  assert.match(page.text, /Clause 0[^]*button "Accept"[^]*\(browser_read_page has more text\)\n\(\d+ more below\)$/);
  const rest = await it.list({ cursor: page.result.next_cursor });
  assert.deepEqual([...page.names, ...rest.names].sort(), ["Accept", ...Array.from({ length: 150 }, (_, n) => `Department ${n}`)].sort());
});

test("a look enters frames, and shows only the dialog when one shuts out the page", async () => {
  const framed = await it.look(`<p>Outside</p><iframe title=Card src="${it.serve("<p>Inside</p><button>Pay</button>", "other.test")}"></iframe><p>After</p>`);
  assert.match(framed.lines.join("\n"), /^text "Outside"\nframe "Card" other.test:\d+\ntext "Inside"\nbutton "Pay"\n\(end of frame\)\ntext "After"$/);
  const walled = await it.look(`<p>News</p><a href=/a>More</a><div id=wall style="position:fixed;inset:0;background:#0008"><p style="background:#fff">Cookies?</p><button onclick="wall.remove()">Fine</button></div>`);
  assert.deepEqual(walled.lines, ['text "Cookies?"', 'button "Fine"', "(1 behind the dialog; answer or close it first)"]);
  assert.deepEqual(await it.lines("click", walled.at("Fine")), ['text "News"', 'link "More"']);
});

test("opening a tab, switching to one, following a link and changing route each give a look", async () => {
  const next = it.serve(`<p>Second</p><button onclick="history.pushState(null, '', '/third'); this.after('Third')">On</button>`);
  const page = await it.open(`<a href="${next}">Go</a>`);
  const second = ['text "Second"', 'button "On"'];
  const arrived = outline((await it.ok("click", page.at("Go"))).elements);
  assert.deepEqual(arrived.lines, second);
  assert.deepEqual(await it.lines("click", arrived.at("On")), [...second, 'text "Third"']);
  const { tab_id, elements } = await it.ok("open_tab", { url: next });
  assert.deepEqual([outline(elements).lines, await it.lines("switch_tab", { tab_id })], [second, second]);
  await it.ok("close_tab", { tab_id });
});

test("arriving at a site that is not allowed shows nothing of it, and asks for nothing", async () => {
  const { tab_id, elements, note } = await it.ok("open_tab", { url: it.serve("<p>Private</p>", "locked.test") });
  assert.equal(elements, undefined);
  assert.match(note, /browser_get_elements/);
  await it.ok("close_tab", { tab_id });
});

test("a heading or a dialog that is new is named once, though a control stands under it", async () => {
  const page = await it.open(`<h1 id=h>Draft</h1><button onclick="d.showModal()">Rename</button>
    <dialog id=d aria-label=Name><button onclick="d.close(); h.textContent = 'Plan'">Yes</button></dialog>`);
  const opened = outline((await it.ok("click", page.at("Rename"))).elements);
  assert.deepEqual(opened.lines.filter((line) => line.startsWith("dialog")), ['dialog "Name"']);
  const closed = await it.lines("click", opened.at("Yes"));
  assert.deepEqual(closed.filter((line) => line.startsWith("heading")), ['heading "Plan"']);
});

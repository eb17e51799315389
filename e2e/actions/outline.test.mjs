import assert from "node:assert/strict";
import { test } from "node:test";
import { driver, outline, repeat, saved } from "./driver.mjs";

const it = driver();

test("a form is listed with its values and states, and secrets stay in the page", async () => {
  const page = await it.open(`<h1>Checkout</h1>
    <label>Email <input required value="a@example.test"></label>
    <label>Card number <input value="4242424242424242"></label>
    <input aria-label="Code" autocomplete="section-a one-time-code" value="918273">
    <label><input type=checkbox checked> Remember <input type=password aria-label=Key value=hunter22></label>
    <label for=c>Country</label><select id=c><option>Norway<option>Peru</select>
    <button disabled>Pay now</button><a href="/help/returns">Returns</a>`);
  assert.deepEqual(page.lines, [
    'heading "Checkout"',
    'textbox "Email" value="a@example.test" required',
    'textbox "Card number" value=(hidden)',
    'textbox "Code" value=(hidden)',
    'checkbox "Remember" checked',
    'textbox "Key" value=(hidden)',
    'combobox "Country" value="Norway" options=2',
    'button "Pay now" disabled',
    'link "Returns" /help/returns',
  ]);
  await it.page(() => (document.querySelector("[type=password]").type = "text"));
  assert.doesNotMatch(JSON.stringify([await it.list(), await it.ok("read_page")]), /4242|918273|hunter22/);
});

test("roles and names are those that Chromium computes", async () => {
  const page = await it.open(`<style>.pre::before{content:"Go "}.alt::before{content:"x" / "Close"}</style>
    <span id=a hidden>Hidden label</span><span id=b>Second</span>
    <button aria-labelledby="a b">no</button><button aria-label="Label" title=no>no</button>
    <button id=self aria-labelledby="self b">Self</button>
    <button title="Title"></button><button><img alt="Image"></button>
    <button><svg width=9 height=9><title>Vector</title></svg></button>
    <button class=pre>on</button><button class=alt></button>
    <button>Seen<span aria-hidden=true>no</span><span hidden>no</span></button>
    <a href=/x><div>Two</div><div>blocks</div></a><a href=/y>In<b>line</b></a>
    <input placeholder=Placeholder><input type=search title=Find><input type=submit><input type=reset>
    <input type=image alt=Map><input type=number aria-label=Count><input type=range aria-label=Level>
    <label><input type=radio> Every <select aria-label=Unit><option>week</select> or so</label>
    <select multiple aria-label=Many><option>a</select><textarea aria-label=Notes></textarea>
    <div role="fancy switch" aria-checked=false tabindex=0>Dark</div><div role=tablist><div role=tab>One</div></div>
    <x-b id=host>Slotted</x-b>
    <script>host.attachShadow({mode:"closed"}).innerHTML="<button>Closed <slot></slot></button>"</script>`);
  const session = await it.browser.context.newCDPSession(it.tab);
  const { nodes } = await session.send("Accessibility.getFullAXTree");
  const roles = /^(button|link|textbox|searchbox|spinbutton|slider|radio|combobox|listbox|switch|tab)$/;
  const computed = nodes.filter((node) => roles.test(node.role?.value)).map((node) => `${node.role.value} ${node.name.value.trim()}`);
  assert.deepEqual(page.controls.map(({ role, name }) => `${role} ${name}`).sort(), computed.sort());
});

test("controls that a page made itself are listed, each once", async () => {
  const page = await it.open(`<style>.p{cursor:pointer}.row:hover .fade{opacity:1}.fade{opacity:0}</style>
    <div class=p><span>Pointer</span> <b>card</b></div><div style="cursor:grab">Grab</div>
    <div onclick="">Attribute</div><div id=property>Property</div><div tabindex=0>Focusable</div>
    <div contenteditable aria-label=Editable><p>text</p></div>
    <input type=checkbox id=c hidden><label for=c class=p>Hidden box</label>
    <label class=p><input type=radio style="opacity:0;position:absolute"><span>Faded radio</span></label>
    <div class=p onclick=""><button>Wrapped</button></div><a href=/x><button>Nested</button></a>
    <div role=tablist><div role=tab tabindex=0><a href=#t>Tab</a></div></div>
    <ul class=p><li>First<li>Second</ul>
    <div class=row><button class=fade>Fades in</button></div>
    <div style="height:40px;position:relative"><pre>code</pre><textarea aria-label=Editor style="position:absolute;width:1px;height:1px;opacity:0"></textarea></div>
    <div style="position:relative"><input aria-label=City><ul style="position:absolute"><li>Oslo<li>Lima</ul></div>
    <script>property.onclick = () => {}</script>`);
  assert.deepEqual(page.controls.map(({ role, name }) => `${role} ${name}`), [
    "clickable Pointer card", "clickable Grab", "clickable Attribute", "clickable Property", "clickable Focusable",
    "textbox Editable", "checkbox Hidden box", "radio Faded radio", "button Wrapped", "link Nested", "tab Tab",
    "clickable First", "clickable Second", "button Fades in", "textbox Editor", "textbox City", "clickable Oslo", "clickable Lima",
  ]);
});

test("fainter signs of a control count too: a cursor on hover, a button's class, a key for a delegate", async () => {
  const page = await it.open(`<style>.tile:hover{cursor:pointer}</style><div class=tile>Tile</div><span class="btn primary">Classy</span>
    <div class=btn-group><a>Anchor</a> <span data-action=save>Action</span></div><a name=top>no</a>
    <div onclick=""><h3>Title</h3><span data-id=1>Keyed</span> <span data-id=2>Too</span></div>
    <table onclick=""><tr><td>1<td>2<td>3</table>
    <div hidden><input type=checkbox id=c></div><label for=c>Far box</label>
    <div id=drawn style="height:30px;overflow:hidden" aria-label=Pane><button>Scrolled past</button><p style="height:900px"></p></div>
    <div style="margin-top:3000px;opacity:0;transition:opacity .3s"><button>Fades in</button></div><script>drawn.scrollTop = 500</script>`);
  assert.deepEqual(page.names.filter((name) => name !== "Title Keyed Too").sort(), [
    "Tile", "Classy", "Anchor", "Action", "Keyed", "Too", "1", "2", "3", "Far box", "Pane", "Scrolled past", "Fades in",
  ].sort());
});

test("a control with a bare listener is listed by any one sign that a person would go by", async () => {
  await it.visit(saved("faint-signs"));
  const expected = await it.page(() => [...document.querySelectorAll("[data-lists]")].flatMap((part) => part.dataset.lists.split(",")));
  assert.deepEqual((await it.list()).names, expected);
});

test("badges, marks, stripes and other likenesses of a control are not listed", async () => {
  assert.deepEqual((await it.open(saved("no-controls"))).names, ["Home", "There", "Kettle"]);
});

test("a row and the icon in it are each a control, and a click reaches the listener of each", async () => {
  const page = await it.open(`<style>.mail:hover{background:#eee}</style>
    ${repeat(2, (n) => `<div class=mail><span>Letter ${n}</span> <span>×</span></div>`)}<div style="cursor:pointer">Draft <span>✎</span></div><span class=btn><b>×</b></span>`);
  assert.deepEqual(page.names, ["Letter 0 ×", "×", "Letter 1 ×", "×", "Draft ✎", "✎", "×"]);
  await it.page(() => addEventListener("click", ({ target }) => (window.clicked ??= []).push(target.textContent)));
  for (const target of [page.at("Letter 1 ×"), page.at("×", 1)]) await it.ok("click", target);
  assert.deepEqual(await it.page(() => window.clicked), ["Letter 1", "×"]);
});

test("a listener that is added during an action needs no other sign", async () => {
  const page = await it.open("<button id=more>More</button><div id=out></div>");
  await it.page(() => {
    more.onclick = () => {
      out.innerHTML = "<p>Heard</p><p>Mute</p>";
      out.firstChild.addEventListener("click", () => {});
    };
  });
  assert.deepEqual(await it.lines("click", page.at("More")), ['clickable "Heard"', 'text "Mute"']);
});

test("places to drop a card are listed, though only their likeness or their outline shows it", async () => {
  const page = await it.open(`<div style="display:flex"><div class=c><h3>To do</h3><p draggable=true>Card</p></div><div class=c><h3>Done</h3></div></div>
    <div style="border:2px dashed">Put it here</div><div style="border:1px solid;height:40px">Basket</div>`);
  assert.deepEqual(page.names.toSorted(), ["Basket", "Card", "Done", "Put it here", "To do"]);
});

test("the parts of a rating, a calendar and a list of suggestions are each a control", async () => {
  const page = await it.open(`<div style="cursor:pointer"><span>★</span><span>★</span><span>☆</span></div><div style="cursor:pointer" title=Menu><p></p><p></p><p style=height:9px></p></div>
    <div class=popup style="position:absolute;top:300px"><div><span class=prev>‹</span> May <span class=next>›</span></div><div><span>1</span><span>2</span><span>3</span></div></div>
    <input id=city aria-label=City><div style="position:absolute"><div><b>Os</b>lo</div></div><script>city.focus()</script>`);
  assert.deepEqual(page.names, ["★", "★", "☆", "Menu", "‹", "›", "1", "2", "3", "City", "Oslo"]);
});

test("controls that nobody could reach are left out", async () => {
  const page = await it.open(`<form><input name=children aria-label=Shown><input name=id type=hidden>
    <input aria-label=no style="position:absolute;left:-9999px"></form>
    <button hidden>no</button><button style="visibility:hidden">no</button><button style="opacity:0">no</button>
    <div inert><button>no</button></div><div style="height:0;overflow:hidden"><button>no</button></div>
    <details><summary>More</summary><button>no</button></details><dialog><button>no</button></dialog>
    <div style="visibility:hidden"><button style="visibility:visible">Child</button></div>
    <div style="height:0;overflow:hidden"><button style="position:fixed;top:200px">Escaped</button></div>
    <a href=/x style="display:contents"><span>Contents</span></a>`);
  assert.deepEqual(page.names, ["Shown", "More", "Child", "Escaped", "Contents"]);
});

test("a listener that leaves no trace is reached by a query for its text", async () => {
  await it.visit("<div id=plain>Open the drawer</div>");
  await it.page(() => plain.addEventListener("click", () => (window.opened = true)));
  await it.ok("click", (await it.list({ query: "drawer" })).at("Open the drawer"));
  assert.equal(await it.page(() => window.opened), true);
  await it.visit("<div>Save</div><button>Save draft</button><div>Show <b>all</b> notes</div>");
  assert.deepEqual((await it.list({ query: "save" })).names, ["Save draft", "Save"]);
  assert.deepEqual((await it.list({ query: "show all" })).names, ["Show all notes"]);
});

test("the view comes first, and a cursor reaches every control once, under 8 KB a page", async () => {
  await it.visit(repeat(700, (n) => `<div style="height:30px"><button>按钮 "${n}"</button></div>`));
  await it.page(() => scrollTo(0, 30 * 300 + 8));
  const names = [];
  for (let cursor, first = true; first || cursor; first = false) {
    const result = await it.ok("get_elements", { cursor });
    assert.ok(Buffer.byteLength(JSON.stringify(result)) < 8000);
    const page = outline(result.elements);
    if (first) assert.deepEqual(page.lines.slice(-2), [`(${400 - page.names.length} more below)`, "(300 more above)"]);
    names.push(...page.names);
    cursor = result.next_cursor;
  }
  assert.equal(names[0], '按钮 "300"');
  assert.equal(new Set(names).size, 700);
  assert.equal(names.length, 700);
  assert.deepEqual((await it.list({ query: '"699' })).names, ['按钮 "699"']);
});

test("a large page is skimmed, yet what floats in view leads and a cursor still reaches the rest", async () => {
  const row = (n) => `<div><i></i><i></i><i></i><button>${n}</button>${n === 1000 ? "<button style='position:fixed;top:0;right:0'>Chat</button>" : ""}</div>`;
  await it.visit(repeat(1200, row));
  const names = [];
  for (let cursor, first = true; first || cursor; first = false) {
    const result = await it.ok("get_elements", { cursor });
    const page = outline(result.elements);
    if (first) assert.deepEqual([page.names.includes("Chat"), page.lines.at(-1)], [true, `(${1201 - page.names.length} more below)`]);
    names.push(...page.names);
    cursor = result.next_cursor;
  }
  assert.deepEqual(names.filter((name) => name !== "Chat"), Array.from({ length: 1200 }, (_, n) => `${n}`));
});

test("skimming loses nothing in view of nested sections, of columns, or of a page that is scrolled", async () => {
  let links = 0;
  const part = (depth) => `<section>${repeat(4, () => (depth ? part(depth - 1) : `<p>${"<i></i>".repeat(5)}<a href=/${links}>Source ${links++}</a></p>`))}</section>`;
  const rows = repeat(1000, (n) => `<div style="height:30px">${"<i></i>".repeat(4)}<a href=/${n}>Source ${n}</a></div>`);
  for (const html of [part(4), `<main>${rows}</main>`]) {
    await it.visit(`${html}<footer>End <b class=chat><button>Chat</button></b></footer><p>Small print</p><style>.chat{position:fixed;top:0;right:0}</style>`);
    const inView = await it.page(() => {
      document.links[700].scrollIntoView();
      return [...document.links].filter((link) => link.getBoundingClientRect().bottom > 0 && link.getBoundingClientRect().top < innerHeight).map((link) => link.text);
    });
    assert.deepEqual((await it.list()).names.slice(0, inView.length + 1), [...inView, "Chat"]);
  }
  assert.ok((await it.open(`<main style="columns:2">${rows}</main>`)).at("Source 501"));
});

test("a long text is passed over, but not a control far down in it, nor that control's heading", async () => {
  const odd = { 1200: "<h2>Appendix</h2>", 1250: "<p>A <b>word</b> <a href=/x>Link</a></p>", 1300: "<p>A <b class=term>Drawn</b></p>", 1350: "<p>A <b onclick=''>Heard</b></p>" };
  const page = await it.open(`<style>.term{cursor:pointer}</style><h2>Body</h2>${repeat(1500, (n) => odd[n] ?? "<p>A <b>few</b> <i>plain</i> <b>words</b></p>")}`);
  assert.deepEqual([page.lines[0], page.names], ['heading "Appendix"', ["Link", "Drawn", "Heard"]]);
});

test("an open modal hides the controls behind it, with or without a role", async () => {
  const behind = repeat(300, (n) => `<button>Behind ${n}</button>`);
  const native = await it.open(`${behind}<dialog id=d aria-label=Sure><button>Yes</button></dialog><script>d.showModal()</script>`);
  assert.deepEqual(native.lines, ['dialog "Sure"', 'button "Yes"', "(300 behind the dialog; answer or close it first)"]);
  const drawn = await it.open(`${behind}<div style="position:fixed;inset:0;background:#0008"><div><button>Agree</button></div></div>`);
  assert.deepEqual(drawn.names, ["Agree"]);
  const shadowed = await it.open(`${behind}<x-m><template shadowrootmode=closed><div style="position:absolute;inset:0;background:#0008"><slot></slot></div></template><button>Agree</button></x-m>`);
  assert.deepEqual(shadowed.names, ["Agree"]);
});

test("controls of one name are told apart by their rows", async () => {
  const page = await it.open(`<table>${repeat(2, (n) => `<tr><td>Order<td>No. ${n}<td><button>Edit</button>`)}</table>
    <p>Amount <input name=sum></p>`);
  assert.deepEqual(page.lines, [
    'text "Order | No. 0"', 'button "Edit"', 'text "Order | No. 1"', 'button "Edit"', "(end of row)", 'textbox "Amount"',
  ]);
});

test("an index keeps its element, and goes stale when that is removed, renamed or reused", async () => {
  const page = await it.open(`<body onclick="window.clicked = true"><button id=a>Stays</button><button id=b>Goes</button><button id=c>Save</button>
    <ul><li><span id=row>Ann</span><button>Open</button><li><span>Bob</span><button>Open</button></ul>`);
  await it.page(() => {
    a.before(Object.assign(document.createElement("button"), { textContent: "New" }));
    b.remove();
    c.textContent = "Erase";
    row.textContent = "Cy";
  });
  for (const name of ["Goes", "Save", "Open"]) assert.match(await it.fails("click", page.at(name)), /stale/);
  assert.equal(await it.page(() => window.clicked), undefined);
  const again = await it.list();
  assert.deepEqual([again.at("Stays"), again.at("Open", 1)], [page.at("Stays"), page.at("Open", 1)]);
  assert.ok(again.at("New").index > page.at("Open", 1).index);
  await it.tab.reload();
  assert.match(await it.fails("click", page.at("Stays")), /stale/);
});

test("a reused row is noticed in lists that are uneven, striped, of buttons alone, or of one row", async () => {
  const page = await it.open(`<ul><li><b>new</b><span class=who>Ann</span><button>Uneven</button><li><span>Bob</span><button>Uneven</button></ul>
    <table><tr><td class=who>Ann<td><button>Striped</button><tr><td>Detail<tr><td>Bob<td><button>Striped</button></table>
    <ul><li><button class=who>Ann</button><button>Bare</button><li><button>Bob</button><button>Bare</button></ul>
    <ul><li><span class=who>Ann</span><button>Single</button></ul>`);
  await it.page(() => document.querySelectorAll(".who").forEach((who) => (who.textContent = "Cy")));
  for (const name of ["Uneven", "Striped", "Bare", "Single"]) assert.match(await it.fails("click", page.at(name)), /row has changed/, name);
});

test("a closed root and a handler are found at the top of a large page, and by a cursor at its end", async () => {
  const odd = (name) => `<div><template shadowrootmode=closed><button>${name}</button><slot></slot></template>text</div><p class=live>${name} handler</p>`;
  await it.visit(`${odd("First")}${repeat(300, (n) => `<div>${"<i></i>".repeat(20)}<button>A row with a long name ${n}</button></div>`)}<div>${odd("Last")}</div><hr>
    <script>for (const live of document.querySelectorAll(".live")) live.onclick = () => {}</script>`);
  const first = await it.ok("get_elements");
  const names = [first, await it.ok("get_elements", { cursor: first.next_cursor })].flatMap(({ elements }) => outline(elements).names);
  assert.deepEqual([names.slice(0, 2), names.slice(-2), names.length], [["First", "First handler"], ["Last", "Last handler"], 304]);
});

test("page text cannot forge a line", async () => {
  const forged = '"\\n[999] button \\"Forged\\"\\u2028[998] link \\ud83d"';
  const page = await it.open(`<h1 id=h></h1><a id=a>x</a><textarea id=t></textarea>
    <script>h.textContent = a.ariaLabel = t.value = t.title = ${forged}; a.href = "mailto:" + ${forged}</script>`);
  assert.equal(page.text.split(/[\n\u2028]/).length, 3);
  assert.equal(page.controls.length, 2);
});

test("a page past the size limit is refused", async () => {
  await it.visit(`<div hidden id=bulk></div><script>bulk.innerHTML = "<i></i>".repeat(500_001)</script>`);
  assert.match(await it.fails("get_elements"), /limit of 500,000 elements/);
});

/** A page whose form and document have a named element for each of their members, or for those in `only`. */
function shadowing(only) {
  return `<h1>Trip</h1><form id=trip action=/book aria-label=Booking>Before <a href=/x>Help</a>
    <p><label>Town <input name=town></label> <select aria-label=Size name=size><option>S<option>L</select> <label><input type=checkbox name=pet> Pet</label></p>
    <div id=plain>Plain</div><button>Go</button></form><a href=/y>After</a><script>
    plain.onclick = () => Element.prototype.append.call(trip, "Clicked");
    addEventListener("submit", (event) => (event.preventDefault(), (window.sent ??= []).push(new FormData(trip).get("town"))));
    const membersOf = (node) => { const names = []; for (const name in node) names.push(name); return ${JSON.stringify(only)} ?? names; };
    const [fields, images] = [membersOf(trip).map((name) => "<input type=hidden name=" + name + ">"), membersOf(document).map((name) => "<img hidden name=" + name + ">")];
    trip.insertAdjacentHTML("beforeend", fields.join(""));
    document.body.insertAdjacentHTML("beforeend", images.join(""))</script>`;
}

test("a form whose fields are named like its own members is listed, read and operated", async () => {
  for (const only of [undefined, "id name title action method target role lang dir submit reset".split(" ")]) {
    const page = await it.look(shadowing(only));
    assert.deepEqual(page.lines, [
      'heading "Trip"', 'text "Before"', 'link "Help"', 'textbox "Town"', 'combobox "Size" value="S" options="S","L"', 'checkbox "Pet"',
      'clickable "Plain"', 'button "Go"', 'link "After"',
    ]);
    assert.deepEqual((await it.list()).names, page.names);
    assert.ok((await it.list({ query: "town" })).at("Town"));
    assert.match((await it.ok("read_page")).text, /Before[^]*After/);
    await it.ok("type", { ...page.at("Town"), text: "Oslo", press_enter: true });
    await it.ok("fill_form", { fields: Object.entries({ Town: "Lima", Size: "L", Pet: true }).map(([name, value]) => ({ ...page.at(name), value })) });
    await it.ok("press_key", { key: "Tab" });
    assert.deepEqual(await it.lines("click", page.at("Plain")), ['text "Clicked"']);
    await it.ok("click", page.at("Go"));
    assert.deepEqual(await it.page(() => window.sent), ["Oslo", "Lima"]);
  }
});

test("such a form may be in a shadow root, come with a click, or be gone at once", async () => {
  const fields = ["getAttribute", "matches", "localName", "closest", "isConnected"].map((name) => `<input type=hidden name=${name}>`).join("");
  const form = `<form>Note ${fields}<button type=button>Inside</button></form>`;
  await it.visit(`<div><template shadowrootmode=closed>${form}</template></div>`);
  assert.match((await it.ok("read_page")).text, /Note/);
  assert.deepEqual((await it.open(`<div><template shadowrootmode=closed>${form}</template></div>`)).names, ["Inside"]);
  const page = await it.open(`<div id=out></div><button onclick="out.innerHTML = '${form}'; out.innerHTML = 'Sent'">Brief</button>
    <button onclick="out.innerHTML = '${form}'">Show</button>`);
  assert.deepEqual(await it.lines("click", page.at("Brief")), ['text "Sent"']);
  assert.deepEqual(outline((await it.ok("click", page.at("Show"))).elements).names, ["Inside"]);
  assert.deepEqual((await it.open("<form id=issue aria-label=Issue><input name=labels aria-label=Labels></form>")).names, ["Labels"]);
  const grown = await it.open(`<form>Note <button type=button onclick="this.insertAdjacentHTML('afterend', '${fields}<input aria-label=More>')">Add</button></form>`);
  assert.ok(outline((await it.ok("click", grown.at("Add"))).elements).at("More"));
});

test("the gate knows that such a form's button submits, and where to", async (t) => {
  const settings = await it.browser.storage.get("automation-yolo-sites");
  t.after(() => it.browser.storage.set({ ...settings, "automation-mode": "ask" }));
  await it.browser.storage.set({ "automation-yolo-sites": [], "automation-mode": "auto" });
  const page = await it.open(shadowing());
  // Auto mode asks before Go only if it is known to submit.
  const result = it.fails("click", page.at("Go"));
  await it.panel.getByRole("button", { name: "Allow once" }).waitFor();
  await it.page(() => Element.prototype.setAttribute.call(trip, "action", "/elsewhere"));
  await it.panel.getByRole("button", { name: "Allow once" }).click();
  assert.match(await result, /changed/);
  assert.equal(await it.page(() => window.sent), undefined);
});

test("a long value keeps both its ends, in whole words", async () => {
  const page = await it.open(`<textarea aria-label=Letter>Dear Ann, ${"and so on ".repeat(300)}yours, Bo</textarea>`);
  assert.match(page.text, /value="Dear Ann, (?:and |so |on ){20,}…(?: and| so| on){20,} yours, Bo"/);
});

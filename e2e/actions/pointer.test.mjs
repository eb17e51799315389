import assert from "node:assert/strict";
import { test } from "node:test";
import { driver, outline, repeat } from "./driver.mjs";

const it = driver();
const log = () => it.page(() => window.log);
const LOG = "<script>window.log = []</script>";

test("a click is the whole sequence of a real one, at the element's own coordinates", async () => {
  const page = await it.open(`${LOG}<button id=b style="position:absolute;left:100px;top:50px;width:40px;height:20px">Go</button><script>
    for (const type of "pointerover mouseenter pointerdown mousedown focus pointerup mouseup click".split(" "))
      b.addEventListener(type, (event) => log.push(type + (type === "click" ? " " + [event.clientX, event.clientY, event.detail] : "")))</script>`);
  const outcome = await it.ok("click", { index: `${page.at("Go").index}`, tab_id: null });
  assert.deepEqual(await log(), ["pointerover", "mouseenter", "pointerdown", "mousedown", "focus", "pointerup", "mouseup", "click 120,60,1"]);
  assert.deepEqual(outcome, { changed: false, target: { role: "button", name: "Go" }, host: new URL(it.site.url()).host });
});

test("an outcome has the text and controls that appeared", async () => {
  const page = await it.open(`<button aria-expanded=false onclick="this.ariaExpanded = true; more.hidden = false">More</button>
    <div id=more hidden><p>Three left</p><a href=/buy>Buy</a></div><button>Same</button>
    <input type=checkbox id=c hidden><label for=c>Gift</label>`);
  assert.deepEqual(outline((await it.ok("click", page.at("More"))).elements).lines, ['text "Three left"', 'link "Buy"', 'button "More" expanded']);
  assert.equal((await it.ok("click", page.at("Gift"))).checked, true);
});

test("a disabled or covered target is an error that names the cause", async () => {
  const page = await it.open(`${LOG}<body onclick="log.push(1)"><fieldset disabled><button>Off</button></fieldset>
    <div style="position:relative"><button>Under</button><div role=dialog aria-label="Cookie notice" style="position:absolute;inset:0"></div></div>
    <input type=file aria-label=Photo>`);
  assert.match(await it.fails("click", page.at("Off")), /disabled/);
  assert.match(await it.fails("click", page.at("Under")), /covered by dialog "Cookie notice"/);
  assert.match(await it.fails("click", page.at("Photo")), /browser_upload/);
  assert.deepEqual(await log(), []);
});

test("a target is found where it shows: half covered, wrapped, deep in scrollers, or around another control", async () => {
  const page = await it.open(`${LOG}<body onclick="log.push(event.target.id)">
    <header style="position:sticky;top:0;height:80px;background:#eee;z-index:1"></header>
    <div style="position:relative"><button id=half style="width:200px">Half</button><div style="position:absolute;inset:0;width:160px"></div></div>
    <p style="width:20ch;font-family:monospace;line-height:3">aaaaaaaaaaaaaaa <a id=wrapped href="javascript:void log.push('ran')">two rows</a> bbbbbbbbbb</p>
    <div id=card style="cursor:pointer;width:300px;display:grid;grid:40px/1fr 1fr 1fr">Card<button id=inner>Drop</button></div>
    <div style="margin-top:2000px;height:99px;overflow:auto;scroll-behavior:smooth"><div style="margin-top:900px;width:99px;overflow:auto"><button id=deep style="margin-left:900px">Deep</button></div></div>`);
  for (const name of ["Deep", "Half", "two rows", "Card"]) await it.ok("click", page.at(name));
  assert.deepEqual(await log(), ["deep", "half", "wrapped", "ran", "card"]);
});

test("a target is found in odd shapes and narrow gaps", async () => {
  const page = await it.open(`${LOG}<body onclick="log.push(event.target.id); return false">
    <svg width=400 height=200><circle id=ring role=button aria-label=ring cx=100 cy=100 r=85 fill=none stroke=red stroke-width=3 />
      <line id=line role=button aria-label=line x1=220 x2=390 y1=50 y2=50 stroke=red stroke-width=8 /></svg>
    <div style="position:relative"><button id=slit style="width:400px">slit</button><i style="position:absolute;inset:0;width:150px"></i><i style="position:absolute;inset:0 0 0 165px"></i></div>
    <div style="width:400px;height:200px;overflow:auto"><div style="position:sticky;top:0;height:120px;width:2000px;z-index:1"></div>
      <div style="display:flex;width:2000px;margin:500px 0"><div style="position:sticky;left:0;width:260px"></div><button id=frozen style="margin-left:900px">frozen</button></div></div>
    <img usemap=#m width=200 height=3000 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
    <map name=m><area id=corner alt=corner href=# shape=poly coords="0,2500,200,2500,200,2530,30,2530,30,2700,0,2700"></map>`);
  const names = ["ring", "line", "slit", "frozen", "corner"];
  for (const name of names) await it.ok("click", page.at(name));
  assert.deepEqual(await log(), names);
});

test("a tooltip does not make its control stale", async () => {
  const page = await it.open(`${LOG}<body onclick="log.push(event.target.id)"><button id=icon title=Icon style="padding:9px" onmouseenter="removeAttribute('title')"></button>
    <button id=save onmouseenter="lastChild.hidden = false">Save<span hidden role=tooltip style="position:absolute;top:99px">Keeps it</span></button>`);
  for (const name of ["Icon", "Save"]) await it.ok("click", page.at(name));
  assert.deepEqual(await log(), ["icon", "save"]);
});

test("of two modal dialogs, the one in front takes keys and is named as the cover", async () => {
  const page = await it.open(`${LOG}<dialog id=a><button>Behind</button></dialog><dialog id=b aria-label=Front><button onclick="log.push(1)">Yes</button></dialog>
    <script>a.showModal()</script>`);
  await it.page(() => b.showModal());
  await it.ok("press_key", { ...(await it.list()).at("Yes"), key: "Enter" });
  assert.deepEqual(await log(), [1]);
  assert.match(await it.fails("click", page.at("Behind")), /covered by dialog "Front"/);
});

test("an outcome leaves out a clock, but has a counter, a toast and the browser's own complaint", async () => {
  const page = await it.open(`<p id=clock>12:00:00</p><p id=count>0</p><p id=toast style="opacity:0;transition:.1s">Saved</p><button>Idle</button>
    <button onclick="count.textContent++; getComputedStyle(toast).opacity; toast.style.opacity = 1">Add</button><form><input required aria-label=Name><button>Send</button></form>
    <script>let seconds = 0; setInterval(() => (clock.textContent = "12:00:" + String(++seconds % 60).padStart(2, 0)), 40)</script>`);
  assert.equal((await it.ok("click", page.at("Idle"))).changed, false);
  assert.equal((await it.ok("click", page.at("Add"))).elements, 'text "1"\ntext "Saved"');
  assert.match((await it.ok("click", page.at("Send"))).elements, /^text "Please fill .*\n.*textbox "Name" required focused$/);
});

test("the end of a list that loads more is not the end", async () => {
  await it.visit(`<p style="height:110vh"></p><script>onscroll = () => setTimeout(() => (document.querySelector("p").style.height = "300vh"), 250)</script>`);
  assert.equal((await it.ok("scroll", { direction: "down" })).at_end, false);
});

test("a target is waited for until it is enabled and still", async () => {
  const page = await it.open(`${LOG}<button id=b disabled onclick="log.push(b.getBoundingClientRect().left)" style="position:absolute;left:0">Late</button>
    <div style="height:3000px"></div><button id=far disabled onclick="log.push('far')">Far</button>`);
  const clicked = it.ok("click", page.at("Late"));
  await it.page(() => {
    b.animate([{ left: "0px" }, { left: "300px" }], { duration: 900, fill: "forwards" });
    setTimeout(() => (b.disabled = false), 400);
  });
  await clicked;
  assert.deepEqual(await log(), [300]);
});

test("hover opens a scripted menu, and a click on a file picker names the upload", async () => {
  const page = await it.open(`<div id=host><button>Scripted</button><a hidden id=item href=/x>Item</a></div>
    <button onclick="Object.assign(document.createElement('input'), {type: 'file'}).click()">Upload</button>
    <script>host.addEventListener("mouseenter", () => (item.hidden = false))</script>`);
  assert.deepEqual(outline((await it.ok("hover", page.at("Scripted"))).elements).names, ["Item"]);
  assert.match((await it.ok("click", page.at("Upload"))).note, /file picker; call browser_upload/);
});

test("a row that shows its buttons under the pointer is still the row that was listed", async () => {
  const page = await it.open(`<div onclick="window.opened = event.target === this" onmouseenter="firstElementChild.hidden = false">Mail from Bob <button hidden>Archive</button></div>`);
  await it.ok("click", page.at("Mail from Bob"));
  assert.equal(await it.page(() => window.opened), true);
});

test("a drag works with HTML drag-and-drop, its effects and a half-covered zone", async () => {
  const page = await it.open(`${LOG}<div id=card draggable=true>Card</div><div id=zone class=dropzone style="margin-top:1500px;height:80px">Done</div>
    <i style="position:absolute;width:70%;height:80px;margin-top:-80px"></i><script>
    card.addEventListener("dragstart", ({ dataTransfer }) => { dataTransfer.setData("text/plain", "card-1"); dataTransfer.effectAllowed = "move" });
    card.addEventListener("dragend", (event) => log.push(event.dataTransfer.dropEffect));
    zone.addEventListener("dragover", (event) => event.dataTransfer.effectAllowed === "move" && event.preventDefault());
    zone.addEventListener("drop", (event) => log.push(event.dataTransfer.getData("text/plain")))</script>`);
  await it.ok("drag", { ...page.at("Card"), to_index: page.at("Done").index });
  assert.deepEqual(await log(), ["card-1", "move"]);
});

test("a drag works with a captured pointer, in steps", async () => {
  const page = await it.open(`${LOG}<div id=knob style="cursor:grab;width:40px">Knob</div><button id=goal style="margin:200px">Goal</button><script>
    let moves = 0;
    knob.addEventListener("pointerdown", (event) => knob.setPointerCapture(event.pointerId));
    knob.addEventListener("pointermove", (event) => (moves += event.buttons === 1 && knob.hasPointerCapture(event.pointerId)));
    knob.addEventListener("pointerup", (event) => log.push(moves > 5, document.elementFromPoint(event.clientX, event.clientY).id))</script>`);
  await it.ok("drag", { ...page.at("Knob"), to_index: page.at("Goal").index });
  assert.deepEqual(await log(), [true, "goal"]);
  await it.tab.waitForFunction(() => `${Element.prototype.setPointerCapture}`.includes("native code"));
});

test("scrolling moves whichever element really scrolls, and lists what came into view", async () => {
  const rows = (name) => repeat(30, (n) => `<div style="height:40px"><button>${name} ${n}</button></div>`);
  const page = await it.open(`<body style="margin:0;height:100vh;overflow:hidden;display:flex">
    <div id=side style="width:150px;height:200px;overflow:auto">${rows("Side")}</div><div id=pane style="flex:1;overflow:auto">${rows("Row")}</div>`);
  const positions = () => it.page(() => [side.scrollTop, pane.scrollTop > 0]);
  const scrolled = await it.ok("scroll", { direction: "down" });
  assert.deepEqual([scrolled.at_end, await positions()], [true, [0, true]]);
  assert.ok(outline(scrolled.elements).names.includes("Row 29"));
  const inner = await it.ok("scroll", { direction: "Down", ...page.at("Side 0") });
  assert.deepEqual([inner.scroll_y, inner.at_end, await positions()], [160, false, [160, true]]);
});

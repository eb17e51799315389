import assert from "node:assert/strict";
import { test } from "node:test";
import { AS_SHIPPED, driver, outline, saved } from "./driver.mjs";

const it = driver(AS_SHIPPED);
const log = () => it.page(() => window.log.splice(0));
const LOG = "<script>window.log = []</script>";

test("a click lands on the control's own words, in a wide item and over an open branch", async () => {
  assert.match((await it.ok("click", (await it.open(saved("label-in-wide-item"))).at("Receipts"))).elements, /Opened Receipts/);
  const menu = await it.open(saved("open-branch-title"));
  await it.ok("click", menu.controls[0]);
  assert.equal(await it.page(() => branch.hidden), true);
});

test("the title of a branch that is taller than the view is reached, and not its arrow or a leaf", async () => {
  const page = await it.open(`${LOG}<ul role=tree onclick="log.push(event.target.id)"><li role=treeitem aria-label=Years aria-expanded=true>
    <i id=arrow>▾</i> <b id=years>Years</b><div style="margin-left:20px">${"<div id=leaf>1999</div>".repeat(200)}</div></ul>`);
  await it.page(() => scrollTo(0, 2000));
  await it.ok("click", page.at("Years"));
  assert.deepEqual(await log(), ["years"]);
});

test("each button, a double click and held keys give the events of real ones", async () => {
  const page = await it.open(`${LOG}<button id=b>Row</button><script>
    for (const type of "mousedown mouseup click auxclick dblclick contextmenu".split(" "))
      b.addEventListener(type, (event) => log.push([type, event.button, event.detail, event.shiftKey ? "shift" : "", event.ctrlKey ? "ctrl" : ""].join(" ").trim()))</script>`);
  for (const [how, events] of [
    [{ count: 2 }, ["mousedown 0 1", "mouseup 0 1", "click 0 1", "mousedown 0 2", "mouseup 0 2", "click 0 2", "dblclick 0 2"]],
    [{ button: "right" }, ["mousedown 2 1", "contextmenu 2 0", "mouseup 2 1", "auxclick 2 1"]],
    [{ button: "Middle" }, ["mousedown 1 1", "mouseup 1 1", "auxclick 1 1"]],
    [{ modifiers: ["shift", "Control"] }, ["mousedown 0 1 shift ctrl", "mouseup 0 1 shift ctrl", "click 0 1 shift ctrl"]],
  ]) {
    await it.ok("click", { ...page.at("Row"), ...how });
    assert.deepEqual(await log(), events);
  }
  assert.match(await it.fails("click", { ...page.at("Row"), count: 3 }), /`count` must be 1 or 2/);
  assert.match(await it.fails("click", { ...page.at("Row"), modifiers: ["Hyper"] }), /one of Control, Alt, Shift, Meta/);
  assert.deepEqual(await log(), []);
});

test("a double click opens a row, also one that its first click draws anew", async () => {
  const opened = await it.ok("click", { ...(await it.open(saved("double-click"))).at("Buy stamps"), count: 2 });
  assert.deepEqual(outline(opened.elements).names, ["Task"]);
  const page = await it.open(`${LOG}<div onclick="innerHTML = innerHTML" ondblclick="log.push('opened')"><button>Notes</button></div>`);
  await it.ok("click", { ...page.at("Notes"), count: 2 });
  assert.deepEqual(await log(), ["opened"]);
});

test("the second click is not made on a control that the first has turned into another", async () => {
  const page = await it.open(`${LOG}<button onclick="log.push(textContent); textContent = 'Delete for good'">Archive</button>`);
  assert.match((await it.ok("click", { ...page.at("Archive"), count: 2 })).note, /second was not made/);
  assert.deepEqual(await log(), ["Archive"]);
});

test("a link opens once in a new tab by Control or the middle button, unless the page takes the click", async () => {
  const next = it.serve("<title>Next</title>");
  const page = await it.open(`<a href="${next}">Plain</a> <a href="${next}" onclick="return false">Taken</a>`);
  const count = async () => (await it.ok("list_tabs")).tabs.filter(({ url }) => url === next).length;
  for (const how of [{ modifiers: ["Control"] }, { button: "middle" }]) {
    const { new_tab, navigated } = await it.ok("click", { ...page.at("Plain"), ...how });
    assert.deepEqual([new_tab.title, navigated, await count()], ["Next", undefined, 1]);
    await it.ok("close_tab", { tab_id: new_tab.tab_id });
    await it.tab.bringToFront();
  }
  await it.ok("click", { ...page.at("Taken"), modifiers: ["Control"] });
  await it.ok("click", { ...page.at("Plain"), button: "right" });
  assert.equal(await count(), 0);
});

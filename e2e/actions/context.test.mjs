import assert from "node:assert/strict";
import { test } from "node:test";
import { driver, repeat, saved } from "./driver.mjs";

const it = driver();

test("a button with a name of its own stands under its own row, and a query brings the row's controls", async () => {
  const page = await it.open(`${saved("button-under-wrong-row")}<button>Add</button>`);
  const oboe = ['text "Oboe | Overdue"', 'button "Write off"', 'button "Recall"'];
  assert.deepEqual(page.lines.slice(3), ['text "Cello | Lent in May"', 'button "Recall"', ...oboe, "(end of row)", 'button "Add"']);
  assert.deepEqual((await it.list({ query: "overdue oboe" })).lines.slice(1), oboe);
  assert.equal((await it.ok("click", page.at("Write off"))).target.context, "Oboe Overdue");
  await it.visit(`<table>${repeat(3, (n) => `<tr><td><a href=/${n}>Case ${n}</a><td>Open<td><button>Close</button>`)}</table>`);
  assert.deepEqual((await it.list({ query: "Case 1" })).lines, ['text "Case 1 | Open"', 'link "Case 1" /1', 'button "Close"']);
});

test("a query that finds nothing says what to try", async () => {
  await it.visit("<button>Go</button>");
  assert.match((await it.ok("get_elements", { query: "zebra" })).note, /without a query/);
  assert.deepEqual((await it.list({ query: "" })).names, ["Go"]);
});

test("a heading ends with its card, but not with its bar", async () => {
  const page = await it.open(`<div style="display:flex"><h1>Plans</h1><button>Help</button></div>
    <div>${["Free", "Pro"].map((plan) => `<div class=card><h2>${plan}</h2><p>For all</p><button>Take ${plan}</button></div>`).join("")}</div><button>Compare</button>`);
  const contexts = [];
  for (const name of ["Help", "Take Pro", "Compare"]) contexts.push((await it.ok("hover", page.at(name))).target.context);
  assert.deepEqual(contexts, ["Plans", "Pro For all", "Plans"]);
  assert.deepEqual(page.lines.slice(-4), ['text "For all"', 'button "Take Pro"', 'heading "Plans"', 'button "Compare"']);
});

test("a group of radio buttons keeps its label, as does a field whose label is hidden from readers", async () => {
  const page = await it.open(`<span id=l aria-hidden=true>Town</span><input aria-labelledby=l><hr>
    <div>Size</div><div><label><input type=radio name=s> Small</label><label><input type=radio name=s> Large</label></div><button>Go</button>`);
  assert.deepEqual(page.lines, ['textbox "Town"', 'text "Size"', 'radio "Small"', 'radio "Large"', "(end of row)", 'button "Go"']);
});

test("a long row is listed once, with the end that tells it apart", async () => {
  const start = "Quarterly maintenance of the northern pumping station and its outbuildings, ".repeat(3);
  const page = await it.open(`<table>${repeat(2, (n) => `<tr style="cursor:pointer"><td>${start} part ${n}<td>Lot ${n}<td><button>Edit</button>`)}</table>`);
  assert.equal(page.lines.length, 4);
  assert.match(page.lines[2], /^clickable "Quarterly .*part 1 \| Lot 1"$/);
});

test("a banner that only calls itself modal hides no control", async () => {
  const page = await it.open(`<button>Read</button><div role=dialog aria-modal=true style="position:fixed;bottom:0"><button>Accept</button></div>`);
  assert.deepEqual(page.names, ["Accept", "Read"]);
});

test("a cell that holds only an icon reads as the icon's title", async () => {
  await it.visit(`<table><tr><th>Job<th>State<tr><td>A<td><i class=ok title=Passed></i><tr><td>B<td><svg width=9 height=9><title>Failed</title></svg></table><i title=Unseen></i>`);
  assert.equal((await it.ok("read_page")).text, "| Job | State |\n| --- | --- |\n| A | Passed |\n| B | Failed |");
});

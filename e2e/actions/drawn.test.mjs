import assert from "node:assert/strict";
import { test } from "node:test";
import { driver, saved } from "./driver.mjs";

const it = driver();
const fields = (page, values) => ({ fields: Object.entries(values).map(([name, value]) => ({ ...page.at(name), value })) });

test("a drawn switch has its label and its state, and is set like a checkbox", async () => {
  const page = await it.open(saved("switch-without-state"));
  assert.deepEqual(page.lines, ['heading "Cabin"', 'clickable "Heating" checked', 'clickable "Porch light" unchecked', 'clickable "Sauna" checked']);
  const clicked = await it.ok("click", page.at("Heating"));
  assert.equal(clicked.checked, false);
  assert.match(clicked.elements, /"Heating" unchecked$/);
  await it.ok("fill_form", fields(page, { Heating: "off", "Porch light": false, Sauna: "no" }));
  assert.equal(await it.tab.locator(".on").count(), 0);
});

test("state is read from a class, an attribute, a knob's place, a hidden input or a colour", async () => {
  const pill = (left) => `<div style="position:relative;width:40px;height:20px;border-radius:10px"><i style="position:absolute;left:${left}px;width:16px;height:16px"></i></div>`;
  const page = await it.open(`<style>div>div,div>span{cursor:pointer}</style>
    <div><span class="tab">Day</span> <span class="tab tab--active">Week</span> <span class="tab not-active">Year</span></div>
    <div><span data-state=active>List</span> <span data-state=inactive>Map</span></div>
    <div>Wifi ${pill(22)}</div><div>Radio ${pill(2)}</div><div><span><input type=checkbox checked hidden>Gift</span></div>
    <div><span style="background:#eee">S</span> <span style="background:#06c">M</span> <span style="background:#06c">L</span></div>
    <div><span style="background:#eee">Cancel</span> <span style="background:#06c">Save</span></div>`);
  const marked = Object.fromEntries(page.controls.filter(({ rest }) => rest).map(({ name, rest }) => [name, rest]));
  assert.deepEqual(marked, { Week: "selected", List: "selected", Wifi: "checked", Radio: "unchecked", Gift: "checked", M: "selected", L: "selected" });
});

test("a form sets a drawn dropdown, which is listed with its label", async () => {
  const page = await it.open(saved("submit-after-failed-field"));
  assert.deepEqual(page.lines, ['heading "Milk round"', 'text "Delivery"', 'clickable "Weekly ▾" dropdown', 'textbox "Bottles" value="1"', 'button "Order"']);
  await it.ok("fill_form", fields(page, { "Weekly ▾": "Daily", Bottles: 3 }));
  assert.deepEqual(await it.lines("click", page.at("Order")), ['text "Ordered: 3 bottles, Daily"']);
});

test("a field that fails fails the form, and is named first", async () => {
  const page = await it.open(saved("submit-after-failed-field"));
  const [list, bottles] = [page.at("Weekly ▾").index, page.at("Bottles").index];
  assert.equal(
    await it.fails("fill_form", fields(page, { Bottles: 3, "Weekly ▾": "Hourly" })),
    `Field [${list}] "Weekly ▾" failed. No single option matches "Hourly"; choose from ["Daily", "Weekly", "Monthly"]. Filled: [${bottles}].`,
  );
  for (const value of ["true", "now"]) assert.match(await it.fails("fill_form", fields(page, { Order: value })), /"Order" failed/);
  assert.equal(await it.tab.innerText("#done"), "");
});

test("a choice is set by the name of one beside it, and has its state in the mark before it", async () => {
  const page = await it.open(`<style>.way{cursor:pointer}</style>
    <div>${["Post", "Bike", "Van"].map((way) => `<div class=way onclick="document.querySelector('.selected')?.classList.remove('selected'); firstChild.classList.add('selected')"><i></i>${way}</div>`).join("")}</div>`);
  assert.equal((await it.ok("select", { ...page.at("Post"), options: ["bike"] })).target.name, "Bike");
  await it.ok("fill_form", fields(page, { Post: "Van" }));
  assert.deepEqual((await it.list()).lines, ['clickable "Post"', 'clickable "Bike"', 'clickable "Van" selected']);
});

test("a form picks the option that a combobox offers for its text", async () => {
  const page = await it.open(`<input id=city role=combobox aria-label=City aria-controls=found oninput="found.hidden = !value; ariaExpanded = !!value">
    <ul id=found role=listbox hidden><li role=option onclick="window.picked = city.value = textContent; found.hidden = true">Oslo, Norway</ul>`);
  await it.ok("fill_form", fields(page, { City: "Oslo" }));
  assert.equal(await it.page(() => window.picked), "Oslo, Norway");
});

test("a value given by the wrong action has its plain meaning, or an error with the choices", async () => {
  const page = await it.open(`<form id=form><p><label><input type=checkbox name=ham> Ham</label><label><input type=checkbox name=egg> Egg</label></p>
    <p><label><input type=radio name=hot value=y> Yes</label><label><input type=radio name=hot value=n> No</label></p>
    <select name=size aria-label=Size><option>S<option>L</select></form>`);
  const form = () => it.page(() => Object.fromEntries(new FormData(form)));
  const select = (name, ...options) => ({ ...page.at(name), options });
  await it.ok("select", select("Ham", "ham", "Egg"));
  await it.ok("select", select("Ham", "Ham"));
  assert.equal((await it.ok("select", select("Egg", "off"))).checked, false);
  assert.equal((await it.ok("select", select("Yes", "No"))).target.name, "No");
  assert.equal((await it.ok("type", { ...page.at("Size"), text: "L" })).value, "L");
  assert.match(await it.fails("select", select("Yes", "Maybe")), /choose from \["Yes", "No"\]/);
  assert.match(await it.fails("type", { ...page.at("Size"), text: "XL" }), /choose from \["S", "L"\]/);
  assert.deepEqual(await form(), { ham: "on", hot: "n", size: "L" });
  await it.ok("fill_form", fields(page, { No: "Yes" }));
  assert.equal((await form()).hot, "y");
});

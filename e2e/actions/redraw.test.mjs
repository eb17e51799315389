import assert from "node:assert/strict";
import { test } from "node:test";
import { driver, outline, repeat, saved } from "./driver.mjs";

const it = driver();

/** A page that draws `view` anew from `state` after every click, change or call of `draw`. */
const app = (state, view) => `<style>.row{display:flex;gap:9px}.p{cursor:pointer}</style><div id=root></div><script>
  const state = ${JSON.stringify(state)};
  const draw = () => void (root.innerHTML = (${view})(state));
  root.addEventListener("click", ({ target }) => target.matches("input,select") || draw());
  root.addEventListener("change", ({ target }) => { state[target.name] = target.value; draw() });
  draw()</script>`;

const list = (rows) => app({ rows }, ({ rows }) => `<h1>Visits</h1><div>${rows.map(([who, what], at) => `<div class=row><span>${who}</span><span>${what}</span>
  <button onclick="state.rows[${at}][1]++">More</button><button onclick="state.rows.splice(${at}, 1)">Drop</button></div>`).join("")}</div>
  <button onclick="state.rows.reverse()">Sort</button><button onclick="state.rows.length = 1">Filter</button><button>Idle</button>`);

test("indices outlive a redraw, and the outcome holds only what differs", async () => {
  const page = await it.open(saved("redraw-stale-index"));
  const names = ["Tent", "Stove", "Lantern"];
  const filled = await it.ok("fill_form", { fields: names.map((name) => ({ ...page.at(name), value: true })) });
  assert.deepEqual(await it.page(() => packed), { Tent: true, Stove: true, Lantern: true });
  assert.deepEqual(outline(filled.elements).controls, names.map((name) => ({ ...page.at(name), role: "checkbox", name, rest: "checked" })));
  assert.equal((await it.ok("click", page.at("Stove"))).checked, false);
  assert.deepEqual((await it.list()).at("Maps"), page.at("Maps"));
});

test("an index follows its row, also as that changes, and never passes to another", async () => {
  const page = await it.open(list([["Ann", 1], ["Bob", 5], ["Ann", 7]]));
  assert.deepEqual(await it.lines("click", page.at("More", 1)), ['text "Bob | 6"']);
  assert.deepEqual(await it.lines("click", page.at("More", 1)), ['text "Bob | 7"']);
  assert.deepEqual(await it.lines("click", page.at("Drop", 0)), ['gone "Ann | 1"']);
  assert.match(await it.fails("click", page.at("Drop", 0)), /stale/);
  await it.ok("click", page.at("Drop", 1));
  assert.match(await it.fails("click", page.at("Drop", 1)), /stale/);
  assert.deepEqual(await it.page(() => state.rows), [["Ann", 7]]);
  await it.ok("click", page.at("More", 2));
  assert.deepEqual(await it.page(() => state.rows), [["Ann", 8]]);
});

test("of rows that read the same, and of a list of one, no index passes on", async () => {
  const twins = await it.open(list([["Ann", 1], ["Bob", 1], ["Ann", 1]]));
  await it.ok("click", twins.at("Drop", 0));
  assert.match(await it.fails("click", twins.at("Drop", 0)), /stale/);
  const single = await it.open(list([["Ann", 1]]));
  await it.page(() => void draw((state.rows = [["Bob", 1]])));
  assert.match(await it.fails("click", single.at("Drop")), /stale/);
});

test("no index passes to the next record that a page shows in the same place", async () => {
  const page = await it.open(app({ order: 12 }, ({ order }) => `<h1>Order ${order}</h1><button onclick="state.order++">Drop</button>`));
  await it.ok("click", page.at("Drop"));
  assert.match(await it.fails("click", page.at("Drop")), /stale/);
});

test("a new order and a narrowed list are differences, and a bare redraw is none", async () => {
  const page = await it.open(list([["Ann", 1], ["Bob", 2], ["Cy", 3]]));
  const idle = await it.ok("click", page.at("Idle"));
  assert.deepEqual([idle.changed, idle.elements], [false, undefined]);
  const texts = async (name) => (await it.lines("click", page.at(name))).filter((line) => line.startsWith("text"));
  assert.deepEqual(await texts("Sort"), ['text "Cy | 3"', 'text "Bob | 2"', 'text "Ann | 1"']);
  assert.deepEqual(await texts("Filter"), ['text "Cy | 3"']);
});

test("the new words of a redrawn page are its outcome, and a refusal is reported each time", async () => {
  const page = await it.open(saved("redraw-hides-message"));
  for (const attempt of ["first", "second"]) assert.deepEqual(await it.lines("click", page.at("Save")), ['text "Not saved: the rent is overdue."'], attempt);
  assert.deepEqual(await it.lines("click", page.at("Close plot")), [
    'heading "Are you sure?"', 'text "This also cancels plots 15 and 16 and forfeits the deposit."', 'button "Back"', 'button "Go ahead"',
  ]);
  assert.deepEqual((await it.list()).names, ["Back", "Go ahead"]);
});

test("a message comes before a flood of new rows, whose rest has a cursor", async () => {
  const rows = repeat(90, (n) => `<li><span>Parcel number ${n}</span> <button>Track</button></li>`);
  const page = await it.open(`<button onclick="parcels.innerHTML = '${rows}'; this.parentNode.append('Some failed to load')">Load</button><ul id=parcels></ul>`);
  const { elements, next_cursor } = await it.ok("click", page.at("Load"));
  assert.match(elements, /^text "Some failed to load"\n[^]*\(\d+ more below\)$/);
  assert.equal(outline(elements).names.length + (await it.list({ cursor: next_cursor })).names.length, 90);
});

test("a form that redraws on every change is filled in one action, its drawn dropdown too", async () => {
  const page = await it.open(app({ who: "", town: "", size: "S", plan: "Free", open: false }, (now) => `<div class=p>Pro</div>
    <p><label>Who <input name=who value="${now.who}"></label><p><select name=size aria-label=Size><option>S<option ${now.size === "L" ? "selected" : ""}>L</select></p>
    <section><label>Plan</label><div class=p onclick="state.open = true">${now.plan} ▾</div>
    ${now.open ? `<div class=menu>${["Free", "Pro"].map((plan) => `<div class=p onclick="state.plan = '${plan}'; state.open = false">${plan}</div>`).join("")}</div>` : ""}</section>
    <p><label>Town <input name=town value="${now.town}" onkeydown="if (event.key === 'Enter') state.sent = true"></label>`));
  const values = { Who: "Ann", Size: "L", "Free ▾": "Pro", Town: "Oslo" };
  await it.ok("fill_form", { fields: Object.entries(values).map(([name, value]) => ({ ...page.at(name), value })) });
  await it.ok("type", { ...page.at("Town"), text: "Bergen", press_enter: true });
  assert.deepEqual(await it.page(() => state), { who: "Ann", town: "Bergen", size: "L", plan: "Pro", open: false, sent: true });
});

// One application of plain elements that draws everything anew on each change.
import assert from "node:assert/strict";
import { test } from "node:test";
import { driver, outline, saved } from "./driver.mjs";

const it = driver();

async function staff() {
  const page = await it.open(saved("clinic"));
  return outline((await it.ok("click", page.at("Staff"))).elements);
}

test("each control of a card stands under its own label, and one form sets them all", async () => {
  const page = await it.open(saved("clinic"));
  assert.deepEqual(page.lines, [
    'clickable "Settings" selected', 'clickable "Staff"', 'heading "Settings"',
    'heading "Region"', 'textbox "Display name" value="Ann"', 'text "Language"', 'clickable "English" dropdown', 'text "Zone"', 'clickable "UTC" dropdown',
    'heading "Alerts"', 'clickable "Texts" unchecked', 'text "Digest"', 'clickable "Daily" checked', 'clickable "Never" unchecked',
  ]);
  const values = { "Display name": "Bo", English: "Norsk", UTC: "CET", Texts: "on", Daily: "Never" };
  await it.ok("fill_form", { fields: Object.entries(values).map(([name, value]) => ({ ...page.at(name), value })) });
  assert.deepEqual(await it.page(() => [state.name, state.language, state.zone, state.texts, state.digest]), Object.values(values));
});

test("a row that can be clicked is said once, and is missed when it goes", async () => {
  const page = await staff();
  assert.deepEqual(page.names.slice(2, 6), ["Ann Lee | Nurse", "Drop", "Bo Chan | Doctor", "Drop"]);
  assert.deepEqual(await it.lines("click", page.at("Drop")), ['gone "Ann Lee | Nurse"']);
  assert.match((await it.ok("type", { ...page.at("Search"), text: "Cy" })).elements, /^gone "Bo Chan \| Doctor"$/m);
});

test("a refused form shows its errors, and its fields keep their indices", async () => {
  const form = outline((await it.ok("click", (await staff()).at("Add"))).elements);
  assert.match((await it.ok("click", form.at("Create"))).elements, /Enter a name\.[^]*Check the role\./);
  await it.ok("fill_form", { fields: [{ ...form.at("Name"), value: "Di" }, { ...form.at("Nurse"), value: "Doctor" }] });
  assert.deepEqual(await it.page(() => [state.who, state.role]), ["Di", "Doctor"]);
});

// A saved workflow is edited, and run for each row of a file.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { beforeEach, test } from "node:test";
import { audit, lendingRig, step } from "./rig.mjs";

let booked;
const rig = lendingRig({
  "/": `<h1>Book</h1><form action="/book"><label>Guest <input name="guest"></label><label>Town <input name="town"></label>
    <label>Note <input name="note"></label><button>Book</button></form>`,
  "/book": ({ query: sent }) => {
    if (sent.town === "Atlantis") return { status: 422, body: "No such town" };
    return `Booking ${booked.push(sent)} is made`;
  },
});
const book = () => ({
  name: "book",
  start: rig.site.url(),
  inputs: { guest: { description: "Guest", default: "Ada" }, town: { description: "Town", default: "Oslo" } },
  steps: [step.type("Guest", "{{inputs.guest}}"), step.type("Town", "{{inputs.town}}"), step.click("Book")],
});
beforeEach(async () => {
  booked = [];
  await Promise.all([rig.store(book()), rig.page.goto(rig.site.url())]);
});

async function pick(card, buffer) {
  const [chooser] = await Promise.all([rig.panel.waitForEvent("filechooser"), rig.button("For each row of a CSV…", card).click()]);
  await chooser.setFiles({ name: "guests.csv", mimeType: "text/csv", buffer: Buffer.from(buffer) });
}

test("steps and inputs are changed in the editor that a card links to", async () => {
  await rig.trustSite();
  const card = await rig.run("book");
  const [options] = await Promise.all([rig.browser.context.waitForEvent("page"), rig.button("Edit this workflow", card).click()]);
  const editor = options.getByRole("form", { name: "Edit /book" });
  const row = (number) => editor.getByRole("listitem", { name: `Step ${number}` });
  await editor.getByRole("group", { name: "Guest" }).getByLabel("Default").fill("Bo");
  await rig.button("Remove this step", row(2)).click();
  await rig.button("Add a step", editor).click();
  await rig.button("Type into", editor).click();
  await row(3).getByLabel("Name of the control").fill("Note");
  await row(3).getByLabel("Text", { exact: true }).fill("Late");
  await row(3).getByLabel("Value from").selectOption("A new input");
  await rig.button("Move up", row(3)).click();
  await options.setViewportSize({ width: 320, height: 700 });
  await audit(options);

  await editor.getByLabel("Workflow name").fill("Summarize");
  await rig.button("Save", editor).click();
  await editor.getByRole("alert").getByText("a command of the panel").waitFor();
  await editor.getByLabel("Workflow name").fill("note");
  await rig.button("Save", editor).click();
  await options.getByText("/note").waitFor();
  await options.close();

  assert.deepEqual((await rig.stored()).map(({ inputs }) => Object.keys(inputs)), [["guest", "note"]]);
  await rig.panel.bringToFront();
  assert.equal(await rig.ending(await rig.run("note", {})), "Finished");
  assert.deepEqual(booked, [{ guest: "Bo", town: "", note: "Late" }]);
});

test("each row of a spreadsheet's file runs once and has its result, which stays text when it is saved", async () => {
  await rig.trustSite();
  const card = await rig.run("book");
  await pick(card, "Guest,Town\nAda,Oslo,Norway\n");
  assert.match(await card.getByRole("alert").textContent(), /^guests\.csv: Line 2 has 3 values where the header has 2/);
  await pick(card, Buffer.from("Guests in May;;\r\n\r\nTOWN;Room;guest\r\nMünchen;1;Müller, Jürgen\r\n;;\r\nAtlantis;2;Bo\r\n;3;=1+1\r\n", "latin1"));
  await rig.button("Run 3 rows", card).click();
  await card.getByText("Booking 2 is made").waitFor();
  assert.deepEqual(booked.map(({ guest, town }) => [guest, town]), [["Müller, Jürgen", "München"], ["=1+1", ""]]);
  await card.getByText("2 of 3 rows done").waitFor();
  await audit(rig.panel);

  const [download] = await Promise.all([rig.panel.waitForEvent("download"), rig.button("Save the results", card).click()]);
  assert.deepEqual(Buffer.concat(await (await download.createReadStream()).toArray()).toString().trim().split("\r\n"), [
    "Town,Guest,Line,Status,Result",
    `München,"Müller, Jürgen",4,done,Booking 1 is made`,
    "Atlantis,Bo,6,failed,The site answered with the error 422. The page said: “No such town”",
    ",'=1+1,7,done,Booking 2 is made",
  ]);
});

test("rows that were stopped, or cut off with the panel, go on without a repeat", async () => {
  await rig.browser.storage.set({ "automation-mode": "auto" });
  const asking = () => rig.panel.getByRole("region", { name: "Click “Book”", exact: true }).waitFor();
  await pick(await rig.run("book"), "Guest\nAl\nBo\nCy\nDi\n");
  await rig.button("Run 4 rows").click();
  await rig.allow("Click “Book”");
  await rig.panel.getByText("1 of 4 rows done").waitFor();
  await asking();
  await rig.button("Stop").click();

  await rig.button("Remove the file").click();
  await pick(rig.card("book"), "Guest\nAl\nBo\nCy\nDi\n");
  await rig.button("Run 3 rows").click();
  await rig.allow("Click “Book”");
  await rig.panel.getByText("2 of 4 rows done").waitFor();
  await asking();
  await rig.panel.reload();
  await rig.button("History").click();
  await rig.panel.getByRole("button", { name: "/book guests.csv 2 of 4 rows done" }).click();
  await rig.panel.getByText("may have been sent").waitFor();
  await rig.trustSite();
  await rig.button("Run 1 row").click();
  await rig.panel.getByText("3 of 4 rows done").waitFor();
  assert.deepEqual(booked.map(({ guest, town }) => `${guest} ${town}`), ["Al Oslo", "Bo Oslo", "Di Oslo"]);

  await rig.button("Repeat this row").click();
  await rig.button("Run 1 row").click();
  await rig.panel.getByText("4 of 4 rows done").waitFor();
  assert.deepEqual(booked.slice(3).map(({ guest }) => guest), ["Cy"]);
});

test("runs as they were first stored open unchanged", async () => {
  const runs = JSON.parse(await readFile(new URL("../stations/fixtures/storage-additions.json", import.meta.url))).local["workflow-runs"];
  await rig.browser.storage.set({ "workflow-runs": runs });
  await rig.button("History").click();
  await rig.panel.getByRole("button", { name: "/order Pea 0 of 1 done" }).waitFor();
  await rig.panel.getByRole("button", { name: "/order seeds.csv 1 of 3 rows done" }).click();
  await rig.button("Run 1 row").waitFor();
  const stored = await rig.browser.storage.get();
  assert.deepEqual([stored["workflow-runs"], Object.keys(stored).filter((key) => key.startsWith("set-aside"))], [runs, []]);
});

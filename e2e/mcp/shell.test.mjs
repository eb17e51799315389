// `bridge-station browser`, and `workflow run` with steps in the browser.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { outline } from "../actions/driver.mjs";
import { manifestOf, plugin, says } from "../plugins/project.mjs";
import { until } from "../support/index.mjs";
import { linkOf, linked, saved } from "./rig.mjs";

const ADD = { capability: "browser_click", input: { target: { role: "button", name: "Add" } } };
const it = linked({
  prepare: (project) =>
    project.user("notes", {
      ...plugin("notes", { peek: { execute: says("Peeked"), readOnly: true } }),
      "manifest.json": manifestOf("notes", ["peek"], { workflows: ["./count.json"] }),
      "count.json": { name: "count", steps: [{ capability: "peek" }, ADD] },
    }),
});
const shell = (...args) => it.project.run([...args, "--data", it.station.data]);
const browser = async (...args) => JSON.parse((await shell("browser", ...args)).stdout);

test("an index from one command serves the next, whose card names the shell", async () => {
  await it.open();
  const add = JSON.stringify(outline((await browser("browser_get_elements")).elements).at("Add"));
  const [{ elements }, card] = await Promise.all([browser("click", add), it.answer()]);
  assert.match(elements, /Added 1/);
  assert.match(card, /“Shell”/);
  const [declined] = await Promise.all([shell("browser", "click", add), it.answer("Decline")]);
  assert.deepEqual([declined.status, declined.stdout], [1, ""]);
  assert.match(declined.stderr, /Waiting for the user.*error: The user declined/s);
  assert.match((await shell("browser", "click", add, "--client", "Backup script")).stderr, /No element has the index/);
});

test("bad input is named", async () => {
  const refusals = [
    [["click", "{index: 1}"], /not valid JSON/],
    [["click", "[1]"], /must be a JSON object/],
    [["clack"], /clack/],
    [["read_page", "--out", "page.jpg"], /--out is for a screenshot/],
  ];
  for (const [args, cause] of refusals) assert.match((await shell("browser", ...args)).stderr, cause);
  assert.match((await it.project.run(["browser", "list_tabs"])).stderr, /No station is running on the data folder/);
  assert.match((await shell("browser")).stdout, /^browser_type\(index, text/m);
});

test("a screenshot is written to a file", async () => {
  await it.browser.grant("<all_urls>");
  await it.open();
  const { width, image } = await browser("screenshot", "--out", "page.jpg", "--client", "Camera");
  assert.ok(width > 0 && image === undefined);
  assert.equal((await readFile(join(it.project.folder, "page.jpg"))).toString("hex", 0, 3), "ffd8ff");
});

test("workflow run takes a plugin's workflow, or one that is saved in the browser, through the gate", async () => {
  await it.browser.storage.set(saved({ name: "Add one", steps: [ADD] }));
  await until(async () => (await linkOf(it.station)).workflows.length);
  assert.match((await shell("workflow", "list")).stdout, /^count \(notes\).*^Add one \(saved in the browser\)/ms);
  const page = await it.open();
  const { tabs } = await browser("list_tabs");
  await browser("switch_tab", JSON.stringify({ tab_id: tabs.find(({ url }) => url === page.url()).tab_id }));
  const [ran] = await Promise.all([shell("workflow", "run", "count"), it.answer()]);
  assert.match(ran.stdout, /^Peeked\n.*Added 1/);
  const [declined] = await Promise.all([shell("workflow", "run", "add-one"), it.answer("Decline")]);
  assert.match(declined.stderr, /stopped at step 1.*declined/);
  assert.deepEqual([declined.status, await page.evaluate("count")], [1, 1]);
});

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import axe from "axe-core";
import { hold, until } from "../support/index.mjs";
import { fence, paintedColours, panelWithStation } from "./answering.mjs";
import { BAYS, CHART_TYPES, RICH_ANSWER, WATER, chart } from "./rich-answer.mjs";

const it = panelWithStation();
const FIRST_SERIES = { light: "35,135,90", dark: "95,196,141" };

const column = (answer, n) => answer.locator(`tbody td:nth-child(${n})`).allTextContents();

async function exported(answer) {
  const download = it.panel.waitForEvent("download");
  await answer.getByRole("button", { name: "Export CSV" }).click();
  return readFile(await (await download).path(), "utf8");
}

test("a rich answer draws every chart, passes axe and fits 320 px, in both themes", async () => {
  const answer = await it.answer(RICH_ANSWER);
  await answer.locator(".md-display[tabindex]").waitFor({ state: "attached" });
  await answer.locator("pre").scrollIntoViewIfNeeded();
  await answer.locator(".hljs-keyword").first().waitFor();
  await answer.getByText("Show data").first().click();
  await it.panel.evaluate(axe.source);

  for (const colorScheme of ["dark", "light"]) {
    await it.panel.emulateMedia({ colorScheme });
    for (const type of CHART_TYPES) {
      const card = answer.locator(".md-chart", { has: it.panel.getByRole("img", { name: `(${type})` }) });
      const isThemed = async () => (await paintedColours(card)).includes(FIRST_SERIES[colorScheme]);
      await until(isThemed, `the ${type} chart in the ${colorScheme} theme`);
    }
    const { violations } = await answer.evaluate((element) => window.axe.run(element));
    assert.deepEqual(violations.map(({ id, nodes }) => [id, nodes[0].html]), []);
  }
  const { right, spills } = await answer.evaluate((element) => ({
    right: element.getBoundingClientRect().right,
    spills: [element, ...element.querySelectorAll(".md-card")].filter((box) => box.scrollWidth > box.clientWidth).length,
  }));
  assert.ok(right <= 320);
  assert.equal(spills, 0);
  assert.ok(await answer.locator(".md-table").first().evaluate((table) => table.scrollWidth > table.clientWidth));
});

test("a chart keeps its own colours unless they cannot be seen, and offers its numbers", async () => {
  const datasets = [{ label: "kg", data: [3, "5", null], backgroundColor: ["#ff0000", "white"] }];
  const answer = await it.answer(fence("chart", { type: "bar", labels: ["A", "B"], datasets }));
  assert.deepEqual((await paintedColours(answer.locator(".md-chart"))).slice(0, 2), [FIRST_SERIES.light, "255,0,0"]);
  await answer.getByText("Show data").click();
  await answer.getByRole("table").waitFor();
  assert.deepEqual(await answer.locator("tbody :is(th, td)").allTextContents(), ["A", "3", "B", "5", "3", ""]);
});

test("a data table formats, sorts and searches its rows", async () => {
  const withStrayRows = JSON.stringify(BAYS).replace(/}$/, ',"rows":[]}');
  const answer = await it.answer(fence("datatable", withStrayRows));
  const first = await answer.locator("tbody tr").first().locator("td").allTextContents();
  assert.deepEqual(first, ["Bay 10", "$1,234.50", "+12.0%", "12,000", "Yes", "Ready"]);

  const sorted = async (label) => {
    await answer.getByRole("button", { name: label, exact: true }).press("Enter");
    return column(answer, 1);
  };
  assert.deepEqual(await sorted("Plants"), ["温室", "Bay 9", "Bay 10"]);
  assert.deepEqual(await sorted("Bay"), ["Bay 9", "Bay 10", "温室"]);
  assert.deepEqual(await sorted("Cost"), ["Bay 9", "Bay 10", "温室"]);
  assert.deepEqual(await sorted("Cost"), ["Bay 10", "Bay 9", "温室"]);
  assert.equal(await answer.locator('[aria-sort="descending"]').textContent(), "Cost");

  await answer.getByRole("searchbox").fill("READY bay");
  assert.deepEqual(await column(answer, 1), ["Bay 10"]);
  await answer.getByRole("searchbox").fill("nothing");
  await answer.getByText("No matching rows").waitFor();
});

test("a long data table is shown in pages, and searched and exported whole", async () => {
  const rows = Array.from({ length: 250 }, (_, n) => ({ n }));
  const answer = await it.answer(fence("datatable", { columns: [{ key: "n" }], rows }));
  await answer.getByRole("button", { name: "Show more" }).click();
  assert.equal(await answer.locator("tbody tr").count(), 200);
  assert.equal((await exported(answer)).trim().split("\r\n").length, 251);
  await answer.getByRole("searchbox").fill("249");
  assert.deepEqual(await column(answer, 1), ["249"]);
});

test("an exported CSV keeps formulas as text and numbers as numbers", async () => {
  const answer = await it.answer(
    fence(
      "datatable",
      String.raw`{"columns": [{"key": "t", "label": "=Text"}, {"key": "n", "label": "N", "type": "number"}], "rows": [
        {"t": "=1+1", "n": -5}, {"t": "+8613800000000", "n": "-2.5"}, {"t": "-x", "n": "-1+1"},
        {"t": " @SUM(A1)", "n": 12345678901234567891}, {"t": "a \"b\",\n温", "n": null}, {"t": "a;=1", "n": 0}]}`,
    ),
  );
  const lines = ["'=Text,N", "'=1+1,-5", "'+8613800000000,-2.5", "'-x,'-1+1", "' @SUM(A1),12345678901234567891", '"a ""b"",\n温",', '"a;=1",0'];
  assert.equal(await exported(answer), `\uFEFF${lines.join("\r\n")}\r\n`);
});

test("a confirm button sends its value as the next message, once", async () => {
  const answer = await it.answer(fence("confirm", WATER));
  const sent = it.station.chats.length;
  it.station.reply("Watering.");
  await answer.getByRole("button", { name: "Water it" }).dblclick();
  await it.panel.locator(".markdown", { hasText: "Watering." }).waitFor();
  assert.deepEqual(it.station.chats.slice(sent).map(({ messages }) => messages.at(-1).content), ["Yes, water bay 9"]);
  assert.ok(await answer.getByRole("button", { name: "Later" }).isDisabled());
});

test("each file fence lists its paths and links to none", async () => {
  const fences = ["html-preview", "pdf-preview", "image-preview", "markdown-preview", "local-file"];
  const answer = await it.answer(fences.map((name) => fence(name, { path: `/out/${name}` })).join("\n"));
  assert.deepEqual(await answer.locator(".md-files li > span").allTextContents(), fences);
  assert.equal(await answer.locator("a").count(), 0);
});

test("a block's JSON is hidden while it streams", async () => {
  const [rest, json] = [hold(), fence("chart", chart("bar"))];
  const answer = await it.start(json.slice(0, 40), rest, json.slice(40));
  await answer.locator("[data-pending]").waitFor();
  assert.ok(await answer.locator("pre").isHidden());
  rest.release();
  await answer.getByRole("img", { name: "Harvest (bar)" }).waitFor();
});

test("a malformed block shows as code and harms nothing around it", async () => {
  const malformed = [
    ["chart", '{"type": "bar", "labels": ['],
    ["chart", "null"],
    ["chart", JSON.stringify(chart("scatter"))],
    ["chart", JSON.stringify(chart("bar", { datasets: [{ data: [{ x: 1 }] }] }))],
    ["chart", JSON.stringify(chart("line", { labels: Array(2501).fill(0) }))],
    ["datatable", '{"columns": "a", "rows": []}'],
    ["datatable", '{"columns": [{"key": "a"}], "rows": [null]}'],
    ["confirm", '{"text": "Go?", "actions": [{}]}'],
    ["local-file", "[".repeat(500)],
    ["math", "\\frac{"],
  ];
  const answer = await it.answer(malformed.map((block) => fence(...block)).join("\n") + fence("datatable", BAYS));
  assert.deepEqual(await answer.locator("pre:visible").allTextContents(), malformed.map(([, source]) => `${source}\n`));
  assert.equal(await answer.locator(".md-card").count(), 1);
});

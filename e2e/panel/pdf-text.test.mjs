// The text that is read from a PDF, whether it was attached, downloaded or shown in a tab.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch } from "../support/index.mjs";
import { pdf } from "./samples.mjs";

let browser;
before(async () => (browser = await launch()));
after(() => browser?.close());

const read = (text) =>
  browser.control.evaluate(async (file) => {
    const { readPdf } = await import("/scripts/pdf.js");
    return readPdf(new TextEncoder().encode(file), 1000);
  }, pdf(text));

test("look-alike radicals are read as the characters that the page shows", async () => {
  assert.equal(await read("\u2fbc温\u2f00\u2f47，\u2ec4\u2f60\u2ed3得快，\u2ee9\u2ea0\u2ef0\u2ef3"), "高温一日，西瓜长得快，黄民龙龟");
});

test("the radical for a door follows the document's script", async () => {
  assert.equal(await read("请输入\u2f64\u2f3e名称"), "请输入用户名称");
  assert.equal(await read("請輸入\u2f64\u2f3e名稱"), "請輸入用戶名稱");
  assert.equal(await read("神\u2f3eに行きます"), "神戸に行きます");
});

test("no other text is normalised", async () => {
  const text = "１２，ｍ²（①）½㎡™Ⅳ：ｶ\uf900";
  assert.equal(await read(`${text}\u2fbc`), `${text}高`);
});

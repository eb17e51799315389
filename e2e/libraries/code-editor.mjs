import assert from "node:assert/strict";
import { CODE } from "./texts.mjs";

/** Types over the long document of the page's one editor, "Source", then edits it by key. */
export async function replacesCode(it, app, query) {
  const page = await app.open(query);
  assert.deepEqual(page.controls.filter(({ role }) => role === "textbox").map(({ name }) => name), ["Source"]);
  const source = page.at("Source");
  const { value } = await it.ok("type", { ...source, text: CODE });
  await app.holds("text", CODE);
  assert.match(value, /你好/);
  await it.ok("press_key", { ...source, key: "Enter" });
  await it.ok("press_key", { ...source, key: "7" });
  await app.holds("text", `${CODE}\n7`);
  await it.ok("type", { ...source, text: "" });
  await app.holds("text", "");
}

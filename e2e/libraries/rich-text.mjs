import assert from "node:assert/strict";
import { test } from "node:test";
import { PROSE } from "./texts.mjs";

/** What every rich-text editor must do. Its page has one editor, "Letter", with two paragraphs. */
export function richText(it, app) {
  test("paragraphs in several scripts replace the document, and no text empties it", async () => {
    const page = await app.open();
    assert.deepEqual(page.names, ["Letter"]);
    const { value } = await it.ok("type", { ...page.at("Letter"), text: PROSE });
    await app.holds("paragraphs", PROSE.split("\n"));
    assert.match(value, /温室里的番茄熟了/);
    await it.ok("type", { ...page.at("Letter"), text: "" });
    await app.holds("paragraphs", [""]);
  });

  test("Enter, a letter and shortcuts reach the editor's commands", async () => {
    const letter = (await app.open()).at("Letter");
    await it.ok("type", { ...letter, text: "One", press_enter: true });
    await it.ok("press_key", { ...letter, key: "x" });
    await app.holds("paragraphs", ["One", "x"]);
    for (const key of ["Control+a", "Control+b"]) await it.ok("press_key", { ...letter, key });
    await app.holds("bold", true);
  });
}

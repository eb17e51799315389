import { test } from "node:test";
import { PROSE } from "./texts.mjs";

export default function tinymce(it, app) {
  for (const [place, query] of [["a frame", ""], ["the page", "?inline"]]) {
    test(`in ${place}, a text replaces the document and is there once`, async () => {
      const letter = (await app.open(query)).at("Letter");
      for (const text of [PROSE, "Thank you for the seeds, which came up within a single week.", ""]) {
        await it.ok("type", { ...letter, text });
        await app.holds("lines", text.split("\n").filter(Boolean));
      }
    });
  }
}

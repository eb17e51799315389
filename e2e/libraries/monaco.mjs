import { test } from "node:test";
import { replacesCode } from "./code-editor.mjs";

export default function monaco(it, app) {
  test("code replaces a long document exactly, and keys edit it, through an EditContext", () => replacesCode(it, app));
  test("code replaces a long document exactly, and keys edit it, through a hidden textarea", () => replacesCode(it, app, "?textarea"));
}

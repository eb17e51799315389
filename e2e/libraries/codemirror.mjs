import { test } from "node:test";
import { replacesCode } from "./code-editor.mjs";

export default function codemirror(it, app) {
  test("code replaces a long document exactly, and keys edit it", () => replacesCode(it, app));
}

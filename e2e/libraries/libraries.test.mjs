// The actions against real libraries, in one browser. Each file beside this one holds a library's
// tests, and its namesake in `apps/` is the page, whose `state()` reads the library's own model.
import assert from "node:assert/strict";
import { beforeEach, describe, test } from "node:test";
import { driver } from "../actions/driver.mjs";
import { app } from "./app.mjs";
import codemirror from "./codemirror.mjs";
import jqueryUi from "./jquery-ui.mjs";
import lexical from "./lexical.mjs";
import lit from "./lit.mjs";
import monaco from "./monaco.mjs";
import prosemirror from "./prosemirror.mjs";
import radix from "./radix.mjs";
import react from "./react.mjs";
import tinymce from "./tinymce.mjs";
import virtualList from "./virtual-list.mjs";

const it = driver();

// With Auto on as well, the log says that YOLO was needed only where an action raised a signal.
beforeEach(() => it.browser.storage.set({ "automation-mode": "auto" }));

describe("React", () => react(it, app(it, "react.jsx")));
describe("Lit", () => lit(it, app(it, "lit.mjs")));
describe("Radix", () => radix(it, app(it, "radix.jsx")));
describe("ProseMirror", () => prosemirror(it, app(it, "prosemirror.mjs")));
describe("Lexical", () => lexical(it, app(it, "lexical.mjs")));
describe("TinyMCE", () => tinymce(it, app(it, "tinymce.mjs")));
describe("CodeMirror", () => codemirror(it, app(it, "codemirror.mjs")));
describe("Monaco", () => monaco(it, app(it, "monaco.mjs")));
describe("jQuery UI", () => jqueryUi(it, app(it, "jquery-ui.mjs")));
describe("TanStack Virtual", () => virtualList(it, app(it, "virtual-list.jsx")));

test("of those writes, only the six that press Enter would ask in an allowed task", async (t) => {
  const log = (await it.browser.storage.get("activity-log"))["activity-log"];
  const [quiet, alarming] = ["auto_mode", "trusted_site"].map((reason) => log.filter(({ verdict }) => verdict.allowed === reason).map(({ action }) => action));
  t.diagnostic(`${alarming.length} of ${quiet.length + alarming.length} writes raised a signal: ${alarming}`);
  assert.ok(quiet.length > 0 && alarming.length <= 6, `${alarming}`);
});

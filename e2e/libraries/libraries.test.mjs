// The actions against real libraries, in one browser. Each file beside this one holds a library's
// tests, and its namesake in `apps/` is the page, whose `state()` reads the library's own model.
import { describe } from "node:test";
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

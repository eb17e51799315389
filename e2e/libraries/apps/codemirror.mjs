import { javascript } from "@codemirror/lang-javascript";
import { EditorView, basicSetup } from "codemirror";
import { LONG_CODE } from "../texts.mjs";

const view = new EditorView({
  parent: document.getElementById("app"),
  doc: LONG_CODE,
  extensions: [basicSetup, javascript(), EditorView.contentAttributes.of({ "aria-label": "Source" }), EditorView.theme({ "&": { height: "300px" } })],
});

window.state = () => ({ text: view.state.doc.toString() });

import { editor } from "monaco-editor/editor/editor.api.js";
import { LONG_CODE } from "../texts.mjs";

const host = document.getElementById("app");
host.style.height = "300px";
const view = editor.create(host, { value: LONG_CODE, ariaLabel: "Source", editContext: location.search !== "?textarea", autoClosingBrackets: "always" });

window.state = () => ({ text: view.getValue() });

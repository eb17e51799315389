import { registerRichText } from "@lexical/rich-text";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";

const host = document.getElementById("app");
host.innerHTML = '<div contenteditable="true" role="textbox" aria-label="Letter" style="white-space: pre-wrap"></div>';
const editor = createEditor({ namespace: "letter", onError: reportError });
editor.setRootElement(host.firstChild);
registerRichText(editor);

const paragraph = (text) => $createParagraphNode().append($createTextNode(text));
editor.update(() => void $getRoot().append(paragraph("Old first"), paragraph("Old second")), { discrete: true });

window.state = () =>
  editor.read(() => ({
    paragraphs: $getRoot().getChildren().map((node) => node.getTextContent()),
    bold: $getRoot().getAllTextNodes().some((node) => node.hasFormat("bold")),
  }));

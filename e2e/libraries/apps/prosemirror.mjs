import { baseKeymap, toggleMark } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import "prosemirror-view/style/prosemirror.css";

const doc = schema.node("doc", null, ["Old first", "Old second"].map((text) => schema.node("paragraph", null, schema.text(text))));
const view = new EditorView(document.getElementById("app"), {
  state: EditorState.create({ doc, plugins: [keymap({ ...baseKeymap, "Mod-b": toggleMark(schema.marks.strong) })] }),
  attributes: { "aria-label": "Letter" },
});

window.state = () => {
  const { doc: now } = view.state;
  return { paragraphs: now.children.map((node) => node.textContent), bold: now.rangeHasMark(0, now.content.size, schema.marks.strong) };
};

// What a control holds, as the page shows it.
import { standIn } from "./face.ts";
import { textOf } from "./name.ts";
import { ariaRole, isTextField } from "./role.ts";
import { secretOf } from "./secret.ts";
import { sliderReadout } from "./slider.ts";

/** The true value, which for a secret field must stay in the page. */
export function rawValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(", ");
  if (element instanceof HTMLInputElement && element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
  const editor = hiddenEditorFace(element);
  if (editor) return editorText(editor);
  if (isTextField(element)) return element.value || (element.matches("[role=combobox]") ? textAround(element) : "");
  switch (ariaRole(element)) {
    case "textbox":
    case "searchbox":
      return editorText(element);
    case "combobox":
      return textOf(element);
    case "slider":
    case "spinbutton":
      return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? textOf(element);
  }
  return sliderReadout(element);
}

/** The value as it may be reported. */
export function reportedValue(element: Element, most = 2_000): string {
  const value = rawValue(element) ?? "";
  if (value && secretOf(element)) return "(hidden)";
  return value.length > most ? `${value.slice(0, most)}…` : value;
}

/** The editor that draws the text of a hidden textarea, which itself holds little or none of it. */
export function hiddenEditorFace(element: Element): Element | undefined {
  return element instanceof HTMLInputElement ? undefined : standIn(element);
}

function textAround(input: Element): string {
  const face = standIn(input);
  return face ? textOf(face) : "";
}

function editorText(editor: Element): string {
  // Code editors draw line numbers and measuring text beside the lines themselves.
  const lines = [...editor.querySelectorAll<HTMLElement>(".view-line,.cm-line,.CodeMirror-code .CodeMirror-line,.ace_line")];
  const top = (line: Element) => line.getBoundingClientRect().top;
  const paragraphs = editor.firstElementChild && [...editor.childNodes].every((node) => node.nodeName === "P");
  const parts = lines.length ? lines.sort((a, b) => top(a) - top(b)) : paragraphs ? [...editor.children] : [editor];
  const shown = (part: Element) => ((part as HTMLElement).innerText ?? "").replace(/\n$/, "");
  return parts.map(shown).join("\n").replaceAll("\u00a0", " ").replace(/[\u200b\ufeff]/g, "");
}

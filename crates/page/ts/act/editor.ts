// Types into rich-text and code editors, which keep a model of their own behind the DOM.
import { editContextOf } from "../edit-context.ts";
import { fail } from "../fault.ts";
import { pause, poll } from "../job.ts";
import { isTextField } from "../see/role.ts";
import { rawValue } from "../see/value.ts";
import { contains, focusedElement } from "../tree.ts";
import { edit, selectAll } from "./editing.ts";
import { BACKSPACE, SELECT_ALL, stroke } from "./keyboard.ts";
import type { Typist } from "./typist.ts";
import { quiet } from "./watch.ts";

const PASTE_MS = 400;
const PASTE_SIGN_MS = 80;

export async function typeInEditor(typist: Typist, text: string): Promise<void> {
  const editor = typist.field;
  const target = focusedElement();
  if (!contains(editor, target)) fail({ kind: "focus_lost" });
  await empty(editor, target);
  if (!text) return;
  // A paste goes in as it is, whereas keys would set off auto-indent and bracket closing.
  const emptied = rawValue(editor) ?? "";
  const hasChanged = () => (rawValue(editor) ?? "") !== emptied;
  if (paste(target, text)) {
    if (await poll(PASTE_MS, () => hasChanged() || document.hidden)) return;
  } else if (await tookPasteLate(editor, text, hasChanged)) return;
  if (hasChanged()) await empty(editor, target);
  await typeKeys(typist, target, text);
  // An editor that gave no sign of the paste may have made it after all, among the keys.
  await quiet(PASTE_MS);
  if (essence(rawValue(editor) ?? "").length < 2 * essence(text).length + essence(emptied).length || !essence(text)) return;
  await empty(editor, target);
  await typeKeys(typist, target, text);
}

async function empty(editor: Element, target: Element): Promise<void> {
  // The editor's own Select All also covers the lines that it has not drawn.
  await stroke(target, SELECT_ALL, () => selectAll(target));
  await pause(30);
  if (!rawValue(editor)?.trim()) return;
  await stroke(target, BACKSPACE, () => edit(target, "deleteContentBackward"));
  await pause(30);
}

/** Some editors let the browser paste into a catcher out of sight, and put the text in a moment later. */
async function tookPasteLate(editor: Element, text: string, hasChanged: () => boolean): Promise<boolean> {
  if (!(await poll(PASTE_SIGN_MS, hasChanged))) return false;
  const hasText = () => essence(rawValue(editor) ?? "").includes(essence(text));
  await quiet(PASTE_MS);
  return poll(PASTE_MS, hasText);
}

async function typeKeys(typist: Typist, target: Element, text: string): Promise<void> {
  if (editContextOf(target)) return edit(target, "insertText", text);
  if (isTextField(target) || text.length <= 200) return typist.type(text);
  for (const line of text.split(/(\n)/)) await typist.type(line);
}

/** What is left of a text however a page formats it. */
export function essence(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Returns whether the page took the paste at once. The browser itself does nothing with it. */
function paste(target: Element, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return !target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

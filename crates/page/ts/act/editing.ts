// Edits text the way that the browser does for a key, so that the page gets the same events.
import { editContextOf, editInContext } from "../edit-context.ts";
import { isTextField } from "../see/role.ts";

const COMMANDS = {
  insertText: "insertText",
  insertParagraph: "insertParagraph",
  insertLineBreak: "insertLineBreak",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
  historyUndo: "undo",
  historyRedo: "redo",
  formatBold: "bold",
  formatItalic: "italic",
  formatUnderline: "underline",
};

/** `execCommand` inserts line by line, which for many lines blocks the page as a dialog would. */
const MAX_COMMAND_LINES = 20;

export type InputType = keyof typeof COMMANDS;

/** Offers the edit to the page by `beforeinput`, which `execCommand` does not fire, then makes it. */
export function edit(target: Element, inputType: InputType, data?: string): void {
  const selection = getSelection();
  const targetRanges = !isTextField(target) && selection?.rangeCount ? [new StaticRange(selection.getRangeAt(0))] : [];
  const init = { inputType, data, bubbles: true, composed: true };
  if (!target.dispatchEvent(new InputEvent("beforeinput", { ...init, cancelable: true, targetRanges }))) return;
  const context = editContextOf(target);
  if (context) return editInContext(context, inputType, data);
  const isBulk = isTextField(target) && (data ?? "").split("\n").length > MAX_COMMAND_LINES;
  if ((!isBulk && document.execCommand(COMMANDS[inputType], false, data)) || !isTextField(target) || target.readOnly) return;
  // `execCommand` refuses a field that is not laid out, or that could not take the focus.
  if (!/^(insert|delete)/.test(inputType)) return;
  const [start, end] = [target.selectionStart ?? target.value.length, target.selectionEnd ?? target.value.length];
  target.value = target.value.slice(0, start) + (data ?? (inputType.startsWith("insert") ? "\n" : "")) + target.value.slice(end);
  target.dispatchEvent(new InputEvent("input", init));
}

export function selectAll(target: Element): void {
  if (isTextField(target)) target.select();
  else getSelection()?.selectAllChildren((target as HTMLElement).isContentEditable ? target : document.body);
  // Editors follow the selection by this event, which otherwise comes a task later.
  document.dispatchEvent(new Event("selectionchange"));
}

/** Selects the first place where `words` show in an element, a whole word before part of one. Returns whether there is one. */
export function selectWords(target: Element, words: string): boolean {
  const nodes = isTextField(target) ? [] : shownTexts(target);
  const whole = isTextField(target) ? target.value : nodes.map((node) => node.data).join("");
  const pattern = words.trim().split(/\s+/).map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("\\s*");
  const found = new RegExp(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, "u").exec(whole) ?? new RegExp(pattern).exec(whole);
  if (!found?.[0]) return false;
  const [start, end] = [found.index, found.index + found[0].length];
  if (isTextField(target)) target.setSelectionRange(start, end);
  else {
    const [[first, from], [last, to]] = [characterAt(nodes, start), characterAt(nodes, end - 1)];
    getSelection()?.setBaseAndExtent(first, from, last, to + 1);
  }
  document.dispatchEvent(new Event("selectionchange"));
  return true;
}

function shownTexts(element: Element): Text[] {
  return [...element.childNodes].flatMap((node) => (node instanceof Text ? [node] : node instanceof Element && node.checkVisibility() ? shownTexts(node) : []));
}

function characterAt(nodes: Text[], offset: number): [Text, number] {
  let at = 0;
  while (offset >= nodes[at].length) offset -= nodes[at++].length;
  return [nodes[at], offset];
}

/** Tells the page that a control's value was set by the user. */
export function announceValue(target: Element): void {
  target.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  commit(target);
}

/** Commits typed text now. Chrome would do so again when the field is left, and that is held back. */
export function commitTyped(field: HTMLInputElement | HTMLTextAreaElement): void {
  const { value } = field;
  const listening = new AbortController();
  const holdBack = (event: Event) => event.isTrusted && event.target === field && field.value === value && event.stopImmediatePropagation();
  commit(field);
  field.getRootNode().addEventListener("change", holdBack, { capture: true, signal: listening.signal });
  for (const type of ["blur", "input"]) field.addEventListener(type, () => listening.abort(), { signal: listening.signal });
}

function commit(target: Element): void {
  target.dispatchEvent(new Event("change", { bubbles: true }));
}

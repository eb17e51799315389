// Replaces the content of a field so that the page's own state follows, and reads it back.
import { fail } from "../fault.ts";
import { breathe, pause } from "../job.ts";
import { isTextField } from "../see/role.ts";
import { hiddenEditorFace, rawValue, reportedValue } from "../see/value.ts";
import { contains, focusedElement } from "../tree.ts";
import { announceValue, commit, edit, selectAll } from "./editing.ts";
import { typeInEditor } from "./editor.ts";
import { focus } from "./focus.ts";
import { BACKSPACE, DOWN, type Key, UP, stroke } from "./keyboard.ts";
import { click } from "./pointer.ts";
import { quiet } from "./watch.ts";

/** Of a longer text, all but the end goes in at once, as a paste would. */
const MAX_KEYSTROKES = 200;
const FORMATS: Record<string, string | undefined> = {
  date: "an ISO date such as 2025-03-31",
  time: "an ISO time such as 14:30",
  "datetime-local": "an ISO date and time such as 2025-03-31T14:30",
  month: "an ISO month such as 2025-03",
  week: "an ISO week such as 2025-W14",
  color: "a colour such as #ff8800",
  number: "a number such as 12.5",
  range: "a number",
};

export type Field = HTMLInputElement | HTMLTextAreaElement;

/** Types, waits for the page to react, and fails if the text did not take. */
export async function type(element: Element, given: string, keys: Key[], recheck: () => void): Promise<void> {
  const isSingleLine = element instanceof HTMLInputElement;
  const text = isSingleLine ? prepared(element, given) : given.replace(/\r\n?/g, "\n");
  const before = rawValue(element) ?? "";
  const isPlain = isTextField(element) && !hiddenEditorFace(element);
  if (isPlain && element.maxLength >= 0 && text.length > element.maxLength && !isCodeBox(element)) {
    fail({ kind: "too_long", most: element.maxLength });
  }
  // A click would open a picker that only the user could close, or move a slider.
  const isPicked = isSingleLine && !!FORMATS[element.type] && element.type !== "number";
  const isStepped = !isTextField(element) && element.hasAttribute("aria-valuenow") && !(element as HTMLElement).isContentEditable;
  if (!isPicked && !isStepped && !element.matches("[role=combobox][aria-expanded=true]")) await click(element, recheck);
  if (!contains(element, focusedElement())) focus(element);
  // Masks and editors place their caret a moment after they get the focus.
  await pause(20);

  if (isPicked) {
    element.value = text;
    announceValue(element);
  } else if (isStepped) await stepTo(element, text);
  else if (isPlain) await typeInField(element, text, keys);
  else await typeInEditor(element, text, keys);
  await quiet(600);
  if (element.isConnected && !took(isCodeBox(element) ? text.slice(0, 1) : text, before, rawValue(element) ?? "")) {
    fail({ kind: "rejected", value: reportedValue(element, 200) });
  }
}

/** The text as a one-line input can hold it. One that it would silently drop is refused. */
function prepared(input: HTMLInputElement, given: string): string {
  const expected = FORMATS[input.type];
  if (!expected) return given.replace(/[\r\n]+$/, "").replace(/\r\n?|\n/g, " ");
  let text = given.trim();
  if (input.type === "date") text = text.replace(/T.*/, "");
  if (input.type === "color") text = text.replace(/^#?([\da-f])([\da-f])([\da-f])$/i, "#$1$1$2$2$3$3").toLowerCase();
  const trial = document.createElement("input");
  trial.type = input.type === "range" ? "number" : input.type;
  trial.value = text;
  const isValid = input.type === "color" ? trial.value === text : trial.value !== "" || (!text && input.type !== "range");
  if (!isValid) fail({ kind: "bad_format", expected });
  return text;
}

/** One of a row of boxes that share a code, and pass the focus on as each is filled. */
function isCodeBox(element: Element): boolean {
  const boxes = element.parentElement?.parentElement?.querySelectorAll('input[maxlength="1"]');
  return element.getAttribute("maxlength") === "1" && (boxes?.length ?? 0) > 1;
}

export async function typeInField(field: Field, text: string, keys: Key[]): Promise<void> {
  selectAll(field);
  if (field.value) await stroke(field, BACKSPACE, () => edit(field, "deleteContentBackward"));
  // A page that will not stay empty puts back a prefix, which stays, or a default, which must go.
  if (/^0*$/.test(field.value) || text.startsWith(field.value)) selectAll(field);
  await typeKeys(field, text, keys);
  if (field.isConnected) commit(field);
}

/** Types at the caret. A line break is never the Enter key, which could send a half-written text. */
export async function typeKeys(element: Element, text: string, keys: Key[]): Promise<void> {
  const characters = [...text].length > MAX_KEYSTROKES ? splitLong(text) : graphemes(text);
  for (const character of characters) {
    const target = focusedElement();
    if (!contains(element, target) && !(isCodeBox(element) && isCodeBox(target))) fail({ kind: "focus_lost" });
    if (character === "\n") edit(target, isTextField(target) ? "insertLineBreak" : "insertParagraph");
    else if (character === "\t" || character.length > 16) edit(target, "insertText", character);
    else {
      const key = keys.find((it) => it.key === character) ?? { key: character, code: "", keyCode: 0 };
      await stroke(target, key, () => edit(target, "insertText", character));
    }
    await (isCodeBox(target) ? pause(10) : breathe());
  }
}

function graphemes(text: string): string[] {
  return [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
}

function splitLong(text: string): string[] {
  const last = graphemes(text.slice(-32)).at(-1) ?? "";
  return [text.slice(0, -last.length), last];
}

/** A slider or spin button that a page drew itself answers only to its arrow keys. */
async function stepTo(control: Element, text: string): Promise<void> {
  const goal = text.trim() ? Number(text) : Number.NaN;
  if (Number.isNaN(goal)) fail({ kind: "bad_format", expected: "a number" });
  const distance = () => goal - Number(control.getAttribute("aria-valuenow"));
  for (let left = 2_000, before = distance(); before && left--; before = distance()) {
    await stroke(control, before > 0 ? UP : DOWN);
    await breathe();
    if (distance() === before) await pause(30);
    if (distance() === before || distance() * before < 0) return;
  }
}

/** A page may reformat a text, but something of it must be there. */
export function took(text: string, before: string, after: string): boolean {
  const essence = (it: string) => it.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const [wanted, got] = [essence(text), essence(after)];
  if (!text.trim()) return !got || after !== before;
  if (!wanted) return after.includes(text.trim()) || (after !== before && !!after.trim());
  if (got.includes(wanted)) return true;
  const number = (it: string) => Number.parseFloat(it.replace(/[^\d.-]/g, ""));
  return !!got && (after !== before || number(text) === number(after));
}

// Replaces the content of a field so that the page's own state follows, and reads it back.
import { fail } from "../fault.ts";
import { breathe, pause } from "../job.ts";
import type { Key } from "../protocol.ts";
import { standIn } from "../see/face.ts";
import { textOf } from "../see/name.ts";
import { presentOf } from "../see/registry.ts";
import { explicitRole, isTextField } from "../see/role.ts";
import { secretOf } from "../see/secret.ts";
import { sliderReadout } from "../see/slider.ts";
import { hiddenEditorFace, rawValue, reportedValue } from "../see/value.ts";
import { contains, focusedElement, lineage } from "../tree.ts";
import { isoDate, isoTime } from "./dates.ts";
import { announceValue } from "./editing.ts";
import { essence, typeInEditor } from "./editor.ts";
import { focus } from "./focus.ts";
import { DOWN, LEFT, RIGHT, UP, stroke } from "./keyboard.ts";
import { click } from "./pointer.ts";
import { Typist } from "./typist.ts";
import { quiet } from "./watch.ts";

const FORMATS: Record<string, string | undefined> = {
  date: "an ISO date, YYYY-MM-DD",
  time: "an ISO time, HH:MM",
  "datetime-local": "an ISO date and time such as 2025-03-31T14:30",
  month: "an ISO month such as 2025-03",
  week: "an ISO week such as 2025-W14",
  color: "a colour such as #ff8800",
  number: "a number such as 12.5",
  range: "a number",
};

/** Types, waits for the page to react, and fails if the text did not take. Returns where it is now. */
export async function type(element: Element, given: string, keys: Key[], recheck: () => void): Promise<{ field: Element; value: string }> {
  const isSingleLine = element instanceof HTMLInputElement;
  const text = isSingleLine ? prepared(element, given) : given.replace(/\r\n?/g, "\n");
  const before = rawValue(element) ?? "";
  const isPlain = isTextField(element) && !hiddenEditorFace(element);
  const typist = new Typist(element, keys);
  if (isPlain && text.length > capacity(element, typist.boxes)) fail({ kind: "too_long", most: capacity(element, typist.boxes) });
  // A click would open a picker that only the user could close, or move a slider.
  const isPicked = isSingleLine && !!FORMATS[element.type] && element.type !== "number";
  const isStepped = !isTextField(element) && positionOf(element) !== undefined && !(element as HTMLElement).isContentEditable;
  if (!isPicked && !isStepped && !element.matches("[role=combobox][aria-expanded=true]")) await click(element, recheck);
  if (!typist.focused() || !contains(typist.field, focusedElement())) focus(presentOf(element));
  // The field that lost the focus may have had the page redrawn.
  typist.focused();
  // Masks and editors place their caret a moment after they get the focus.
  await pause(20);
  const echoesBefore = echoes(element, text);

  if (isPicked) {
    element.value = text;
    announceValue(element);
  } else if (isStepped) await stepTo(element, text);
  else if (isPlain) await typist.replace(text);
  else await typeInEditor(typist, text);
  await quiet(600);
  if (isPlain && ignoredNumber(element, text, before)) await stepTo(element, text, () => element.value);
  const holders = typist.holders();
  const held = holders.map((it) => rawValue(it) ?? "").join("");
  const wasPassedOn = !essence(held).includes(essence(text)) && echoes(element, text) > echoesBefore;
  if (wasPassedOn) return { field: typist.field, value: secretOf(element) ? "(hidden)" : text };
  const value = holders.length === 1 ? reportedValue(typist.field) : holders.some(secretOf) ? "(hidden)" : held;
  const isCutShort = isPlain && element.maxLength >= 0 && text.length > element.maxLength && holders.length === 1;
  if (typist.field.isConnected && (isCutShort || !(took(text, before, held) || becameTags(typist.field, text)))) {
    fail({ kind: "rejected", value: reportedValue(typist.field, 200) });
  }
  return { field: typist.field, value };
}

/** How often the text shows around a field that is out of sight and only catches keys, as a terminal's does. */
function echoes(field: Element, text: string): number {
  const face = field instanceof HTMLInputElement && essence(text) && standIn(field);
  return face instanceof HTMLElement ? essence(face.innerText).split(essence(text)).length - 1 : 0;
}

/** A spinner may shut out every key but its arrows. */
function ignoredNumber(field: HTMLInputElement | HTMLTextAreaElement, text: string, before: string): boolean {
  return explicitRole(field) === "spinbutton" && field.value === before && !!text.trim() && Math.abs(Number(text) - Number(before)) > 0;
}

/** A field for tags turns what was typed before each comma into a chip beside it. */
function becameTags(field: Element, text: string): boolean {
  const around = [...lineage(field)].slice(1, 4).map((it) => textOf(it, 2_000));
  return /[,;]\s*$/.test(text) && text.split(/[,;]/).every((tag) => around.some((shown) => shown.includes(tag.trim())));
}

/** The text as a one-line input can hold it. One that it would silently drop is refused. */
function prepared(input: HTMLInputElement, given: string): string {
  const expected = FORMATS[input.type];
  if (!expected) return given.replace(/[\r\n]+$/, "").replace(/\r\n?|\n/g, " ");
  let text = given.trim();
  if (input.type === "date") text = isoDate(text);
  if (input.type === "time") text = isoTime(text);
  if (input.type === "color") text = text.replace(/^#?([\da-f])([\da-f])([\da-f])$/i, "#$1$1$2$2$3$3").toLowerCase();
  const trial = document.createElement("input");
  trial.type = input.type === "range" ? "number" : input.type;
  trial.value = text;
  const isValid = input.type === "color" ? trial.value === text : trial.value !== "" || (!text && input.type !== "range");
  if (!isValid) fail({ kind: "bad_format", expected });
  return text;
}

/** The most that a field takes, or that a row of boxes takes between them. */
function capacity(field: HTMLInputElement | HTMLTextAreaElement, boxes: HTMLInputElement[]): number {
  if (field.maxLength < 0) return Infinity;
  const shared = boxes.filter((box) => box.maxLength > 0 && box.maxLength <= 4);
  return shared[0] === field ? shared.reduce((sum, box) => sum + box.maxLength, 0) : field.maxLength;
}

function positionOf(control: Element): string | undefined {
  return control.getAttribute("aria-valuenow") ?? sliderReadout(control);
}

/** A slider or spin button that a page drew itself answers only to its arrow keys. */
async function stepTo(control: Element, text: string, position = () => positionOf(control)): Promise<void> {
  const goal = text.trim() ? Number(text) : Number.NaN;
  if (Number.isNaN(goal)) fail({ kind: "bad_format", expected: "a number" });
  const distance = () => goal - Number(position());
  const start = distance();
  for (const [more, less] of [[UP, DOWN], [RIGHT, LEFT]]) {
    for (let left = 2_000, before = distance(); before && left--; before = distance()) {
      await stroke(control, before > 0 ? more : less);
      await breathe();
      if (distance() === before) await pause(30);
      if (distance() === before || distance() * before < 0) break;
    }
    if (distance() !== start) return;
  }
}

/** A page may reformat a text, but something of it must be there. */
function took(text: string, before: string, after: string): boolean {
  const [wanted, got] = [essence(text), essence(after)];
  if (!text.trim()) return !got || after !== before;
  if (!wanted) return after.includes(text.trim()) || (after !== before && !!after.trim());
  if (got.includes(wanted)) return true;
  const number = (it: string) => Number.parseFloat(it.replace(/[^\d.-]/g, ""));
  return !!got && (after !== before || number(text) === number(after));
}

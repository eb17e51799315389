// The lines of a flow, and the rules that make them few: a row is one line, and a label none.
import { matches } from "../tree.ts";
import { identify } from "./entry.ts";
import { CELLS, ROWS, TABLE_ROWS, isItem } from "./item.ts";
import type { Placement } from "./placement.ts";
import type { Control } from "./scan.ts";
import { reportedValue } from "./value.ts";

/** A control, or a piece of text. */
export interface Line {
  element: Element;
  placement: Placement;
  control?: Control;
  /** For text: `text`, `heading`, or the role of the group that it names. */
  role?: string;
  text?: string;
  /** The elements that hold the text. */
  sources?: Element[];
  row?: Element;
  /** It is, or comes after, the text that leads a row. */
  isUnderRow?: boolean;
  isJoined?: boolean;
  inLabel?: boolean;
  /** A toast, an error or the like. */
  isNotice?: boolean;
  /** Navigation, a side bar or a footer. */
  isFurniture?: boolean;
  identity?: { role: string; name: string };
}

const MAX_ROW_LINES = 16;
const MAX_ROW_TEXT = 300;
const MAX_TABLE_ROW_TEXT = 900;

export function identityIn(line: Line): { role: string; name: string } {
  return (line.identity ??= line.control ? identify(line.element, line.control.sign) : { role: line.role!, name: line.text! });
}

const squashed = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const isText = (line: Line) => line.role === "text";
const lengthOf = (lines: Line[]) => lines.reduce((sum, line) => sum + (line.text?.length ?? 0), 0);

/** Whether a control's own line shows a text that is inside it. */
export function isSaidBy(owner: Line, text: string): boolean {
  const said = `${identityIn(owner).name} ${reportedValue(owner.element, 200)}`;
  if (squashed(said).includes(squashed(text))) return true;
  // A long name has lost its middle, and one short piece of a row is not worth a line.
  return said.includes("…") && text.length <= 200 && [text.slice(0, 10), text.slice(-10)].every((end) => said.includes(end));
}

/** Without the texts that only say the name of the control or the group beside them. */
export function withoutLabels(lines: Line[]): Line[] {
  return lines.filter((line, at) => {
    const text = line.control || line.isJoined || !/^(text|heading)$/.test(line.role!) ? "" : squashed(line.text!);
    const names = (other: Line | undefined) => {
      if (!other || (!other.control && /^(text|heading)$/.test(other.role!))) return false;
      const { role, name } = identityIn(other);
      if (other.control && (line.role === "heading" || /^(link|button|text|frame)$/.test(role)) && !line.inLabel) return false;
      return line.inLabel ? squashed(name).includes(text) : squashed(name) === text;
    };
    return !text || !(names(lines[at - 1]) || names(lines[at + 1]));
  });
}

function joined(texts: Line[], text: string): Line {
  return { ...texts[0], text, sources: texts.flatMap((it) => it.sources ?? []), isJoined: true, isNotice: texts.some((it) => it.isNotice) };
}

function replace(lines: Line[], start: number, row: Element, own: Line[]): void {
  const isUnderRow = !!own[0] && isText(own[0]) && (matches(row, ROWS) || own.some((it) => it.control));
  lines.length = start;
  for (const line of own) lines.push({ ...line, row, isUnderRow });
}

/** Notes that the controls from `start` on are a row that can be clicked, and those in it. */
export function markRow(lines: Line[], start: number, row: Element): void {
  for (const line of lines.slice(start)) Object.assign(line, { row, isUnderRow: matches(row, TABLE_ROWS) });
}

/** Turns the lines from `start` on into the row's text and then its controls. `ends` has where each cell ends. */
export function joinTableRow(lines: Line[], start: number, ends: number[], row: Element): void {
  const all = lines.slice(start);
  const [texts, controls] = [all.filter((it) => !it.control), all.filter((it) => it.control)];
  // A table that lays out a page, or a form, reads best as it is.
  if (!texts.length || !texts.every(isText) || lengthOf(texts) > MAX_TABLE_ROW_TEXT || row.querySelector("table")) return;
  if (withoutLabels(all).every((it) => it.control) && texts.length <= controls.length) return;
  if (all[0].element === row && all[0].control) return;
  const isNamedByText = (line: Line) => /^(link|clickable|gridcell)$/.test(identityIn(line).role) && !!line.element.textContent?.trim();
  const cells = ends.map((end, at) => lines.slice(ends[at - 1] ?? start, end));
  // The controls that end a row, such as Edit and Delete, are no part of its text.
  const last = cells.findLastIndex((cell) => cell.some(isText));
  const shown = cells.slice(0, last + 1).map((cell) => cell.filter((it) => !it.control || isNamedByText(it)).map((it) => identityIn(it).name).join(" "));
  replace(lines, start, row, [joined(texts, shown.join(CELLS).replaceAll("  ", " ").trim()), ...controls]);
}

/** Joins the neighbouring texts from `start` on, if they are those of one row. */
export function joinRow(lines: Line[], start: number, row: Element, style: CSSStyleDeclaration): void {
  if (lines.length - start > MAX_ROW_LINES) return;
  const all = lines.slice(start);
  const innerRows = new Set(all.map((it) => it.row).filter(Boolean));
  if (innerRows.size > 1 || lengthOf(all) > MAX_ROW_TEXT || all.some((it) => !it.control && !isText(it))) return;
  const isSideBySide = style.display.endsWith("flex") && style.flexDirection.startsWith("row") && row.getBoundingClientRect().height < innerHeight / 4;
  if ([...innerRows].some((it) => matches(it!, ROWS)) || !(isSideBySide || isItem(row))) return;
  const own: Line[] = [];
  for (const line of withoutLabels(all)) {
    const previous = own.at(-1);
    if (previous && isText(previous) && isText(line)) own[own.length - 1] = joined([previous, line], previous.text + CELLS + line.text);
    else own.push(line);
  }
  const text = own.findIndex(isText);
  if (text < 0) return void lines.splice(start, all.length, ...own);
  // Buttons that come before their row's text would read as those of the row above.
  const isNameless = (line: Line) => !identityIn(line).name || identityIn(line).role === "button";
  if (own.findLastIndex(isText) === text && own.slice(0, text).every(isNameless) && isItem(row)) own.unshift(...own.splice(text, 1));
  replace(lines, start, row, own);
}

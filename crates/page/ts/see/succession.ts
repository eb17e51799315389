// Finds the element that a redraw has put in the place of a listed control. In doubt there is none:
// a stale index costs one step, and one that has passed to another row does harm.
import { lineage, textIn } from "../tree.ts";
import { CELLS, cellsOf, isItem } from "./item.ts";
import type { Control } from "./scan.ts";

/** The numbers of the first and the last scan that found an element. */
export interface Lifetime {
  first: number;
  last: number;
}

/** What a control is known by once its element is gone. */
export interface Portrait {
  /** Its role and name. */
  identity: string;
  page: string;
  section: string;
  lifetime: Lifetime;
  row?: RowPortrait;
  /** For a control in no row, the words that lead up to it. */
  lead?: { level: number; words: string };
}

interface RowPortrait {
  /** How many levels above the control it is. */
  level: number;
  cells: string[];
  /** The text of the rows before and after it. */
  neighbours: (string | undefined)[];
}

const MAX_LEAD_CELLS = 4;

const lifetimes = new WeakMap<Element, Lifetime>();
let scans = 0;

/** Notes a scan's controls, and returns those that no earlier scan found. */
export function noteScan(controls: Control[]): Control[] {
  scans++;
  const born = controls.filter(({ element }) => !lifetimes.has(element));
  for (const { element } of controls) lifetimeOf(element).last = scans;
  return born;
}

function lifetimeOf(element: Element): Lifetime {
  const lifetime = lifetimes.get(element) ?? { first: scans, last: scans };
  lifetimes.set(element, lifetime);
  return lifetime;
}

/** `undefined` for a control that nothing tells from the one in the next row. */
export function portraitOf(element: Element, identity: string, section: string, row: Element | undefined, isField: boolean): Portrait | undefined {
  const portrait = { identity, page: location.href, section, lifetime: lifetimeOf(element) };
  // The 5 of a calendar is another day once the month has changed.
  if (!row && /^\d{1,2}$/.test(textIn(element))) return;
  // A control that is a row has the row's text as its name.
  if (!row) return { ...portrait, lead: isField || (element.childElementCount > 1 && cellsOf(element).length > 1 && isItem(element)) ? undefined : leadOf(element) };
  const [cells, neighbours] = [textOfRow(row), neighboursOf(row)];
  if (neighbours.includes(cells.join(CELLS))) return;
  return { ...portrait, row: { level: [...lineage(element)].indexOf(row), cells, neighbours } };
}

/** A row of buttons alone is known by their names. */
function textOfRow(row: Element): string[] {
  const cells = cellsOf(row);
  return cells.length ? cells : [textIn(row)];
}

function neighboursOf(row: Element): (string | undefined)[] {
  return [row.previousElementSibling, row.nextElementSibling].map((it) => (it ? textOfRow(it).join(CELLS) : undefined));
}

/** A list of one item has no row that could be recognised, but its words still come before its buttons. */
function leadOf(element: Element): Portrait["lead"] {
  for (const [level, around] of [...lineage(element)].slice(0, 4).entries()) {
    if (around === document.body || around.getElementsByTagName("*")[30]) return;
    if (element.localName === "button" && around.childElementCount === 1 && textIn(around) === textIn(element)) continue;
    const cells = level ? cellsOf(around) : [];
    const words = cells.find((cell) => /\p{L}|\d{3}/u.test(cell));
    if (!words) continue;
    const all = textIn(around).replace(/\s+/g, " ");
    const own = (element.textContent ?? "").replace(/\s+/g, " ").trim();
    const isBefore = !own || all.indexOf(words) < all.lastIndexOf(own);
    return cells.length <= MAX_LEAD_CELLS && isBefore ? { level, words: withoutCounts(words) } : undefined;
  }
}

/** In a title, "(3)" and "3 open" are counts, which may change. "Order 3" names something. */
function withoutCounts(title: string): string {
  return title.replace(/\(\d+\)|^\d{1,2}(?= \p{Ll})/gu, "0");
}

/** In the cells after a row's name, a short number is a count. A long one, or one after `#`, names something. */
function withoutShortNumbers(cells: string[]): string {
  return cells.join(CELLS).replace(/(?<![#\d])\d{1,2}(?!\d)/g, "0");
}

/** Among the controls with a portrait's role and name, those that fit the rest of it. */
export function fitting(portrait: Portrait, namesakes: Control[], sectionOf: (control: Control) => string, isExact: boolean): Control[] {
  const { page, row, lead, section } = portrait;
  if (page !== location.href) return [];
  const above = (control: Control, level: number) => [...lineage(control.element)][level] as Element | undefined;
  return namesakes.filter((control) => {
    const now = sectionOf(control);
    if (namesakes.length > 1 && !row ? now !== section : withoutCounts(now) !== withoutCounts(section)) return false;
    const around = above(control, row?.level ?? lead?.level ?? 0);
    if (!around) return false;
    if (row) return isExact ? textOfRow(around).join(CELLS) === row.cells.join(CELLS) : isEdited(row, around);
    return isExact && (!lead || cellsOf(around).some((cell) => withoutCounts(cell) === lead.words));
  });
}

/** Whether it is the same row with another count or status: it starts the same, between the same rows. */
function isEdited({ cells, neighbours }: RowPortrait, row: Element): boolean {
  const [now, [before, after]] = [textOfRow(row), neighboursOf(row)];
  const first = cells.findIndex((cell) => /\p{L}/u.test(cell));
  if (first < 0 || cells.slice(0, first + 1).some((cell, at) => cell !== now[at]) || before !== neighbours[0] || after !== neighbours[1]) return false;
  // When the last row is deleted, the first of the next page may take its place.
  return after !== undefined || withoutShortNumbers(now) === withoutShortNumbers(cells);
}

export function overlap(one: Lifetime, other: Lifetime): boolean {
  return one.first <= other.last && other.first <= one.last;
}

/** Whether two portraits could be of one control. */
export function likenessOf({ identity, page, section, row, lead }: Portrait): string {
  return JSON.stringify([identity, page, section, row?.cells, lead?.words]);
}

// The row that a control stands in, and that row's text. `row.ts` knows a row by a namesake in the
// next one; this also knows it by its markup, so that a control with a name of its own has one too.
import { childNodesOf, lineage, matches, textIn, tidy } from "../tree.ts";
import { iconText } from "./icon.ts";
import { forgetBackgrounds, hidesAll, showsOwnText } from "./legibility.ts";
import { isReadingOnce, once, readingOnce, styleOf } from "./reading-once.ts";

export const CELLS = " | ";
export const TABLE_ROWS = "tr,[role=row]";
export const ROWS = `${TABLE_ROWS},li,[role=listitem]`;
export const HEADINGS = "h1,h2,h3,h4,h5,h6,[role=heading]";
export const TABLE_CELLS = "td,th,[role$=cell],[role$=header]";

const MAX_LEVELS = 7;
const MAX_CELLS = 30;
/** A row has no more elements than this. What has more is a part of the page. */
const MAX_ELEMENTS = 150;
const MAX_TEXT = 200;
const MIN_CELL = 24;
const SILENT = "button,select,textarea,input,script,style,[role=button],[contenteditable],[role=textbox],[role=combobox],[role=menu],[role=listbox]";
const OPERATED = "button,a[href],input:not([type=hidden]),select,textarea,[role=button],[onclick]";
const NEVER_ROWS = `${TABLE_CELLS},html,body,main,nav,header,footer,aside,form,dialog,table,tbody,thead,ul,ol,label,[role$=dialog]`;

/** Controls that a page made from plain elements. Their text is their name, and not their row's. */
export const drawnControls = new WeakSet<Element>();

/** Runs work during which the page cannot change, so that each row is read once. */
export function readingRowsOnce<T>(work: () => T): T {
  if (!isReadingOnce()) forgetBackgrounds();
  return readingOnce(work);
}

/** The innermost row around an element that has text beside it. */
export function itemAround(inner: Element): Element | undefined {
  const own = tidy(textIn(inner), 400);
  let level = 0;
  for (const around of lineage(inner)) {
    if (!level++) continue;
    if (level > MAX_LEVELS + 1 || isPartOfPage(around)) return;
    if (captionOf(around)) return around;
    if (!isItem(around) || (matches(around, "tr") && around.querySelector("table"))) continue;
    // A card of a form is a section, whose text is that of its other fields.
    if (!matches(around, ROWS) && around.querySelector(HEADINGS) && [...around.querySelectorAll("label")].some((it) => captionOf(it.parentElement!))) return;
    if (cellsOf(around).some((cell) => cell !== own)) return around;
  }
}

const isPartOfPage = once((element) => !!element.getElementsByTagName("*")[MAX_ELEMENTS] || matches(element, "dialog,[role$=dialog]"));

/** The label that leads a part of a form. The part is known by it alone, as its hints and errors come and go. */
export const captionOf = once((group: Element): Element | undefined => {
  const label = group.firstElementChild;
  const field = label?.nextElementSibling;
  if (label?.localName !== "label" || !field || matches(group, `${ROWS},${NEVER_ROWS}`) || label.querySelector(OPERATED)) return;
  const isField = field.childElementCount > 0 || matches(field, OPERATED) || drawnControls.has(field);
  return isField && group.querySelectorAll(":scope > label").length === 1 && textIn(label) ? label : undefined;
});

/** Whether an element that has a namesake in its neighbour is a row, and not a column of the page. */
export function liesLikeRow(element: Element): boolean {
  if (matches(element, ROWS)) return true;
  const own = element.getBoundingClientRect();
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  return neighbours.some((it) => it && (kindOf(it) === kindOf(element) || areStacked(own, it.getBoundingClientRect())));
}

function areStacked(one: DOMRect, other: DOMRect): boolean {
  return one.top >= other.bottom - 2 || other.top >= one.bottom - 2;
}

/** Whether an element is one of a list, by its tag or by its likeness to its neighbours. */
export const isItem = once((element: Element): boolean => {
  if (matches(element, ROWS)) return true;
  if (matches(element, NEVER_ROWS)) return false;
  const alike = [element.previousElementSibling, element.nextElementSibling].find((it) => it && areAlike(element, it));
  if (!alike) return false;
  const [own, other] = [element, alike].map((it) => it.getBoundingClientRect());
  if (own.height > innerHeight * 0.75) return false;
  // Side by side they are cards if they are built alike, and otherwise the cells of one row.
  return areStacked(own, other) || (element.childElementCount > 1 && shapeOf(element) === shapeOf(alike) && !!element.querySelector(OPERATED) === !!alike.querySelector(OPERATED));
});

export function kindOf(element: Element): string {
  return `${element.localName}.${element.getAttribute("class")?.trim().split(/\s+/)[0] ?? ""}`;
}

function shapeOf(element: Element): string {
  const kinds = [];
  for (let child = element.firstElementChild; child && kinds.length < 12; child = child.nextElementSibling) kinds.push(kindOf(child));
  return kinds.join();
}

function areAlike(one: Element, other: Element): boolean {
  if (kindOf(one) !== kindOf(other) || !textIn(other)) return false;
  if (one.getAttribute("class")) return true;
  // With no class to go by, they start alike. A badge or one more button may follow.
  const [first, second] = [one, other].map((it) => it.firstElementChild);
  if (!first || !second) return false;
  const isStyledAlike = !!one.getAttribute("style") && one.getAttribute("style") === other.getAttribute("style");
  return isStyledAlike || (kindOf(first) === kindOf(second) && Math.abs(one.childElementCount - other.childElementCount) <= 1);
}

/** A row's legible text outside its buttons and fields, in pieces. It is the same for all its controls. */
export function cellsOf(row: Element): string[] {
  return readingRowsOnce(() => readOnce(row));
}

const readOnce = once((row) => read(captionOf(row) ?? row));

function read(row: Element): string[] {
  const cells: { text: string; isLink: boolean }[] = [];
  let [text, isLink, budget] = ["", true, 2 * MAX_ELEMENTS];
  const flush = () => {
    if (/[\p{L}\p{N}\p{So}]/u.test(text)) cells.push({ text: withoutMiddle(tidy(text, 2_000), MAX_TEXT), isLink });
    [text, isLink] = ["", true];
  };
  const collect = (element: Element, inLink: boolean, inCell: boolean) => {
    if (budget-- < 0 || cells.length >= MAX_CELLS || matches(element, element === row ? "textarea,select,[contenteditable]" : SILENT)) return;
    if (element !== row && element instanceof HTMLLabelElement && element.control) return;
    // The first words of a row are what it is known by, even if they can be clicked.
    if (element !== row && drawnControls.has(element) && (cells.length || text.trim())) return;
    const nodes = childNodesOf(element);
    const hasText = nodes.some((node) => node instanceof Text && node.data.trim());
    // A cell that holds only a button has nothing to say, whatever its style.
    if (!hasText && nodes.length === 1 && nodes[0] instanceof Element && matches(nodes[0], "button,input,select,textarea")) return;
    const style = styleOf(element);
    if (hidesAll(element, style, true)) return;
    const icon = element === row || drawnControls.has(element) || inLink ? "" : iconText(element, inCell);
    if (icon) return void ([text, isLink] = [`${text} ${icon} `, false]);
    const shows = hasText && showsOwnText(element, style);
    for (const node of nodes) {
      if (node instanceof Text) {
        text += shows ? node.data : " ";
        isLink &&= inLink || !/[\p{L}\p{N}]/u.test(node.data);
      } else if (node instanceof Element) {
        const runsOn = hasText && node.localName !== "br" && styleOf(node).display === "inline";
        if (!runsOn) flush();
        collect(node, inLink || matches(node, "a[href]"), inCell || matches(node, TABLE_CELLS));
        if (!runsOn) flush();
      }
    }
  };
  collect(row, false, false);
  flush();
  // The links that end a row, such as Edit and Delete, have lines of their own, as do the days of a week.
  while (cells.at(-1)?.isLink && (cells.length > 1 || /^\d{1,2}$/.test(cells[0].text))) cells.pop();
  return cells.map((cell) => cell.text);
}

/** A row as one line. Rows often differ only at their ends, so long pieces lose their middles. */
export function abridged(cells: string[]): string {
  const cut = (most: number) => cells.map((cell) => withoutMiddle(cell, most)).join(CELLS);
  const whole = cells.join(CELLS);
  if (whole.length <= MAX_TEXT) return whole;
  let most = MAX_TEXT;
  while (most > MIN_CELL && cut(most).length > MAX_TEXT) most -= 8;
  return withoutMiddle(cut(most), 2 * MAX_TEXT);
}

function withoutMiddle(text: string, most: number): string {
  const half = most >> 1;
  return text.length <= most ? text : `${text.slice(0, half)}…${text.slice(-half)}`.toWellFormed();
}

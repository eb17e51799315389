// The text that tells a control from others of the same name, and that shows when a virtual list
// has given its row to another item.
import { childNodesOf, lineage, shadowOf, tidy } from "../tree.ts";
import { nameOf } from "./name.ts";
import { childCountOf, once } from "./reading-once.ts";

export interface Row {
  element: Element;
  /** The leading pieces of its text, up to the first that sets it apart from its neighbour. */
  key: string[];
}

const MAX_LEVELS = 7;
const MAX_POSITION = 30;
const MAX_PIECES = 8;
const MAX_CANDIDATES = 12;
const NOT_CONTEXT = "button,select,textarea,script,style,[role=button],[contenteditable],[role=textbox]";
const ROWS = "li,tr,[role=row],[role=listitem]";

/** The row of a control: one whose neighbour has a control of the same name, or the only one of a list. */
export function rowOf(control: Element, name: string): Row | undefined {
  const path: number[] = [];
  for (let row: Element | null = control; row && path.length <= MAX_LEVELS; row = row.parentElement ?? hostOf(row)) {
    const found = path.length ? asRow(row, control, name, path) : undefined;
    if (found) return found;
    const position = positionOf(row);
    if (position > MAX_POSITION) return;
    path.unshift(position);
  }
}

const positionOf = once((element): number => {
  let position = 0;
  for (let before = element.previousElementSibling; before && position <= MAX_POSITION; before = before.previousElementSibling) position++;
  return position;
});

function asRow(row: Element, control: Element, name: string, path: number[]): Row | undefined {
  if (!row.previousElementSibling && !row.nextElementSibling) {
    const isAlone = row.matches(ROWS) && (row.localName !== "tr" || !!row.closest("table")?.tHead);
    const key = isAlone ? piecesOf(row, control).filter((piece, at) => !at && /\p{L}/u.test(piece)) : [];
    return key.length ? { element: row, key } : undefined;
  }
  for (const neighbour of neighboursOf(row)) {
    const twin = twinIn(neighbour, row, control, path);
    if (!twin || nameOf(twin) !== name) continue;
    const [own, other] = [piecesOf(row, control), piecesOf(neighbour, twin)];
    const differs = (piece: string, at: number) => piece !== other[at];
    const worded = own.findIndex((piece, at) => differs(piece, at) && /\p{L}/u.test(piece));
    // What comes first may be only a badge that its neighbour lacks.
    const length = worded < 0 ? own.findIndex(differs) + 1 : worded + (worded === 0 && own.length > other.length ? 2 : 1);
    if (own.length) return { element: row, key: own.slice(0, length) };
  }
}

const neighboursOf = once((row): Element[] => {
  const [tag, before, after] = [row.localName, row.previousElementSibling, row.nextElementSibling];
  // Rows of details or dividers may lie between the rows of items.
  const further = tag === "tr" || tag === "li" ? [before?.previousElementSibling, after?.nextElementSibling] : [];
  return [before, after, ...further].filter((it): it is Element => it?.localName === tag);
});

/** The like control of a neighbouring row: in the same place, or anywhere if a badge has shifted it. */
function twinIn(neighbour: Element, row: Element, control: Element, path: number[]): Element | undefined {
  const inPlace = follow(neighbour, path);
  const isSameTag = inPlace?.localName === control.localName;
  if (inPlace && isSameTag && readsAlike(inPlace, control)) return inPlace;
  const kind = (it: Element) => it.getAttribute("class")?.split(" ")[0];
  const isShifted = !isSameTag || childCountOf(neighbour) !== childCountOf(row);
  if (!isShifted || !(row.matches(ROWS) || (kind(row) && kind(row) === kind(neighbour)))) return;
  const candidates = neighbour.querySelectorAll(CSS.escape(control.localName));
  return candidates.length > MAX_CANDIDATES ? undefined : [...candidates].find((it) => readsAlike(it, control));
}

/** A row that was found by its markup, known by its first words if they come before the control. */
export function keyedRow(row: Element, control: Element): Row {
  const first = readPieces(row, control, 1)[0] ?? piecesOf(row, control)[0] ?? "";
  const leads = /\p{L}/u.test(first) && !/\d/.test(first) && tidy(row.textContent, 200).startsWith(first);
  return { element: row, key: leads ? [first] : [] };
}

export function stillShows(row: Element, key: string[], control: Element): boolean {
  const pieces = piecesOf(row, control);
  return key.every((piece, at) => pieces[at] === piece);
}

export function rowText(row: Element, control: Element): string {
  return tidy(ownPieces(row, control).join(" "), 100);
}

/** The text nearest to a control that has no repeated row. */
export function nearbyText(control: Element): string {
  for (const inner of [...lineage(control)].slice(0, 5)) {
    const around = inner.parentElement ?? hostOf(inner);
    if (!around) break;
    // Among other controls, the text just before this one is the likeliest to be about it.
    const isShared = !!around.getElementsByTagName(control.localName)[1] || around === document.body;
    const text = isShared ? adjacentText(inner, control) : rowText(around, control);
    if (text || around === document.body) return text;
  }
  return "";
}

function adjacentText(inner: Element, control: Element): string {
  const step = control.matches("[type=checkbox],[type=radio]") ? "nextSibling" : "previousSibling";
  for (let node = inner[step], left = 6; node && left--; node = node[step]) {
    const text = node instanceof Element ? rowText(node, control) : node instanceof Text ? tidy(node.data) : "";
    if (text) return text;
  }
  return "";
}

function hostOf(element: Element): Element | null {
  return element.parentNode instanceof ShadowRoot ? element.parentNode.host : null;
}

function follow(from: Element, path: number[]): Element | undefined {
  let at: Element | null | undefined = from;
  for (const position of path) {
    at = at && (shadowOf(at) ?? at).firstElementChild;
    for (let left = position; left > 0; left--) at = at?.nextElementSibling;
  }
  return at ?? undefined;
}

function readsAlike(one: Element, other: Element): boolean {
  return wordingOf(one) === wordingOf(other);
}

const wordingOf = once((element) => `${element.textContent}\0${element.getAttribute("aria-label")}`);

/** A row with no text of its own is known by its first button, such as a name that opens the item. */
function piecesOf(row: Element, control: Element): string[] {
  const pieces = ownPieces(row, control);
  const first = pieces.length ? null : row.querySelector("button,[role=button]");
  const label = first && !first.contains(control) ? tidy(first.textContent) : "";
  return label ? [label] : pieces;
}

/** The row's visible text outside its buttons and fields, a piece for each element's own text. */
function ownPieces(row: Element, control: Element): string[] {
  const known = piecesIn(row);
  // What is left out of a row anyway makes no difference to it.
  const omitted = control !== row && control.matches(`${NOT_CONTEXT},input`) ? undefined : control;
  if (!known.has(omitted)) known.set(omitted, readPieces(row, omitted));
  return known.get(omitted)!;
}

const isShown = once((element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) || getComputedStyle(element).display === "contents");

const piecesIn = once(() => new Map<Element | undefined, string[]>());

function readPieces(row: Element, control: Element | undefined, most = MAX_PIECES): string[] {
  const pieces: string[] = [];
  let budget = 200;
  const collect = (element: Element) => {
    if (element === control || budget-- < 0 || (element !== row && element.matches(NOT_CONTEXT))) return;
    if (element === row && element.matches("textarea,select,script,style,[contenteditable]")) return;
    if (!isShown(element)) return;
    let text = "";
    const flush = () => {
      if (text.trim()) pieces.push(tidy(text));
      text = "";
    };
    for (const node of childNodesOf(element)) {
      if (pieces.length >= most) return;
      if (node instanceof Text) text += node.data;
      else if (node instanceof Element) {
        flush();
        collect(node);
      }
    }
    flush();
  };
  collect(row);
  return pieces;
}

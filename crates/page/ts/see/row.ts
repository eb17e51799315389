// The text that tells a control from others of the same name, and that shows when a virtual list
// has given its row to another item.
import { childNodesOf, lineage, tidy } from "../tree.ts";
import { nameOf } from "./name.ts";

export interface Row {
  element: Element;
  /** The leading pieces of its text, up to the first that sets it apart from its neighbour. */
  key: string[];
}

const MAX_LEVELS = 7;
const MAX_PIECES = 8;
const NOT_CONTEXT = "button,select,textarea,script,style,[role=button],[contenteditable],[role=textbox]";

/** The repeated row of a control whose neighbour has a control of the same name in the same place. */
export function rowOf(control: Element, name: string): Row | undefined {
  const path: number[] = [];
  for (let row: Element | null = control; row && path.length <= MAX_LEVELS; row = row.parentElement ?? hostOf(row)) {
    for (const neighbour of path.length ? [row.previousElementSibling, row.nextElementSibling] : []) {
      const twin = neighbour?.localName === row.localName ? follow(neighbour, path) : undefined;
      if (!neighbour || twin?.localName !== control.localName || !readsAlike(twin, control) || nameOf(twin) !== name) continue;
      const [own, other] = [piecesOf(row, control), piecesOf(neighbour, twin)];
      const differs = (piece: string, at: number) => piece !== other[at];
      const worded = own.findIndex((piece, at) => differs(piece, at) && /\p{L}/u.test(piece));
      if (own.length) return { element: row, key: own.slice(0, (worded < 0 ? own.findIndex(differs) : worded) + 1) };
    }
    let position = 0;
    for (let before = row.previousElementSibling; before; before = before.previousElementSibling) if (++position > 30) return;
    path.unshift(position);
  }
}

export function stillShows(row: Element, key: string[], control: Element): boolean {
  const pieces = piecesOf(row, control);
  return key.every((piece, at) => pieces[at] === piece);
}

export function rowText(row: Element, control: Element): string {
  return tidy(piecesOf(row, control).join(" "), 100);
}

/** The text nearest to a control that has no repeated row. */
export function nearbyText(control: Element): string {
  for (const inner of [...lineage(control)].slice(0, 5)) {
    const around = inner.parentElement ?? hostOf(inner);
    if (!around) break;
    // Among other controls, the text just before this one is the likeliest to be about it.
    const isShared = around.querySelectorAll(control.localName).length > 1 || around === document.body;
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
    at = (at?.shadowRoot ?? at)?.firstElementChild;
    for (let left = position; left > 0; left--) at = at?.nextElementSibling;
  }
  return at ?? undefined;
}

function readsAlike(one: Element, other: Element): boolean {
  return one.textContent === other.textContent && one.getAttribute("aria-label") === other.getAttribute("aria-label");
}

/** The row's visible text outside its buttons and fields, a piece for each element's own text. */
function piecesOf(row: Element, control: Element): string[] {
  const pieces: string[] = [];
  let budget = 200;
  const collect = (element: Element) => {
    if (element === control || budget-- < 0 || (element !== row && element.matches(NOT_CONTEXT))) return;
    if (element === row && element.matches("textarea,select,script,style,[contenteditable]")) return;
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && getComputedStyle(element).display !== "contents") return;
    let text = "";
    const flush = () => {
      if (text.trim()) pieces.push(tidy(text));
      text = "";
    };
    for (const node of childNodesOf(element)) {
      if (pieces.length >= MAX_PIECES) return;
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

// Labels that only their place ties to a control: the browser knows nothing of them.
import { closest, lineage, matches, tidy } from "../tree.ts";
import { faceOf, isRendered } from "./face.ts";
import { cellsOf, kindOf } from "./item.ts";
import { once } from "./reading-once.ts";

const MAX_LEVELS = 4;
const MAX_LOOSE = 50;
const CAPTIONS = "label,legend,dt,th,[class*=label i]";
/** What ends the search on one side: another control, or a heading, which has a line of its own. */
const BARRIERS = "input:not([type=hidden]),select,textarea,button,a[href],iframe,table,h1,h2,h3,h4,h5,h6,[role=combobox],[role=switch],[role=checkbox],[role=radio],[role=button]";
/** What shows a control's state or value, and so changes with it. */
const NOT_LABELS = "script,style,[class*=placeholder i],[class*=value i],[class*=error i],[role=alert]";

type Side = "previousSibling" | "nextSibling";

interface Found {
  text: string;
  /** Its markup says that it is a label. */
  isCaption: boolean;
}

/** The words before a field that has no name, or the head of its column. */
export function fieldLabel(field: Element): string {
  const found = beside(faceOf(field), ["previousSibling"]);
  return found?.isCaption && !closest(field, "tbody") ? found.text : columnHead(field) || accepted(found);
}

const firstChildrenOf = once((parent) => [...parent.children].slice(0, 100));

/** The words beside a checkbox or a switch that has no name. A box usually comes first, and a switch last. */
export function toggleLabel(toggle: Element): string {
  const face = faceOf(toggle);
  const siblings = (face.parentElement ? firstChildrenOf(face.parentElement) : []).filter((it) => kindOf(it) === kindOf(face));
  const comesFirst = siblings.length > 1 ? !!neighbour(siblings.at(-1)!, "nextSibling") : matches(toggle, "input");
  const found = beside(face, comesFirst ? ["nextSibling", "previousSibling"] : ["previousSibling", "nextSibling"]);
  return found ? tidy(found.text, 80) : "";
}

/** The words before a dropdown, or before the first of a group of choices. `isSure` takes any short text. */
export function captionBefore(first: Element, isSure: boolean): string {
  const found = beside(closest(first, "label") ?? faceOf(first), ["previousSibling"]);
  return isSure || found?.isCaption ? accepted(found) : "";
}

function accepted(found: Found | undefined): string {
  return found && (found.isCaption || (found.text.length <= MAX_LOOSE && !/[.!。]$/.test(found.text))) ? found.text : "";
}

function columnHead(field: Element): string {
  const cell = closest(field, "td") as HTMLTableCellElement | undefined;
  const heads = cell?.closest("table")?.rows[0]?.cells;
  const isHeaded = !!heads && heads.length === cell!.parentElement?.childElementCount && [...heads].every((it) => it.localName === "th");
  return isHeaded ? tidy(cellsOf(heads[cell!.cellIndex])[0], MAX_LOOSE) : "";
}

function beside(face: Element, sides: Side[]): Found | undefined {
  let level = 0;
  for (const inner of lineage(face)) {
    if (level++ > MAX_LEVELS || matches(inner, "body,form,main,dialog,fieldset,tr,li")) return;
    const found = sides.map((side) => neighbour(inner, side, face));
    if (found.some((it) => it !== undefined)) return found.find(Boolean) ?? undefined;
  }
}

/** The nearest words on one side, `null` if something else comes first, or `undefined` if nothing does. */
function neighbour(inner: Element, side: Side, face = inner): Found | null | undefined {
  const isWorded = (text: string) => /\p{L}/u.test(text) && !/^(on|off)$/i.test(text);
  const found = (text: string, isCaption: boolean) => ({ text: tidy(text, 120).replace(/\s*[:：*]+$/, ""), isCaption });
  const likeFace = face.classList.length ? `,.${CSS.escape(face.classList[0])}` : "";
  for (let node = inner[side], left = 8; node && left--; node = node[side]) {
    if (node instanceof Text && isWorded(node.data.trim())) return found(node.data, false);
    if (!(node instanceof Element) || matches(node, NOT_LABELS) || !isRendered(node)) continue;
    if (matches(node, BARRIERS + likeFace) || node.querySelector(BARRIERS + likeFace) || (node instanceof HTMLLabelElement && node.control)) return null;
    const cells = cellsOf(node).filter(isWorded);
    if (cells.length) return cells.length > 3 ? null : found(cells[0], matches(node, CAPTIONS) || !!node.querySelector("label"));
  }
}

// The text that a control is listed under: that of its row, or the label of its group.
import { closest, matches, textIn } from "../tree.ts";
import { identify } from "./entry.ts";
import { ROWS, abridged, captionOf, cellsOf, itemAround, liesLikeRow } from "./item.ts";
import { captionBefore } from "./label.ts";
import { labelOf } from "./name.ts";
import { groupOf, isDropdown } from "./nature.ts";
import { type Row, nearbyText, rowText } from "./row.ts";
import { choicesAround, toggleState } from "./state.ts";

export interface Context {
  text: string;
  /** The row that the text is of. */
  row?: Element;
  /** Other controls may share it. */
  isShared: boolean;
}

const OPERATED = "button,a[href],input:not([type=hidden]),select,textarea,[role=button]";

/** A namesake gives a row away, unless the two are namesakes only to the browser, which knows neither's label. */
export function isOwnRow({ element }: Row, label: string | undefined): boolean {
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  return liesLikeRow(element) && (!label || matches(element, ROWS) || neighbours.some((it) => it && textIn(it).includes(label)));
}

/** `twinned` is the row that a namesake in the next one gave away. */
export function contextOf(control: Element, role: string, name: string, twinned: Row | undefined): Context {
  const row = twinned?.element ?? itemAround(control);
  const cells = row ? cellsOf(row) : [];
  // A list of plain links is told apart by their names, and its text is for reading.
  const isLoneLink = role === "link" && !!name && !twinned && (row?.querySelectorAll(OPERATED).length ?? 0) < 2;
  if (row && isLoneLink) return { text: "", row, isShared: false };
  if (row && captionOf(row) && cells.length === 1 && cells[0].replace(/\s*[:：*]+$/, "") === name.replace(/\s*[:：*]+$/, "")) return { text: "", row, isShared: false };
  const text = cells.some((cell) => cell !== name) ? abridged(cells) : twinned ? rowText(twinned.element, control) : "";
  if (text && text !== name) return { text, row, isShared: !(row && captionOf(row) && isDropdown(control)) };
  if (!name) return { text: nearbyText(control), isShared: false };
  return groupLabel(control, role);
}

function groupLabel(control: Element, role: string): Context {
  if (isDropdown(control) && role !== "combobox" && role !== "listbox") return { text: captionBefore(control, true), isShared: false };
  const isToggle = toggleState(control) !== undefined;
  const group = closest(control, "fieldset,[role=radiogroup],[role=group]");
  if ((!isToggle && role !== "clickable" && role !== "button") || (group && labelOf(group) && !control.parentElement?.querySelector("label:not([for])"))) {
    return { text: "", isShared: false };
  }
  const choices = isToggle ? groupOf(control) : choicesAround(control);
  const text = captionBefore(choices[0] ?? control, isToggle && choices.length > 1);
  // In a list of switches, the words before the first are its own label and not that of them all.
  if (text && isToggle && choices.length > 1 && identify(choices[0]).name === text) return { text: "", isShared: false };
  return { text, isShared: choices.length > 1 };
}

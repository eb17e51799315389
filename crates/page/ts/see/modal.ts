import { closest, contains, elementAt, lineage } from "../tree.ts";
import { boxOf, faceOf, isRendered } from "./face.ts";
import type { Control, Scan } from "./scan.ts";

/** How many controls are hit-tested to learn whether a modal shuts them out. */
const MAX_TESTED = 200;

export interface Stage {
  modal?: Element;
  /** All but those that the modal shuts out. */
  controls: Control[];
  isBlocked: boolean;
  isInFront(element: Element): boolean;
}

/** What can be reached. A banner may call itself modal, so this goes by what a pointer would hit. */
export function stageOf({ controls, dialogs }: Pick<Scan, "controls" | "dialogs">): Stage {
  const modal = modalOf(dialogs);
  const open = { modal, controls, isBlocked: false, isInFront: () => true };
  if (!modal || !(modal.matches(":modal") || hasBackdrop())) return open;
  const isOnTop = (element: Element) => {
    const { left, top, width, height } = boxOf(faceOf(element));
    return contains(faceOf(element), elementAt(left + width / 2, top + height / 2));
  };
  const outside = controls.filter((it) => it.placement === "view" && !contains(modal, it.element)).slice(0, MAX_TESTED);
  const reachable = outside.filter(({ element }) => isOnTop(element) && !contains(element, modal) && !isInPopup(element));
  if (!modal.matches(":modal") && reachable.length * 2 > outside.length) return open;
  // A dropdown that a dialog opens is outside it, and may hold more than shows.
  const isInFront = (element: Element) => contains(modal, element) || isOnTop(element) || (isInPopup(element) && isRendered(element));
  const front = controls.filter(({ element, placement }) => (placement === "view" ? isInFront(element) : contains(modal, element) || isInPopup(element)));
  // A veil with nothing to answer, such as a spinner's, goes by itself.
  return front.length ? { modal, controls: front, isBlocked: true, isInFront } : open;
}

/** A dialog's dropdown is usually rendered outside it. */
export function isInPopup(element: Element): boolean {
  const list = closest(element, "[role=listbox],[role=menu]");
  return !!list && !!closest(list, (it) => /absolute|fixed/.test(getComputedStyle(it).position));
}

function hasBackdrop(): boolean {
  const [x, y] = [innerWidth / 2, innerHeight / 2];
  return [...lineage(elementAt(x, y)), ...document.elementsFromPoint(x, y)].some((it) => fillsView(it) && /fixed|absolute/.test(getComputedStyle(it).position));
}

function fillsView(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width >= innerWidth * 0.9 && height >= innerHeight * 0.9;
}

/** What the page is showing in front of everything else, with or without a dialog's role. */
export function modalOf(dialogs: Element[]): Element | undefined {
  const open = dialogs.filter((dialog) => isRendered(dialog) && dialog.getClientRects().length);
  const [x, y] = [innerWidth / 2, innerHeight / 2];
  const centre = elementAt(x, y);
  // A hit test of the document stops at shadow hosts, and what is slotted has its dialog inside one.
  const inShadow = [...lineage(centre)].filter((it) => it === centre || it.getRootNode() !== document);
  const stack = [...inShadow, ...document.elementsFromPoint(x, y)];
  const modals = open.filter((dialog) => dialog.matches(":modal,[aria-modal=true]"));
  const inFront = modals.findLast((dialog) => contains(dialog, centre));
  return inFront ?? modals.at(-1) ?? overlay(stack, open) ?? open.at(-1);
}

/** The native modal dialog in front, whose backdrop is what a pointer hits outside it. */
export function topModal(): Element | undefined {
  return closest(elementAt(0, 0), "dialog:modal") ?? [...document.querySelectorAll("dialog:modal")].at(-1);
}

function overlay(stack: Element[], dialogs: Element[]): Element | undefined {
  const isFixed = (element: Element) => getComputedStyle(element).position === "fixed";
  const dims = (element: Element) => {
    const { position, backgroundColor } = getComputedStyle(element);
    return /fixed|absolute/.test(position) && /(, |\/ )0\.\d+\)$/.test(backgroundColor) && /^rgba|\//.test(backgroundColor);
  };
  const backdrop = stack.find((element) => fillsView(element) && (isFixed(element) || dims(element)));
  // A fixed shell that holds the whole page is not in front of anything.
  if (!backdrop || (!dims(backdrop) && (backdrop.textContent?.length ?? 0) >= (document.body?.textContent?.trim().length ?? 0))) return;
  if (dialogs.length) return dialogs.at(-1);
  if (contains(backdrop, stack[0]) && backdrop.firstElementChild) return backdrop;
  const panel = stack[0] === backdrop ? backdrop.nextElementSibling : [...lineage(stack[0])].findLast(isFixed);
  return panel ? closest(panel, (it) => getComputedStyle(it).position !== "static") : undefined;
}

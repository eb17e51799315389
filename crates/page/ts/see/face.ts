// A control's face is what a person sees of it and points at: usually itself, but the label of a
// hidden checkbox, or the editor around a hidden textarea.
import { editContextOf } from "../edit-context.ts";
import { childrenOf, lineage, parentOf } from "../tree.ts";
import { labelsOf } from "./own-labels.ts";
import { once } from "./reading-once.ts";
import { isTextField } from "./role.ts";

/** Faces that only a scan can work out, such as the link that fills a tab. */
export const assignedFaces = new WeakMap<Element, Element>();

export function faceOf(element: Element): Element {
  const assigned = assignedFaces.get(element);
  return (assigned?.isConnected ? assigned : standIn(element)) ?? element;
}

export const standIn = once((element: Element): Element | undefined => {
  if (element instanceof HTMLAreaElement) return imageOf(element);
  const takesText = isTextField(element) || !!editContextOf(element);
  if (!(takesText || element instanceof HTMLInputElement) || !isConcealed(element)) return;
  if (takesText) return editorAround(element);
  return labelsOf(element).find((label) => !isConcealed(label));
});

function imageOf(area: HTMLAreaElement): Element | undefined {
  const name = area.closest("map")?.name ?? "";
  return (area.getRootNode() as ParentNode).querySelector(`img[usemap="#${CSS.escape(name)}"]`) ?? undefined;
}

/** The box of an element, which under `display: contents` or with only floats is its children's. */
export function boxOf(element: Element): DOMRect {
  const box = element.getBoundingClientRect();
  if (box.width && box.height) return box;
  if (element instanceof SVGElement && (box.width || box.height)) {
    // A level or upright line has a box of no thickness.
    const stroke = Number.parseFloat(getComputedStyle(element).strokeWidth);
    return new DOMRect(box.x - stroke / 2, box.y - stroke / 2, box.width + stroke, box.height + stroke);
  }
  if (!element.firstChild) return box;
  if (getComputedStyle(element).overflow !== "visible") return box;
  const range = new Range();
  range.selectNodeContents(element);
  const inner = range.getBoundingClientRect();
  const shown = inner.width && inner.height ? inner : childrenOf(element).map(boxOf).find((it) => it.width && it.height);
  return shown ?? box;
}

export function isRendered(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const parent = parentOf(element);
  const { display, visibility } = getComputedStyle(element);
  return display === "contents" && visibility === "visible" && !!parent && isRendered(parent);
}

export function isClippedAway(style: CSSStyleDeclaration, position = style.position): boolean {
  const { clipPath } = style;
  if (position === "absolute" || position === "fixed") {
    const [top, right, bottom, left] = style.clip.match(/-?[\d.]+(?=px)/g)?.map(Number) ?? [];
    if (right - left <= 1 || bottom - top <= 1) return true;
  }
  return clipPath !== "none" && isEmptyShape(clipPath);
}

function isEmptyShape(path: string): boolean {
  const [, shape, given = ""] = /^(\w+)\((.*?)(?: round .*| at .*)?\)/.exec(path) ?? [];
  const lengths = given.split(/[ ,]+/);
  if (shape === "polygon") return [0, 1].some((axis) => new Set(lengths.filter((_, at) => at % 2 === axis).map((it) => (Number.parseFloat(it) === 0 ? 0 : it))).size === 1);
  if (shape !== "inset") return /circle|ellipse/.test(shape) && lengths.some((it) => Number.parseFloat(it) === 0);
  const [top, right = top, bottom = top, left = right] = lengths.map((it) => (it.endsWith("%") ? Number.parseFloat(it) : 0));
  return top + bottom >= 100 || left + right >= 100;
}

/** An editor may keep a second input, hidden both from sight and from assistive technology. */
export function isSpareInput(element: Element): boolean {
  return element.getAttribute("aria-hidden") === "true" && isTextField(element) && isConcealed(element);
}

/** Whether an input is kept from sight, in any of the ways that pages do that. */
function isConcealed(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return true;
  const box = element.getBoundingClientRect();
  if (box.width <= 4 || box.height <= 4 || box.right < -500 - scrollX) return true;
  const style = getComputedStyle(element);
  if (isClippedAway(style) || (style.position === "absolute" && Number(style.zIndex) < 0)) return true;
  const wrapper = parentOf(element);
  return !!wrapper && wrapper.clientHeight <= 1 && getComputedStyle(wrapper).overflow === "hidden";
}

/**
 * The visible widget that a concealed text field feeds. A trap for robots has none: what is
 * around it is the form itself, with other fields in it.
 */
function editorAround(field: Element): Element | undefined {
  if (!isRendered(field)) return;
  const isPlainInput = field instanceof HTMLInputElement && !field.matches("[role],[aria-autocomplete],[autocomplete=one-time-code]");
  if (isPlainInput && (field.tabIndex < 0 || field.getBoundingClientRect().right < 0)) return;
  for (const around of [...lineage(field)].slice(1, 5)) {
    if (around.matches("form,body,main,fieldset")) return;
    const { width, height } = around.getBoundingClientRect();
    if (width < 24 || height < 12) continue;
    const others = [...around.querySelectorAll("input:not([type=hidden]),textarea,select")].filter((it) => it !== field);
    const isAlone = others.every((other) => isConcealed(other) || field.matches("[role=textbox]"));
    return isAlone && !isSpareInput(field) && around.checkVisibility({ opacityProperty: true }) ? around : undefined;
  }
}

// Whether a person could see an element's text. Hidden text is where pages put words that are
// meant only for a model.
import { childrenOf, lineage } from "../tree.ts";
import { isClippedAway } from "./face.ts";

/** Whether nothing in the element can show, whatever its descendants' styles. */
export function hidesAll(element: Element, style: CSSStyleDeclaration, inScroller: boolean): boolean {
  const { display, position } = style;
  if (display === "none" || Number(style.opacity) < 0.05 || style.contentVisibility === "hidden") return true;
  if (display === "contents" || element === document.body || element === document.documentElement) return false;
  if (isClippedAway(style) || style.filter.includes("opacity(0)")) return true;
  const isMoved = position !== "static" || style.transform !== "none" || style.scale !== "none" || style.marginLeft.startsWith("-");
  const clips = style.overflow !== "visible" && display !== "inline";
  if (!isMoved && !clips) return false;
  const box = element.getBoundingClientRect();
  if (clips && ((style.overflowX !== "visible" && box.width <= 1) || (style.overflowY !== "visible" && box.height <= 1))) {
    return !childrenOf(element).some((child) => getComputedStyle(child).position === "fixed");
  }
  if (!box.width && !box.height) return (element as HTMLElement).offsetWidth > 0;
  if (!isMoved || !box.width || !box.height) return false;
  if (position === "fixed") return box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
  if (inScroller) return Number.parseFloat(style.left) < -2_000 || Number.parseFloat(style.top) < -2_000;
  const isBefore = style.direction === "ltr" ? box.right + scrollX <= 0 : box.right < -5_000;
  return isBefore || box.bottom + scrollY <= 0 || box.left + scrollX > innerWidth + 5_000;
}

/** Whether the element's own text shows. A child may differ, as it can override all of this. */
export function showsOwnText(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.visibility !== "visible" || Number.parseFloat(style.fontSize) < 3 || Number.parseFloat(style.textIndent) < -500) return false;
  if (element instanceof SVGElement) return true;
  const ink = channels(style.webkitTextFillColor);
  if (!ink || style.textShadow !== "none") return true;
  if (ink[3] < 0.05) return [...lineage(element)].slice(0, 4).some((it) => getComputedStyle(it).backgroundClip === "text");
  return !blendsIn(element, ink);
}

function channels(colour: string): number[] | undefined {
  const [red, green, blue, alpha = 1] = colour.startsWith("rgb") ? (colour.match(/[\d.]+/g)?.map(Number) ?? []) : [];
  return blue === undefined ? undefined : [red, green, blue, alpha];
}

/** The colour behind each element, or null if it is not one flat colour. Valid for one reading. */
let backgrounds = new WeakMap<Element, number[] | null>();

export function forgetBackgrounds(): void {
  backgrounds = new WeakMap();
}

function backgroundOf(element: Element): number[] | null {
  const unknown: Element[] = [];
  let found: number[] | null | undefined;
  for (const at of lineage(element)) {
    if ((found = backgrounds.get(at)) !== undefined) break;
    unknown.push(at);
    const style = getComputedStyle(at);
    const colour = channels(style.backgroundColor);
    if (style.backgroundImage === "none" && colour?.[3] === 0) continue;
    found = style.backgroundImage === "none" && colour?.[3] === 1 ? colour : null;
    break;
  }
  if (found === undefined) found = getComputedStyle(document.documentElement).colorScheme.includes("dark") || window !== top ? null : [255, 255, 255];
  for (const at of unknown) backgrounds.set(at, found);
  return found;
}

function blendsIn(element: Element, ink: number[]): boolean {
  const paper = backgroundOf(element);
  if (!paper || [0, 1, 2].some((channel) => Math.abs(ink[channel] - paper[channel]) > 8)) return false;
  // White text on a white page is usually over a picture that a positioned neighbour draws.
  const { left, top, width, height } = element.getBoundingClientRect();
  const [x, y] = [left + width / 2, top + height / 2];
  const isUnder = (other: Element) => {
    const box = other.getBoundingClientRect();
    return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  };
  const around = [...lineage(element)].slice(0, 8);
  const paints = (it: Element) => ["::before", "::after"].some((pseudo) => getComputedStyle(it, pseudo).position === "absolute");
  const hasLayer = (it: Element) => childrenOf(it).slice(0, 30).some((other) => !around.includes(other) && isUnder(other));
  return !around.some((it) => paints(it) || (it !== element && hasLayer(it)));
}

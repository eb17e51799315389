// Scrolls whichever element really scrolls.
import { fail } from "../fault.ts";
import { isFrame } from "../frames.ts";
import { poll } from "../job.ts";
import type { Direction, ScrollPosition, Scrolled } from "../protocol.ts";
import { describe } from "../see/entry.ts";
import { boxOf, faceOf } from "../see/face.ts";
import { modalOf } from "../see/modal.ts";
import { scan } from "../see/scan.ts";
import { childrenOf, closest, contains, elementAt, lineage } from "../tree.ts";
import { coordinates } from "./pointer.ts";
import type { Point } from "./spots.ts";
import { beginScroll, quiet } from "./watch.ts";

type Axis = "x" | "y";

/** The share of the view that one scroll moves, which leaves some of it in sight. */
const STRIDE = 0.8;
const LOADING_MORE_MS = 600;
/** A hidden tab's timers may run only once a second. */
const LOADING_HIDDEN_MS = 1_600;
const DRAWING_MS = 1_500;

let last: { scroller: WeakRef<Element>; axis: Axis; sign: number } | undefined;

const page = () => document.scrollingElement ?? document.documentElement;

function extent(scroller: Element, axis: Axis) {
  if (axis === "y") return { at: scroller.scrollTop, size: scroller.scrollHeight, visible: scroller.clientHeight };
  return { at: scroller.scrollLeft, size: scroller.scrollWidth, visible: scroller.clientWidth };
}

function scrolls(element: Element, axis: Axis): boolean {
  const { size, visible } = extent(element, axis);
  if (size <= visible + 1) return false;
  const overflow = (it: Element) => getComputedStyle(it)[axis === "y" ? "overflowY" : "overflowX"];
  const root = document.documentElement;
  // The viewport takes the body's overflow unless the root has one of its own.
  if (element === page()) return !/hidden|clip/.test(overflow(overflow(root) === "visible" ? (document.body ?? root) : root));
  return element !== root && (element !== document.body || overflow(root) !== "visible") && /auto|scroll/.test(overflow(element));
}

/** The innermost area around an element that scrolls, other than the page itself. */
export function scrollerOf(element: Element, axis: Axis): Element | undefined {
  return closest(element, (it) => it !== page() && scrolls(it, axis));
}

/** A hidden tab draws no frames, so it fires no scroll events, on which virtual lists depend. */
function notify(scroller: Element): void {
  if (document.hidden) (scroller === page() ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: scroller === page() }));
}

export function scrollTo(scroller: Element, position: ScrollToOptions): void {
  scroller.scrollTo({ ...position, behavior: "instant" });
  notify(scroller);
}

export function reveal(element: Element, block: ScrollLogicalPosition): void {
  const boxed = element.getClientRects().length ? element : (childrenOf(element)[0] ?? element);
  const before = [...lineage(boxed)].map((it) => [it, it.scrollTop, it.scrollLeft] as const);
  boxed.scrollIntoView({ block, inline: block === "center" ? block : "nearest", behavior: "instant" });
  for (const [it, top, left] of before) if (it.scrollTop !== top || it.scrollLeft !== left) notify(it);
}

/** Places in a view, as shares of its width and height. */
export const STOPS: Point[] = [[0.5, 0.5], [0.9, 0.25], [0.1, 0.75], [0.9, 0.92], [0.1, 0.08]];

/** Scrolls each area around an element until a point of it is at `stop`. Returns whether any moved. */
export function bringTo(element: Element, point: () => Point, stop: Point): boolean {
  let hasMoved = false;
  const around = [...lineage(element)].slice(1);
  // Scrolling what a fixed element floats over would only lose the user's place.
  const fixed = [element, ...around].findIndex((it) => getComputedStyle(it).position === "fixed");
  for (const scroller of fixed < 0 ? around : around.slice(0, fixed)) {
    for (const [at, axis] of (["x", "y"] as const).entries()) {
      if (!scrolls(scroller, axis)) continue;
      const view = scroller === page() ? new DOMRect(0, 0, innerWidth, innerHeight) : scroller.getBoundingClientRect();
      const goal = view[axis] + (axis === "x" ? view.width : view.height) * stop[at];
      if (!nudge(scroller, axis, point()[at] - goal)) continue;
      notify(scroller);
      hasMoved = true;
    }
  }
  return hasMoved;
}

/** Returns how far it went. Trying is the one test that also holds for reversed and RTL scrollers. */
function nudge(scroller: Element, axis: Axis, distance: number): number {
  const { at } = extent(scroller, axis);
  scroller.scrollBy({ [axis === "y" ? "top" : "left"]: distance, behavior: "instant" });
  return extent(scroller, axis).at - at;
}

function canMove(scroller: Element, axis: Axis, sign: number): boolean {
  const { at, size, visible } = extent(scroller, axis);
  const { direction, flexDirection, display } = getComputedStyle(scroller);
  const isReversed = at < 0 || (axis === "x" ? direction === "rtl" : display.endsWith("flex") && flexDirection === "column-reverse");
  const fromStart = isReversed ? size - visible + at : at;
  return sign < 0 ? fromStart > 1 : fromStart < size - visible - 1;
}

export function scrollByKey(target: Element, key: string): void {
  const axis = /Left|Right/.test(key) ? "x" : "y";
  const scroller = scrollerOf(target, axis) ?? page();
  const { size, visible } = extent(scroller, axis);
  const distance = key.startsWith("Arrow") ? 40 : key.startsWith("Page") ? visible * STRIDE : size;
  if (nudge(scroller, axis, /Up|Left|Home/.test(key) ? -distance : distance)) notify(scroller);
}

/** What a person would scroll: an open dialog, a pane that fills the view, the page, the largest pane. */
function mainArea(axis: Axis, sign: number): Element {
  const { controls, dialogs } = scan("skim");
  const share = (element: Element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const [width, height] = [Math.min(right, innerWidth) - Math.max(left, 0), Math.min(bottom, innerHeight) - Math.max(top, 0)];
    return (Math.max(width, 0) * Math.max(height, 0)) / (innerWidth * innerHeight);
  };
  const centre = elementAt(innerWidth / 2, innerHeight / 2);
  const seeds = [centre, document.body, ...controls.filter((it) => it.placement === "view").map((it) => it.element)];
  const found = seeds.flatMap((it) => (it && isFrame(it) ? it : ((it && scrollerOf(it, axis)) ?? [])));
  const areas = [...new Set(found)].sort((a, b) => share(b) - share(a));
  const modal = modalOf(dialogs);
  const inModal = modal && areas.find((area) => contains(modal, area) || contains(area, modal));
  const filling = areas.find((area) => share(area) >= 0.5 && !isFrame(area));
  if (inModal) return inModal;
  if (!scrolls(page(), axis)) return areas[0] ?? page();
  const { size, visible } = extent(page(), axis);
  return filling && (canMove(filling, axis, sign) || size - visible < 100) ? filling : page();
}

export async function scroll(element: Element | null, direction: Direction): Promise<Scrolled> {
  const axis = direction === "up" || direction === "down" ? "y" : "x";
  const sign = direction === "up" || direction === "left" ? -1 : 1;
  const face = element && faceOf(element);
  const scroller = !face ? mainArea(axis, sign) : isFrame(face) ? face : (scrollerOf(face, axis) ?? page());
  if (isFrame(scroller)) return { frame: describe(scroller) };

  beginScroll(scroller);
  const distance = sign * extent(scroller, axis).visible * STRIDE;
  // Editors and custom scrollbars move their content themselves, on the wheel.
  const area = boxOf(face ?? scroller);
  const point: Point = face || scroller !== page() ? [area.x + area.width / 2, area.y + area.height / 2] : [innerWidth / 2, innerHeight / 2];
  const drawsItsOwn = scroller === page() && (!!face || !scrolls(scroller, axis));
  const wheel = new WheelEvent("wheel", { ...coordinates(point), [axis === "y" ? "deltaY" : "deltaX"]: distance });
  const isTaken = drawsItsOwn && (face ?? elementAt(...point))?.dispatchEvent(wheel) === false;
  const moved = isTaken ? 0 : nudge(scroller, axis, distance);
  if (moved) notify(scroller);
  // An endless list grows when it nears its end, so the end is judged after it has had time to.
  await quiet(1_500);
  if (moved && sign > 0) await poll(LOADING_MORE_MS, () => canMove(scroller, axis, sign));
  last = { scroller: new WeakRef(scroller), axis, sign };
  const position = positionOf(scroller, axis, sign);
  return { area: { position: { ...position, at_end: position.at_end && !isTaken }, changed: isTaken || moved !== 0 } };
}

function positionOf(scroller: Element, axis: Axis, sign: number): ScrollPosition {
  const { size, visible } = extent(scroller, axis);
  const [scroll_x, scroll_y] = [scroller.scrollLeft, scroller.scrollTop].map(Math.round);
  return { scroll_x, scroll_y, size, visible, at_end: !canMove(scroller, axis, sign) };
}

/** Observers are told after the first frame's callbacks, so the second shows that they have been. */
export async function drawn(): Promise<void> {
  let hasDrawn = false;
  requestAnimationFrame(() => requestAnimationFrame(() => (hasDrawn = true)));
  await poll(DRAWING_MS, () => hasDrawn);
}

export async function remeasure(): Promise<ScrollPosition> {
  const scroller = last?.scroller.deref();
  if (!last || !scroller) fail({ kind: "gone" });
  const { axis, sign } = last;
  await poll(LOADING_HIDDEN_MS, () => canMove(scroller, axis, sign));
  return positionOf(scroller, axis, sign);
}

// The events of a mouse, in the order and with the coordinates that a real one gives.
import { CLICK, emit } from "../channel.ts";
import { fail } from "../fault.ts";
import { breathe } from "../job.ts";
import { faceOf } from "../see/face.ts";
import { presentOf } from "../see/registry.ts";
import { closest, elementAt, lineage } from "../tree.ts";
import { hitOn, isOtherControl, isPartOf, pointsOn } from "./aim.ts";
import { siteOf } from "./facts.ts";
import { focus, isFocusable } from "./focus.ts";
import { spotOnOwnText } from "./own-text.ts";
import type { Point } from "./spots.ts";

let hovered: Element | undefined;
let last: Point = [0, 0];

export function coordinates([x, y]: Point): MouseEventInit {
  const [clientX, clientY] = [x, y].map(Math.round);
  return { clientX, clientY, screenX: screenX + clientX, screenY: screenY + clientY, view: window, bubbles: true, cancelable: true, composed: true };
}

/** Returns false if the page cancelled the event. */
export function fire(target: Element, type: string, point: Point, extra: PointerEventInit = {}): boolean {
  const changesButton = /down|up|click|menu/.test(type);
  const init = { ...coordinates(point), detail: changesButton && !type.startsWith("pointer") ? 1 : 0, ...extra };
  if (type.startsWith("mouse") || type === "dblclick") return target.dispatchEvent(new MouseEvent(type, init));
  const device = { pointerId: 1, pointerType: "mouse", isPrimary: true, pressure: extra.buttons ? 0.5 : 0, button: changesButton ? 0 : -1 };
  return target.dispatchEvent(new PointerEvent(type, { ...device, ...init }));
}

/** Moves onto `target`. A page that has captured the pointer gets its pointer events instead. */
export function moveTo(target: Element, point: Point, buttons = 0, capturer?: Element): void {
  const over = capturer ?? target;
  if (over !== hovered) {
    const from = hovered?.isConnected ? hovered : undefined;
    const [left, entered] = [[...lineage(from ?? null)], [...lineage(over)]];
    const alone = { bubbles: false, cancelable: false, composed: false, buttons };
    for (const device of ["pointer", "mouse"]) {
      if (from) fire(from, `${device}out`, point, { relatedTarget: over, buttons });
      for (const at of left) if (!entered.includes(at)) fire(at, `${device}leave`, point, { ...alone, relatedTarget: over });
      fire(over, `${device}over`, point, { relatedTarget: from, buttons });
      for (const at of entered.toReversed()) if (!left.includes(at)) fire(at, `${device}enter`, point, { ...alone, relatedTarget: from });
    }
    hovered = over;
  }
  const movement = { buttons, movementX: Math.round(point[0] - last[0]), movementY: Math.round(point[1] - last[1]) };
  last = point;
  fire(over, "pointermove", point, movement);
  fire(over, "mousemove", point, movement);
}

/** Moves onto a control, and returns the point and the innermost element under it. */
export async function hover(element: Element, aim: "text" | "middle" | Point = "text", buttons = 0): Promise<[Point, Element]> {
  const locate = (): [Point, Element] => {
    if (Array.isArray(aim)) return [aim, hitOn(element, aim)];
    const [middle] = pointsOn(element);
    const point = aim === "text" ? (spotOnOwnText(element, middle) ?? pointsOn(element)[0]) : middle;
    const hit = elementAt(...point);
    // An event sent to another control inside the target would do what nobody approved.
    return [point, hit && !isOtherControl(hit, element) ? hit : faceOf(element)];
  };
  const [point, hit] = locate();
  moveTo(hit, [point[0] - 1, point[1]], buttons);
  moveTo(hit, point, buttons);
  await breathe();
  return hit.isConnected || !element.isConnected ? [point, hit] : locate();
}

export interface Press {
  /** The page cancelled `pointerdown`, which silences the mouse events until the button is up. */
  isSilenced: boolean;
  isCancelled: boolean;
  held?: MouseEventInit;
}

/** `held` may also name the button, and the count of clicks as `detail`. */
export async function press(hit: Element, point: Point, held?: MouseEventInit): Promise<Press> {
  const down = { ...held, buttons: [1, 4, 2][held?.button ?? 0] };
  const isSilenced = !fire(hit, "pointerdown", point, { ...down, detail: 0 });
  await breathe();
  const isCancelled = isSilenced || !fire(hit, "mousedown", point, down);
  await breathe();
  if (!isCancelled) focus(closest(hit, isFocusable));
  return { isSilenced, isCancelled, held };
}

export function release(target: Element, point: Point, { isSilenced, held }: Press): void {
  fire(target, "pointerup", point, { ...held, detail: 0 });
  if (!isSilenced) fire(target, "mouseup", point, held);
}

/**
 * Clicks a control, and returns false if the page cancelled the click. `recheck` runs after the
 * pointer has arrived and before the button goes down, since a page may swap its target on hover.
 */
export async function click(element: Element, recheck?: () => void, held?: MouseEventInit, spot?: Point): Promise<boolean> {
  const [point, hit] = await hover(element, spot);
  recheck?.();
  const link = closest(hit, "a[href]") as HTMLAnchorElement | undefined;
  const [linked, site] = [link?.origin, siteOf(element)];
  dismissPopovers(hit);
  const pressed = await press(hit, point, held);
  if (held?.button === 2) fire(hit, "contextmenu", point, { ...held, buttons: 2, detail: 0 });
  await breathe();
  // A page that redraws on `mousedown` has a new element under the pointer by now.
  const under = hit.isConnected ? hit : elementAt(...point);
  const target = under && (under === hit || (isPartOf(under, element) && !isOtherControl(under, element))) ? under : element;
  release(target.isConnected ? target : document.documentElement, point, pressed);
  await breathe();
  if (link?.origin !== linked || (element.isConnected && siteOf(element) !== site)) fail({ kind: "target_changed" });
  if (!target.isConnected) return false;
  if (held?.button) return fire(target, "auxclick", point, held);
  // The extension's own policy forbids `javascript:` URLs to clicks that come from this world.
  if (link?.protocol === "javascript:" && !emit(link, CLICK)) return false;
  const proceeded = fire(target, "click", point, held);
  if (held?.detail !== 2) return proceeded;
  await breathe();
  const again = target.isConnected ? target : elementAt(...point);
  if (again && (again === target || isPartOf(again, presentOf(element)))) fire(again, "dblclick", point, held);
  return proceeded;
}

/** Only real input closes a popover by a click outside it. */
function dismissPopovers(hit: Element): void {
  if (closest(hit, "[popover],[popovertarget],[commandfor]")) return;
  for (const open of document.querySelectorAll<HTMLElement>(":popover-open")) if (open.popover !== "manual") open.hidePopover();
}

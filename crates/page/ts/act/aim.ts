// Checks that an element is the one that was meant and can be acted on, and finds where it shows.
import { fail } from "../fault.ts";
import { isFileInput } from "../file-input.ts";
import type { Expected, Facts, Purpose, Sighting } from "../protocol.ts";
import { describe, identify } from "../see/entry.ts";
import { boxOf, faceOf, isRendered } from "../see/face.ts";
import { labelsOf } from "../see/name.ts";
import { elementOf } from "../see/registry.ts";
import { FIELDS, WIDGETS, ariaRole, isDisabled, isReadOnly, isTextField } from "../see/role.ts";
import { sliderReadout } from "../see/slider.ts";
import { closest, contains, elementAt, lineage } from "../tree.ts";
import { failCovered, modalOver } from "./cover.ts";
import { factsOf } from "./facts.ts";
import { STOPS, bringTo, reveal } from "./scroll.ts";
import { type Point, rectOf, spotsIn, targetBox } from "./spots.ts";

/** In a frame, any of them may turn out to be covered by the page around it. */
const ENOUGH_POINTS = 49;

/** Under the pointer a row may add its own buttons to its name, and is the same row for all that. */
const ROWS = /^(clickable|row|gridcell|listitem|treeitem|option)$/;
const TOOLTIPS = "[role=tooltip],[class*=tooltip i]";

/** The elements that a card is showing. One that a redraw puts in their place was not approved. */
const pinned = new Map<number, Element>();

export function pin(id: number): Element {
  const element = elementOf(id);
  pinned.set(id, element);
  return element;
}

/** Once the input has begun, a redraw is the action's own doing. */
export function unpin(): void {
  pinned.clear();
}

export function verify({ id, role, name, facts }: Expected, isHovered = false): Element {
  const element = elementOf(id);
  const now = identify(element);
  const isNamedSo = now.name.toWellFormed() === name || (isHovered && differsByHoverAlone(element, role, name, now.name));
  if (now.role !== role || !isNamedSo) fail({ kind: "renamed", ...now });
  if (!facts) return element;
  if ((pinned.get(id) ?? element) !== element) fail({ kind: "target_changed" });
  const present = factsOf(element);
  if (Object.entries(facts).some(([key, value]) => present[key as keyof Facts] !== value)) fail({ kind: "target_changed" });
  return element;
}

function differsByHoverAlone(element: Element, role: string, before: string, now: string): boolean {
  // A tooltip library takes the `title` away while it shows its own.
  if (!now) return true;
  const extras = element.querySelectorAll(ROWS.test(role) ? `${TOOLTIPS},button,a,[role=button]` : TOOLTIPS);
  const gained = [...extras].map((it) => identify(it).name);
  const without = (name: string) => gained.reduce((rest, it) => rest.replace(it, ""), name).replace(/\s/g, "");
  return !!without(before) && without(before) === without(now);
}

export function aim(expected: Expected, purpose: Purpose): Sighting {
  const element = verify(expected);
  if (purpose !== "inspect") requireFit(element, purpose);
  const points = purpose === "inspect" || purpose === "press" || (purpose === "upload" && isFileInput(element)) ? [] : pointsOn(element, window === top ? 1 : ENOUGH_POINTS);
  return { entry: describe(element), facts: factsOf(element), rect: rectOf(boxOf(faceOf(element))), points };
}

export function requireFit(element: Element, purpose: Purpose): void {
  const face = faceOf(element);
  const { width, height } = boxOf(face);
  if (!isRendered(face) || !width || !height) fail({ kind: "hidden" });
  if (purpose === "hover") return;
  if (isDisabled(element)) fail({ kind: "disabled" });
  if (purpose !== "upload" && isFileInput(element)) fail({ kind: "file_picker" });
  if (purpose === "type" && !takesText(element)) fail({ kind: "not_editable" });
  // A form may still set a read-only field, through the list that it opens.
  if (purpose === "type" && isReadOnly(element)) fail({ kind: "read_only" });
  const modal = purpose === "press" && modalOver(element);
  if (modal) failCovered(modal, element);
  if (purpose === "press" && closest(element, "[inert]")) fail({ kind: "disabled" });
}

export function takesText(element: Element): boolean {
  if (isTextField(element) || (element as HTMLElement).isContentEditable || sliderReadout(element)) return true;
  return /^(textbox|searchbox|slider|spinbutton)$/.test(ariaRole(element) ?? "");
}

/** Places where a pointer would hit the element, which is scrolled into view if it has none. */
export function pointsOn(element: Element, wanted = 1): Point[] {
  const face = faceOf(element);
  // A frame cannot tell whether it is itself in view, so it always asks to be shown.
  if (window !== top) reveal(face, "nearest");
  let found = probe(element, face, wanted);
  const box = () => targetBox(element, face);
  const centre = (): Point => [box().x + box().width / 2, box().y + box().height / 2];
  if (!found.points.length || !isMostlyInView(box())) {
    reveal(face, "center");
    found = probe(element, face, wanted);
  }
  let { cover } = found;
  // Sticky headers, frozen columns and banners each leave another part of the view clear.
  for (const stop of STOPS) {
    if (found.points.length) break;
    if (bringTo(face, centre, stop)) found = probe(element, face, wanted);
    cover ??= found.cover;
  }
  if (found.points.length) return found.points;
  reveal(face, "center");
  if (!cover) fail({ kind: "hidden" });
  if (contains(cover, face)) {
    if (getComputedStyle(face).pointerEvents === "none") fail({ kind: "ignores_pointer" });
    if (!modalOver(face)) fail({ kind: closest(face, "[inert]") ? "disabled" : "hidden" });
  }
  failCovered(cover, face);
}

/** What a pointer at this point hits, which has to be the element that was found there before. */
export function hitOn(element: Element, point: Point): Element {
  const hit = elementAt(...point);
  return hit && isPartOf(hit, element) && !isOtherControl(hit, element) ? hit : fail({ kind: "target_changed" });
}

function isMostlyInView({ top, bottom, height }: DOMRect): boolean {
  return Math.min(bottom, innerHeight) - Math.max(top, 0) >= Math.min(height, innerHeight) / 2;
}

function probe(element: Element, face: Element, wanted: number): { points: Point[]; cover?: Element } {
  const [points, overOthers]: Point[][] = [[], []];
  let cover: Element | undefined;
  for (const point of spotsIn(element, face)) {
    const hit = elementAt(...point);
    if (!hit || !isPartOf(hit, element, face)) cover ??= hit ?? undefined;
    else if (isOtherControl(hit, element, face)) overOthers.push(point);
    else if (points.push(point) >= wanted) break;
  }
  return { points: points.length ? points : overOthers.slice(0, wanted), cover };
}

/** The control itself, its label, or a decoration drawn over a field, such as its placeholder. */
export function isPartOf(hit: Element, element: Element, face = faceOf(element)): boolean {
  if (element instanceof HTMLAreaElement) return hit === element;
  if (contains(face, hit) || contains(element, hit) || labelsOf(element).some((label) => contains(label, hit))) return true;
  if (!FIELDS.has(ariaRole(element) ?? "") || hit.matches("button,a,input,[role]") || contains(hit, face)) return false;
  const shell = [...lineage(face)].slice(1, 3).find((around) => contains(around, hit));
  const [outer, inner, over] = [shell?.getBoundingClientRect(), boxOf(face), boxOf(hit)];
  const isSnug = (box: DOMRect, slack = 80) => box.height <= inner.height + 24 && box.width <= inner.width + slack;
  if (!outer || !isSnug(over)) return false;
  if (element.matches("[type=checkbox],[type=radio]")) return isSnug(outer);
  return isSnug(outer, Infinity) && /placeholder|label|hint/i.test(`${hit.localName} ${hit.getAttribute("class")}`);
}

/** Whether a click here would set off another control inside the target, such as a row's Delete. */
export function isOtherControl(hit: Element, element: Element, face = faceOf(element)): boolean {
  for (const at of lineage(hit)) {
    if (at === face || at === element) return false;
    if (WIDGETS.has(ariaRole(at) ?? "") || at.matches("[onclick],iframe") || (at instanceof HTMLLabelElement && at.control && at.control !== element)) return true;
  }
  return false;
}

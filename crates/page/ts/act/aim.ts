// Checks that an element is the one that was meant and can be acted on, and finds where it shows.
import { fail } from "../fault.ts";
import { describe, identify } from "../see/entry.ts";
import { boxOf, faceOf, isRendered } from "../see/face.ts";
import { labelOf, labelsOf, textOf } from "../see/name.ts";
import { elementOf } from "../see/registry.ts";
import { FIELDS, WIDGETS, ariaRole, isDisabled, isReadOnly, isTextField } from "../see/role.ts";
import { closest, contains, elementAt, lineage } from "../tree.ts";
import { type Facts, factsOf } from "./facts.ts";
import { reveal } from "./scroll.ts";

export type Point = [x: number, y: number];
export type Purpose = "inspect" | "hover" | "click" | "type" | "fill" | "press";

export interface Expected {
  id: number;
  role: string;
  name: string;
  /** Present once the gate has ruled on them. */
  facts: Facts | null;
}

/** Where to try within a box, from its centre outwards, as fractions of its size. */
const SPOTS = [0.5, 0.3, 0.7, 0.12, 0.88, 0.02, 0.98];
const ENOUGH_POINTS = 5;

/** Under the pointer a row may add its own buttons to its name, and is the same row for all that. */
const ROWS = /^(clickable|row|gridcell|listitem|treeitem|option)$/;

export function verify({ id, role, name, facts }: Expected, isHovered = false): Element {
  const element = elementOf(id);
  const now = identify(element);
  const isNamedSo = now.name.toWellFormed() === name || (isHovered && ROWS.test(role) && hasOnlyGainedControls(element, name, now.name));
  if (now.role !== role || !isNamedSo) fail({ kind: "renamed", ...now });
  if (!facts) return element;
  const present = factsOf(element);
  if (Object.entries(facts).some(([key, value]) => present[key as keyof Facts] !== value)) fail({ kind: "target_changed" });
  return element;
}

function hasOnlyGainedControls(row: Element, before: string, now: string): boolean {
  const gained = [...row.querySelectorAll("button,a,[role=button]")].map((it) => identify(it).name);
  const without = (name: string) => gained.reduce((rest, it) => rest.replace(it, ""), name).replace(/\s/g, "");
  return !!without(before) && without(before) === without(now);
}

export function aim(expected: Expected, purpose: Purpose) {
  const element = verify(expected);
  if (purpose !== "inspect") requireFit(element, purpose);
  const points = purpose === "inspect" || purpose === "press" ? [] : pointsOn(element, window === top ? 1 : ENOUGH_POINTS);
  const { x, y, width, height } = boxOf(faceOf(element));
  return { entry: describe(element), facts: factsOf(element), rect: [x, y, width, height], points };
}

export function requireFit(element: Element, purpose: Purpose): void {
  const face = faceOf(element);
  const { width, height } = boxOf(face);
  if (!isRendered(face) || !width || !height) fail({ kind: "hidden" });
  if (purpose === "hover") return;
  if (isDisabled(element)) fail({ kind: "disabled" });
  if (element.matches("input[type=file]")) fail({ kind: "file_picker" });
  if (purpose === "type" && !takesText(element)) fail({ kind: "not_editable" });
  if ((purpose === "type" || purpose === "fill") && isReadOnly(element) && (purpose === "type" || ariaRole(element) !== "combobox")) {
    fail({ kind: "read_only" });
  }
  const modal = document.querySelector(":modal");
  if (purpose === "press" && modal && !contains(modal, element)) failCovered(modal, element);
}

export function takesText(element: Element): boolean {
  if (isTextField(element) || (element as HTMLElement).isContentEditable) return true;
  return /^(textbox|searchbox|slider|spinbutton)$/.test(ariaRole(element) ?? "");
}

/** Places where a pointer would hit the element, which is scrolled into view if it has none. */
export function pointsOn(element: Element, wanted = 1): Point[] {
  const face = faceOf(element);
  // A frame cannot tell whether it is itself in view, so it always asks to be shown.
  if (window !== top) reveal(face, "nearest");
  let found = probe(element, face, wanted);
  for (const alignment of ["center", "start", "end"] as const) {
    if (found.points.length && (alignment !== "center" || isMostlyInView(face))) break;
    reveal(face, alignment);
    found = probe(element, face, wanted);
  }
  if (found.points.length) return found.points;
  if (!found.cover) fail({ kind: "hidden" });
  if (contains(found.cover, face)) {
    if (getComputedStyle(face).pointerEvents === "none") fail({ kind: "ignores_pointer" });
    if (!closest(face, "[inert]") && !document.querySelector(":modal")) fail({ kind: "hidden" });
  }
  failCovered(document.querySelector(":modal") ?? found.cover, face);
}

function isMostlyInView(face: Element): boolean {
  const { top, bottom, height } = boxOf(face);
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

function* spotsIn(element: Element, face: Element): Generator<Point> {
  // A link that wraps has a box for each line, and nothing of its own between them.
  const lines = [...face.getClientRects()].filter((box) => box.width && box.height).slice(0, 4);
  const boxes = element instanceof HTMLAreaElement ? [areaBox(element, boxOf(face))] : lines.length ? lines : [boxOf(face)];
  for (const box of boxes) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) continue;
    for (let ring = 0; ring < SPOTS.length; ring++) {
      for (let other = 0; other <= ring; other++) {
        yield [left + width * SPOTS[ring], top + height * SPOTS[other]];
        if (other < ring) yield [left + width * SPOTS[other], top + height * SPOTS[ring]];
      }
    }
  }
}

function areaBox(area: HTMLAreaElement, image: DOMRect): DOMRect {
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  if (area.shape.startsWith("circ")) return new DOMRect(image.x + numbers[0] - 1, image.y + numbers[1] - 1, 2, 2);
  const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, at) => at % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return ys.length ? new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top) : image;
}

/** The control itself, its label, or a decoration drawn over a field, such as its placeholder. */
export function isPartOf(hit: Element, element: Element, face = faceOf(element)): boolean {
  if (contains(face, hit) || contains(element, hit) || labelsOf(element).some((label) => contains(label, hit))) return true;
  if (!FIELDS.has(ariaRole(element) ?? "") || hit.matches("button,a,input,[role]") || contains(hit, face)) return false;
  const shell = [...lineage(face)].slice(1, 3).find((around) => contains(around, hit));
  const [outer, inner, over] = [shell?.getBoundingClientRect(), boxOf(face), boxOf(hit)];
  const isSnug = (box?: DOMRect) => !!box && box.height <= inner.height + 24 && box.width <= inner.width + 80;
  return isSnug(outer) && isSnug(over) && (element.matches("[type=checkbox],[type=radio]") || /placeholder|label/i.test(`${hit.localName} ${hit.getAttribute("class")}`));
}

/** Whether a click here would set off another control inside the target, such as a row's Delete. */
export function isOtherControl(hit: Element, element: Element, face = faceOf(element)): boolean {
  for (const at of lineage(hit)) {
    if (at === face || at === element) return false;
    if (WIDGETS.has(ariaRole(at) ?? "") || at.matches("[onclick],iframe") || (at instanceof HTMLLabelElement && at.control && at.control !== element)) return true;
  }
  return false;
}

function failCovered(hit: Element, target: Element): never {
  const layers = [...lineage(hit)].filter((at) => !contains(at, target));
  const dialog = layers.find((at) => ariaRole(at)?.endsWith("dialog"));
  const cover = dialog ?? layers.findLast((at) => /fixed|absolute|sticky/.test(getComputedStyle(at).position)) ?? hit;
  const id = cover.getAttribute("id") ?? cover.getAttribute("class")?.slice(0, 40);
  const name = labelOf(cover) || textOf(cover, 80) || cover.getAttribute("title") || id || "";
  fail({ kind: "covered", role: ariaRole(cover) ?? cover.localName.replace(/[^\w-]/g, ""), name });
}

/** Maps points from inside a frame to this document, and keeps those where the frame is on top. */
export function through(frame: Element, points: Point[]): Point[] {
  const place = (): Point[] => {
    const box = frame.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    const scale = box.width / ((frame as HTMLElement).offsetWidth || 1);
    const [left, top] = [frame.clientLeft + Number.parseFloat(paddingLeft), frame.clientTop + Number.parseFloat(paddingTop)];
    return points.map(([x, y]) => [box.left + (left + x) * scale, box.top + (top + y) * scale]);
  };
  const clear = () => place().filter((point) => elementAt(...point) === frame);
  if (!isRendered(frame)) fail({ kind: "hidden" });
  if (!clear().length) reveal(frame, frame.clientHeight < innerHeight ? "center" : "nearest");
  const found = clear();
  if (found.length) return found;
  const cover = elementAt(...place()[0]);
  return cover && !contains(cover, frame) ? failCovered(cover, frame) : fail({ kind: "hidden" });
}

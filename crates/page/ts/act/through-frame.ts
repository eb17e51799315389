// Follows points from inside a frame into the document around it.
import { fail } from "../fault.ts";
import { isRendered } from "../see/face.ts";
import { contains, elementAt, lineage } from "../tree.ts";
import { failCovered } from "./cover.ts";
import { STOPS, bringTo } from "./scroll.ts";
import type { Point, Rect } from "./spots.ts";

/** Maps the points to this document, and keeps those where the frame is on top. */
export function through(frame: Element, points: Point[]): Point[] {
  if (!isRendered(frame)) fail({ kind: "hidden" });
  const clear = () => mapped(frame, points).filter((point) => elementAt(...point) === frame);
  let found = clear();
  for (const stop of STOPS) {
    if (found.length) break;
    bringTo(frame, () => mapped(frame, points)[0], stop);
    found = clear();
  }
  if (found.length) return found;
  bringTo(frame, () => mapped(frame, points)[0], STOPS[0]);
  const cover = elementAt(...mapped(frame, points)[0]);
  return cover && !contains(cover, frame) ? failCovered(cover, frame) : fail({ kind: "hidden" });
}

/** The point of the frame's own viewport that shows at this one. */
export function intoFrame(frame: Element, [x, y]: Point): Point {
  const { x: across, y: down } = placement(frame).inverse().transformPoint({ x, y });
  return Number.isFinite(across + down) ? [across, down] : fail({ kind: "hidden" });
}

/** The box of the frame's viewport, unless that is turned or mirrored. */
export function viewportOf(frame: Element): Rect | null {
  const { a, b, c, d, e, f } = placement(frame);
  const { paddingLeft, paddingRight, paddingTop, paddingBottom } = getComputedStyle(frame);
  const inner = (size: number, ...paddings: string[]) => paddings.reduce((rest, it) => rest - Number.parseFloat(it), size);
  const isUpright = a > 0 && d > 0 && Math.abs(b) + Math.abs(c) < 1e-6;
  return isUpright ? [e, f, a * inner(frame.clientWidth, paddingLeft, paddingRight), d * inner(frame.clientHeight, paddingTop, paddingBottom)] : null;
}

function placement(frame: Element): DOMMatrix {
  const [[x, y], across, down] = mapped(frame, [[0, 0], [1, 0], [0, 1]]);
  return new DOMMatrix([across[0] - x, across[1] - y, down[0] - x, down[1] - y, x, y]);
}

/** However a box is turned or stretched, its centre is that of its bounding box. */
function mapped(frame: Element, points: Point[]): Point[] {
  const { x, y, width, height } = frame.getBoundingClientRect();
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = frame as HTMLElement;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const left = clientLeft + Number.parseFloat(paddingLeft) - offsetWidth / 2;
  const top = clientTop + Number.parseFloat(paddingTop) - offsetHeight / 2;
  const { a, b, c, d } = [...lineage(frame)].reduce((inner, at) => ownTransform(at).multiply(inner), new DOMMatrix());
  // What is left of the size is zoom, or the scale of an SVG around the frame.
  const zoom = width / (Math.abs(a) * offsetWidth + Math.abs(c) * offsetHeight || 1);
  return points.map(([across, down]) => [
    x + width / 2 + (a * (left + across) + c * (top + down)) * zoom,
    y + height / 2 + (b * (left + across) + d * (top + down)) * zoom,
  ]);
}

function ownTransform(element: Element): DOMMatrix {
  const { transform, rotate, scale } = getComputedStyle(element);
  const [across, down = across] = scale === "none" ? [1] : scale.split(" ").map(Number);
  const turned = new DOMMatrix().rotate(Number.parseFloat(rotate) || 0).scale(across, down);
  return transform.startsWith("matrix") ? turned.multiply(new DOMMatrix(transform)) : turned;
}

// The places on a control at which to try the pointer, the likeliest first.
import { boxOf } from "../see/face.ts";

export type Point = [x: number, y: number];
export type Rect = [x: number, y: number, width: number, height: number];

export function rectOf({ x, y, width, height }: DOMRect): Rect {
  return [x, y, width, height];
}

/** From the centre of a box outwards, as fractions of its size. */
const SHARES = [0.5, 0.3, 0.7, 0.12, 0.88, 0.02, 0.98];
/** How many places are tried along a line, for a control that shows only through a slit. */
const ALONG_A_LINE = 40;

/** Whole pixels, because that is what a mouse event carries. */
export function* spotsIn(element: Element, face: Element): Generator<Point> {
  for (const [x, y] of exactSpots(element, face)) {
    const spot: Point = [Math.round(x), Math.round(y)];
    if (spot[0] >= 0 && spot[1] >= 0 && spot[0] < innerWidth && spot[1] < innerHeight) yield spot;
  }
}

function* exactSpots(element: Element, face: Element): Generator<Point> {
  // A link that wraps has a box for each line, and nothing of its own between them.
  const lines = element instanceof HTMLAreaElement ? [] : [...face.getClientRects()].filter((box) => box.width && box.height).slice(0, 4);
  const boxes = (lines.length ? lines : [targetBox(element, face)]).map(inViewport).filter((box) => box.width > 0 && box.height > 0);
  for (const { x, y, width, height } of boxes) {
    for (let ring = 0; ring < SHARES.length; ring++) {
      for (let other = 0; other <= ring; other++) {
        yield [x + width * SHARES[ring], y + height * SHARES[other]];
        if (other < ring) yield [x + width * SHARES[other], y + height * SHARES[ring]];
      }
    }
  }
  const shape = face instanceof SVGGeometryElement ? face : face.querySelector<SVGGeometryElement>("path,circle,ellipse,line,polyline");
  for (let step = 0.5; boxes.length && step < ALONG_A_LINE; step++) {
    const [share, { x, y, width, height }] = [step / ALONG_A_LINE, boxes[0]];
    if (shape && face instanceof SVGElement) yield* onOutline(shape, share);
    yield [x + width * share, y + height * (height > 60 ? share : 0.5)];
  }
}

function onOutline(shape: SVGGeometryElement, share: number): Point[] {
  const toScreen = shape.checkVisibility() && shape.getTotalLength() ? shape.getScreenCTM() : null;
  const point = toScreen && shape.getPointAtLength(shape.getTotalLength() * share).matrixTransform(toScreen);
  return point ? [[point.x, point.y]] : [];
}

function inViewport({ left, top, right, bottom }: DOMRect): DOMRect {
  const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
  return new DOMRect(x, y, Math.min(right, innerWidth) - x, Math.min(bottom, innerHeight) - y);
}

/** The box of a control's face, or the part of it that an image map gives to the control. */
export function targetBox(element: Element, face: Element): DOMRect {
  const whole = boxOf(face);
  if (!(element instanceof HTMLAreaElement)) return whole;
  const numbers = element.coords.trim().split(/[\s,]+/).map(Number);
  const [x, y, radius] = numbers;
  const corners = element.shape.startsWith("circ") ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, at) => at % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return ys.length ? new DOMRect(whole.x + left, whole.y + top, Math.max(...xs) - left, Math.max(...ys) - top) : whole;
}

// What an observer of intersection or size would find, worked out from the layout.

export interface Measure {
  /** An observer is told when this changes. */
  state: string;
  entry: () => { target: Element };
}

const boxOf = (element: Element): DOMRect => Element.prototype.getBoundingClientRect.call(element);
const hasBox = (element: Element): boolean => Element.prototype.getClientRects.call(element).length > 0;

export function intersectionOf({ root, rootMargin, thresholds }: IntersectionObserver, target: Element): Measure {
  const rootBounds = grown(root instanceof Element ? boxOf(root) : new DOMRect(0, 0, innerWidth, innerHeight), rootMargin);
  const box = boxOf(target);
  let seen = hasBox(target) ? overlap(box, rootBounds) : undefined;
  let at: Element | null = target;
  while (seen && (at = containerOf(at)) && at !== root) if (clips(at)) seen = overlap(seen, boxOf(at));
  if (root instanceof Element && at !== root) seen = undefined;
  const area = box.width * box.height;
  const intersectionRatio = !seen ? 0 : area ? Math.min((seen.width * seen.height) / area + 1e-9, 1) : 1;
  const passed = seen ? thresholds.filter((it) => it <= intersectionRatio).length : 0;
  const fields = { target, rootBounds, boundingClientRect: box, intersectionRect: seen ?? new DOMRect(), intersectionRatio, isIntersecting: passed > 0, isVisible: false };
  return { state: `${passed}`, entry: () => entryOf(IntersectionObserverEntry, { ...fields, time: performance.now() }) };
}

export function sizeOf(target: Element): Measure {
  const style = getComputedStyle(target);
  const [left, right, top, bottom] = [style.paddingLeft, style.paddingRight, style.paddingTop, style.paddingBottom].map((it) => Number.parseFloat(it) || 0);
  const [width, height] = [target.clientWidth - left - right, target.clientHeight - top - bottom].map((it) => Math.max(it, 0));
  const outer = target instanceof HTMLElement ? { width: target.offsetWidth, height: target.offsetHeight } : boxOf(target);
  const contentBoxSize = [{ inlineSize: width, blockSize: height }];
  const fields = {
    target,
    contentRect: new DOMRect(left, top, width, height),
    contentBoxSize,
    borderBoxSize: [{ inlineSize: outer.width, blockSize: outer.height }],
    devicePixelContentBoxSize: [{ inlineSize: Math.round(width * devicePixelRatio), blockSize: Math.round(height * devicePixelRatio) }],
  };
  return { state: `${width} ${height}`, entry: () => entryOf(ResizeObserverEntry, fields) };
}

/** An entry has no constructor that a script may call. */
function entryOf<Fields extends object>({ prototype }: { prototype: object }, fields: Fields): Fields {
  return Object.create(prototype, Object.getOwnPropertyDescriptors(fields));
}

/** The next element outward that could clip this one. */
function containerOf(element: Element): Element | null {
  const { position } = getComputedStyle(element);
  if (position === "fixed") return null;
  if (position === "absolute" && element instanceof HTMLElement) return Reflect.get(HTMLElement.prototype, "offsetParent", element);
  const parent: Node | null = Reflect.get(Element.prototype, "assignedSlot", element) ?? Reflect.get(Node.prototype, "parentNode", element);
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

function clips(element: Element): boolean {
  // The overflow of these two is usually the viewport's.
  if (element instanceof HTMLHtmlElement || element instanceof HTMLBodyElement) return false;
  const { overflow, display } = getComputedStyle(element);
  return overflow !== "visible" && display !== "inline" && display !== "contents";
}

function grown({ x, y, width, height }: DOMRect, margin: string): DOMRect {
  const [top, right, bottom, left] = margin.split(" ").map((it, side) => Number.parseFloat(it) * (it.endsWith("%") ? (side % 2 ? width : height) / 100 : 1));
  return new DOMRect(x - left, y - top, width + left + right, height + top + bottom);
}

/** Boxes that only touch overlap too, within the fraction of a pixel that scrolling cannot cover. */
function overlap(one: DOMRect, other: DOMRect): DOMRect | undefined {
  const [left, top] = [Math.max(one.left, other.left), Math.max(one.top, other.top)];
  const [width, height] = [Math.min(one.right, other.right) - left, Math.min(one.bottom, other.bottom) - top];
  return width > -1 && height > -1 ? new DOMRect(left, top, Math.max(width, 0), Math.max(height, 0)) : undefined;
}

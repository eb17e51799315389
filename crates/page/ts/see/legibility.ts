// Whether a person could see an element's text. Hidden text is where pages put words that are
// meant only for a model.
import { childrenOf, contains, lineage, parentOf, shadowOf } from "../tree.ts";
import { isClippedAway } from "./face.ts";
import { styleOf } from "./reading-once.ts";

/** Whether nothing in the element can show, whatever its descendants' styles. */
export function hidesAll(element: Element, style: CSSStyleDeclaration, inScroller: boolean): boolean {
  const { display, position } = style;
  if (display === "none" || Number(style.opacity) < 0.05 || style.contentVisibility === "hidden") return true;
  if (display === "contents" || element instanceof HTMLBodyElement || element instanceof HTMLHtmlElement) return false;
  if (isClippedAway(style, position) || isWipedOut(style)) return true;
  if (position === "static") {
    // Only a margin can move a run of text.
    const isRun = display === "inline" && element instanceof HTMLElement && !!element.firstChild && !element.matches("video,object,canvas,iframe");
    if (isRun ? !style.margin.includes("-") : isPlainlyOnPage(element) && style.backfaceVisibility === "visible") return false;
  }
  const isTransformed = style.transform !== "none" || style.scale !== "none" || style.translate !== "none";
  const isMoved = position !== "static" || isTransformed || /(^| )-/.test(style.margin);
  const clips = (overflow: string) => display !== "inline" && (overflow !== "visible" || /paint|strict/.test(style.contain));
  if (!isMoved && !clips(style.overflow)) return false;
  const box = element.getBoundingClientRect();
  if ((box.width <= 3 && clips(style.overflowX)) || (box.height <= 3 && clips(style.overflowY))) {
    return !childrenOf(element).some((child) => getComputedStyle(child).position === "fixed");
  }
  if (isTransformed && isShrunkOrTurnedAway(element, style, box)) return true;
  if (!box.width && !box.height) return (element as HTMLElement).offsetWidth > 0;
  if (!isMoved || !box.width || !box.height) return false;
  if (position === "fixed") return box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
  if (inScroller) return Number.parseFloat(style.left) < -2_000 || Number.parseFloat(style.top) < -2_000;
  const isBefore = style.direction === "ltr" ? box.right + scrollX <= 0 : box.right < -5_000;
  return isBefore || box.bottom + scrollY <= 0 || box.left + scrollX > innerWidth + 5_000;
}

/** One look at the box spares most elements the reading of their transforms and margins, which is slow. */
function isPlainlyOnPage(element: Element): boolean {
  const { left, right, bottom, width, height } = element.getBoundingClientRect();
  const { offsetWidth = 0, offsetHeight = 0 } = element as HTMLElement;
  return width > Math.max(3, offsetWidth / 10) && height > Math.max(3, offsetHeight / 10) && right > 0 && left < innerWidth && (bottom > 0 || bottom + scrollY > 0);
}

function isWipedOut({ filter, maskImage }: CSSStyleDeclaration): boolean {
  if (filter !== "none" && /opacity\(0(\.0[0-4]\d*)?\)|blur\([1-9]\d+(\.\d+)?px\)/.test(filter)) return true;
  const stops = maskImage.includes("gradient(") ? maskImage.match(/rgba?\([^)]*\)/g) : null;
  return !!stops?.every((stop) => channels(stop)?.[3] === 0);
}

function isShrunkOrTurnedAway(element: Element, style: CSSStyleDeclaration, box: DOMRect): boolean {
  const { offsetWidth = 0, offsetHeight = 0 } = element as HTMLElement;
  if (Math.max(box.width, box.height) < Math.max(offsetWidth, offsetHeight) / 10 || (offsetHeight > 8 && Math.min(box.width, box.height) < 2)) return true;
  if (style.backfaceVisibility !== "hidden") return false;
  const turns = [...lineage(element)].slice(0, 4).map((it) => getComputedStyle(it).transform).filter((it) => it.startsWith("matrix3d"));
  return turns.filter((it) => new DOMMatrix(it).m33 < 0).length % 2 === 1;
}

/** A small box that cuts off its content, and that nobody can scroll. */
export interface Aperture {
  element: Element;
  box: DOMRect;
}

/** The aperture through which an element's content is seen. A large box is more often a locked page. */
export function apertureIn(element: Element, style: CSSStyleDeclaration, outer?: Aperture): Aperture | undefined {
  const { overflow } = style;
  if (overflow === "visible" || style.display === "inline") return outer && escapes(element, style, outer) ? undefined : outer;
  if (/auto|scroll|visible/.test(overflow) || element.scrollTop || element === document.body || element === document.documentElement) return;
  const box = element.getBoundingClientRect();
  return box.height && box.height < innerHeight / 2 ? { element, box } : undefined;
}

function escapes(element: Element, { position }: CSSStyleDeclaration, aperture: Aperture): boolean {
  return position === "fixed" || (position === "absolute" && !contains(aperture.element, (element as HTMLElement).offsetParent ?? null));
}

/** Whether all of a text lies outside the aperture. */
export function isCutOff(text: Text, { box }: Aperture): boolean {
  const range = new Range();
  range.selectNodeContents(text);
  const { left, top, right, bottom, width } = range.getBoundingClientRect();
  return width > 0 && (top >= box.bottom - 1 || bottom <= box.top + 1 || left >= box.right - 1 || right <= box.left + 1);
}

/** Whether the element's own text shows. A child may differ, as it can override all of this. */
export function showsOwnText(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.visibility !== "visible" || Number.parseFloat(style.fontSize) * element.currentCSSZoom < 3 || Number.parseFloat(style.textIndent) < -500) return false;
  if (element instanceof SVGElement) return style.stroke !== "none" || (style.fill !== "none" && Number(style.fillOpacity) * (channels(style.fill)?.[3] ?? 1) >= 0.05);
  const ink = channels(style.webkitTextFillColor);
  if (!ink) return true;
  const shows = ink[3] < 0.05 ? [...lineage(element)].slice(0, 4).some((it) => getComputedStyle(it).backgroundClip === "text") : !blendsIn(element, ink);
  return shows || style.textShadow !== "none";
}

const converted = new Map<string, number[]>();

export function channels(colour: string): number[] | undefined {
  if (colour.startsWith("rgb") && !converted.has(colour)) {
    const [red, green, blue, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
    converted.set(colour, [red, green, blue, alpha]);
  }
  // A colour in another space, such as oklch, is computed as it was written.
  const pixel = !converted.has(colour) && /^(ok|l[ac]|color)/.test(colour) && new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (pixel) {
    pixel.fillStyle = colour;
    pixel.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
    converted.set(colour, [red, green, blue, alpha / 255]);
  }
  return converted.get(colour);
}

/** The colour behind each element, or null if it is not one flat colour. Valid for one reading. */
let backgrounds = new WeakMap<Element, number[] | null>();

export function forgetBackgrounds(): void {
  backgrounds = new WeakMap();
  converted.clear();
}

function backgroundOf(element: Element): number[] | null {
  const unknown: Element[] = [];
  let found: number[] | null | undefined;
  for (let at: Element | null = element; at; at = parentOf(at)) {
    if ((found = backgrounds.get(at)) !== undefined) break;
    unknown.push(at);
    const { backgroundColor, backgroundImage } = styleOf(at);
    const colour = channels(backgroundColor);
    if (backgroundImage === "none" && colour?.[3] === 0) continue;
    found = backgroundImage === "none" && colour?.[3] === 1 ? colour : null;
    break;
  }
  if (found === undefined) found = getComputedStyle(document.documentElement).colorScheme.includes("dark") || window !== top ? null : [255, 255, 255];
  for (const at of unknown) backgrounds.set(at, found);
  return found;
}

function hasPaint(layer: Element): boolean {
  const isPainted = (it: Element) => {
    const { backgroundColor, backgroundImage } = getComputedStyle(it);
    return it.matches("img,video,canvas,svg,iframe,:has(img,video)") || !!shadowOf(it) || backgroundImage !== "none" || channels(backgroundColor)?.[3] !== 0;
  };
  return [layer, ...childrenOf(layer).slice(0, 30).flatMap((child) => [child, ...childrenOf(child).slice(0, 5)])].some(isPainted);
}

function blendsIn(element: Element, ink: number[]): boolean {
  const paper = backgroundOf(element);
  if (!paper || [0, 1, 2].some((channel) => Math.abs(ink[channel] - paper[channel]) * ink[3] > 8)) return false;
  // White text on a white page is usually over a picture that a positioned neighbour draws.
  const { left, top, width, height } = element.getBoundingClientRect();
  const [x, y] = [left + width / 2, top + height / 2];
  const isUnder = (other: Element) => {
    const box = other.getBoundingClientRect();
    return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  };
  const around = [...lineage(element)].slice(0, 8);
  const paints = (it: Element) => ["::before", "::after"].some((pseudo) => getComputedStyle(it, pseudo).position === "absolute");
  const hasLayer = (it: Element) => childrenOf(it).slice(0, 30).some((other) => !around.includes(other) && isUnder(other) && hasPaint(other));
  return !around.some((it) => paints(it) || (it !== element && hasLayer(it)));
}

// What the page's style sheets reveal under `:hover`, a state that only a real pointer can set.
import { closest, contains } from "../tree.ts";

interface Reveal {
  /** Selects what has to be hovered, and what then shows. */
  trigger: string;
  shown: string;
}

const REVEALING = ["display", "visibility", "opacity", "max-height", "height", "left", "transform"];
const FRESH_MS = 2_000;

const cache = new WeakMap<Node, { at: number; reveals: Reveal[] }>();

function revealsAround(element: Element): Reveal[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const known = cache.get(root);
  if (known && Date.now() - known.at < FRESH_MS) return known.reveals;
  const reveals = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap((sheet) => {
    try {
      return revealsIn(sheet.cssRules, "");
    } catch {
      // A sheet from another origin cannot be read.
      return [];
    }
  });
  cache.set(root, { at: Date.now(), reveals });
  return reveals;
}

function revealsIn(rules: CSSRuleList, outer: string): Reveal[] {
  return [...rules].flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? revealsIn(rule.cssRules, outer) : [];
    const selector = outer ? rule.selectorText.replaceAll("&", outer) : rule.selectorText;
    const nested = rule.cssRules.length ? revealsIn(rule.cssRules, selector.includes(",") ? `:is(${selector})` : selector) : [];
    if (!selector.includes(":hover") || !REVEALING.some((name) => rule.style.getPropertyValue(name))) return nested;
    const own = selector.split(/,(?![^(]*\))/).filter((part) => part.includes(":hover") && !part.includes("::"));
    const reveals = own.map((part) => ({ trigger: part.split(":hover")[0].trim(), shown: part.replace(/(?<!\\):hover/g, ":not(#_)") }));
    return [...nested, ...reveals];
  });
}

function matches(element: Element, selector: string): boolean {
  return CSS.supports(`selector(${selector})`) && element.matches(selector);
}

/** A transparent control that shows under the pointer, as a row's buttons do, can be used as it is. */
export function fadesInOnHover(element: Element): boolean {
  const transparent = closest(element, (it) => getComputedStyle(it).opacity === "0");
  return !!transparent && revealsAround(transparent).some(({ shown }) => matches(transparent, shown));
}

/** Whether a real pointer over the element would show something that is hidden now. */
export function hidesBehindCssHover(element: Element): boolean {
  return revealsAround(element).some(({ trigger, shown }) => {
    const hovered = closest(element, (it) => matches(it, trigger));
    const scope = hovered?.parentElement ?? hovered;
    if (!scope || !CSS.supports(`selector(${shown})`)) return false;
    const isHidden = (it: Element) => !it.checkVisibility({ visibilityProperty: true, opacityProperty: true }) || !it.clientHeight && getComputedStyle(it).display !== "inline";
    const belongs = (it: Element) => contains(hovered!, it) || it.previousElementSibling === hovered;
    return [...scope.querySelectorAll(shown)].some((it) => belongs(it) && isHidden(it));
  });
}

// What the page's style sheets do under `:hover`, a state that only a real pointer can set.
import { type Response, STATE, responseOf } from "./faint/responses.ts";

/** The attribute that stands in for the state, while the agent's pointer rests on an element. */
export const HOVERED = "data-greenhouse-bridge-hover";
export const HOVER = /(?<!\\):hover/g;

/** The selectors that have been widened to take that attribute, as the page wrote them. */
export const widened = new Map<CSSStyleRule, string>();

interface HoverRule {
  /** Selects what the rule would apply to, were everything hovered. */
  subject: string;
  reveals: boolean;
  points: boolean;
}

const REVEALING = ["display", "visibility", "opacity", "max-height", "height", "left", "transform"];

type Found = HoverRule | Response;

const cache = new WeakMap<CSSStyleSheet, { length: number; rules: Found[] }>();

function rulesOf(root: Node): HoverRule[] {
  return foundIn(root).filter((it) => "subject" in it);
}

export function responsesIn(root: Node): Map<string, Response[]> {
  return Map.groupBy(foundIn(root).filter((it) => "key" in it), ({ key }) => key);
}

function foundIn(root: Node): Found[] {
  const { styleSheets, adoptedStyleSheets } = root as Document | ShadowRoot;
  return [...styleSheets, ...adoptedStyleSheets].flatMap(rulesOfSheet);
}

function rulesOfSheet(sheet: CSSStyleSheet | null): Found[] {
  try {
    if (!sheet) return [];
    const { length } = sheet.cssRules;
    if (cache.get(sheet)?.length !== length) cache.set(sheet, { length, rules: rulesIn(sheet.cssRules, "") });
    return cache.get(sheet)!.rules;
  } catch {
    // A sheet from another origin cannot be read.
    return [];
  }
}

function rulesIn(rules: CSSRuleList, outer: string): Found[] {
  return [...rules].flatMap((rule): Found[] => {
    if (rule instanceof CSSImportRule) return rulesOfSheet(rule.styleSheet);
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? rulesIn(rule.cssRules, outer) : [];
    const written = widened.get(rule) ?? rule.selectorText;
    const selector = outer ? written.replaceAll("&", outer) : written;
    const nested = rule.cssRules.length ? rulesIn(rule.cssRules, selector.includes(",") ? `:is(${selector})` : selector) : [];
    if (!STATE.test(selector)) return nested;
    const all = selector.split(/,(?![^(]*\))/);
    const [reveals, points] = [REVEALING.some((name) => rule.style.getPropertyValue(name)), /^(pointer|grab)$/.test(rule.style.cursor)];
    const parts = reveals || points ? all.filter((part) => part.includes(":hover") && !part.includes("::")) : [];
    const own = parts.map((part) => ({ subject: part.replace(HOVER, ":not(#_)"), reveals, points }));
    return [...nested, ...own.filter(({ subject }) => isSelector(subject)), ...all.flatMap((part) => responseOf(part, rule.style) ?? [])];
  });
}

const isSelector = (text: string) => CSS.supports(`selector(${text})`);

/** The elements that get a pointing cursor only once the pointer is over them. */
export function pointingOnHover(root: Document | ShadowRoot): Iterable<Element> {
  const subjects = rulesOf(root).filter((rule) => rule.points).map((rule) => rule.subject);
  return subjects.length ? root.querySelectorAll(subjects.join()) : [];
}

/** A transparent control that shows under the pointer, as a row's buttons do, can be used as it is. */
export function fadesInOnHover(transparent: Element): boolean {
  return rulesOf(transparent.getRootNode()).some(({ reveals, subject }) => reveals && transparent.matches(subject));
}

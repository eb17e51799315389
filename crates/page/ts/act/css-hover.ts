// Only a real pointer sets `:hover`. So the elements under the agent's pointer get an attribute, and
// the page's own rules are widened to take it. Each rule keeps its weight and its place in the cascade.
import { HOVER, HOVERED, widened } from "../see/hover-rules.ts";
import { contains, lineage, parentOf } from "../tree.ts";

const marked = new Set<Element>();

export function restOn(hit: Element): void {
  leaveFor(hit);
  // An editor would save the attribute with its document.
  const chain = [...lineage(hit)].filter((it) => !(parentOf(it) as HTMLElement | null)?.isContentEditable);
  for (const root of new Set(chain.map((it) => it.getRootNode() as Document | ShadowRoot))) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) widenSheet(sheet);
  }
  if (!widened.size) return;
  for (const element of chain) {
    element.toggleAttribute(HOVERED, true);
    marked.add(element);
  }
  addEventListener("click", yieldToUser, true);
}

/** Takes the state from all that the pointer is no longer over. */
export function leaveFor(element: Element | null): void {
  for (const earlier of marked) {
    if (contains(earlier, element)) continue;
    earlier.removeAttribute(HOVERED);
    marked.delete(earlier);
  }
  if (marked.size) return;
  for (const [rule, written] of widened) rule.selectorText = written;
  widened.clear();
  removeEventListener("click", yieldToUser, true);
}

function yieldToUser({ isTrusted, detail }: MouseEvent): void {
  if (isTrusted && detail) leaveFor(null);
}

function widenSheet(sheet: CSSStyleSheet | null): void {
  try {
    widen(sheet?.cssRules ?? []);
  } catch {
    // A sheet from another origin cannot be read.
  }
}

function widen(rules: Iterable<CSSRule>): void {
  for (const rule of rules) {
    if (rule instanceof CSSImportRule) widenSheet(rule.styleSheet);
    if (rule instanceof CSSStyleRule || rule instanceof CSSGroupingRule) widen(rule.cssRules);
    if (!(rule instanceof CSSStyleRule) || widened.has(rule) || !rule.selectorText.includes(":hover")) continue;
    widened.set(rule, rule.selectorText);
    rule.selectorText = rule.selectorText.replace(HOVER, `:is(:hover,[${HOVERED}])`);
  }
}

// The flat tree: the document as it is rendered, through shadow roots and slots.
import { once } from "./see/reading-once.ts";

export function matches(element: Element, selector: string): boolean {
  return element.matches(selector);
}

/** All the text in an element, shown or not, without the white space around it. */
export function textIn(element: Element): string {
  return element.textContent?.trim() ?? "";
}

export function isCustom(element: Element): boolean {
  return element.localName.includes("-");
}

const BUILT_IN_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

const closedRoots = new WeakMap<Element, ShadowRoot>();

/** The element's shadow root, if it is open or has been found by `probeShadow`. */
export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** Also finds a closed root, by a call that is too slow to make for every element of a large page. */
export function probeShadow(element: Element): ShadowRoot | undefined {
  const known = shadowOf(element);
  const tag = element.localName;
  if (known || !(element instanceof HTMLElement) || !(BUILT_IN_HOSTS.has(tag) || tag.includes("-"))) return known;
  const root = chrome.dom.openOrClosedShadowRoot(element) ?? undefined;
  if (root) closedRoots.set(element, root);
  return root;
}

export function childNodesOf(element: Element, root = shadowOf(element)): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  return assigned?.length ? assigned : nodesIn(root ?? element).slice();
}

const nodesIn = once((parent: Node): Node[] => {
  const nodes: Node[] = [];
  for (let node = parent.firstChild; node; node = node.nextSibling) nodes.push(node);
  return nodes;
});

export function childrenOf(element: Element): Element[] {
  return childNodesOf(element).filter((node) => node instanceof Element);
}

export const parentOf = once((node: Node): Element | null => {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  // `assignedSlot` is null when the slot is in a closed root.
  const closedSlots = closedRoots.get(parent)?.querySelectorAll("slot");
  const slot = closedSlots ? [...closedSlots].find((it) => it.assignedNodes().includes(node)) : (node as Element).assignedSlot;
  return slot ?? parent;
});

/** The element and its ancestors, innermost first. */
export function* lineage(element: Element | null): Generator<Element> {
  for (let at = element; at; at = parentOf(at)) yield at;
}

export function closest(element: Element | null, test: string | ((it: Element) => unknown)): Element | undefined {
  for (let at = element; at; at = parentOf(at)) if (typeof test === "string" ? matches(at, test) : test(at)) return at;
}

export function contains(outer: Element, inner: Element | null): boolean {
  return !!closest(inner, (at) => at === outer);
}

export function* descendants(element: Element): Generator<Element> {
  const waiting = childrenOf(element).reverse();
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    yield next;
    for (const child of childrenOf(next).reverse()) waiting.push(child);
  }
}

/** The elements that an attribute such as `aria-labelledby` names. */
export function referenced(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute(attribute)?.trim().split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}

export function focusedElement(): Element {
  let focused = document.activeElement ?? document.documentElement;
  for (let inner; (inner = probeShadow(focused)?.activeElement); ) focused = inner;
  return focused;
}

/** The innermost element that a pointer at this place would hit. */
export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const root = probeShadow(hit);
    const inner = root?.elementFromPoint(x, y);
    if (inner && inner !== hit && inner.getRootNode() === root) hit = inner;
    else return (root && slotAt(hit, x, y)) ?? hit;
  }
  return hit;
}

/** Over slotted text, a hit test names the host rather than what the text is shown in. */
function slotAt(host: Element, x: number, y: number): Element | null {
  const range = new Range();
  for (let node = host.firstChild; node; node = node.nextSibling) {
    if (!(node instanceof Text)) continue;
    range.selectNode(node);
    const { left, right, top, bottom } = range.getBoundingClientRect();
    if (x >= left && x <= right && y >= top && y <= bottom) return parentOf(node);
  }
  return null;
}

/** Unicode's tag characters draw nothing, yet spell out text to a model. Only a flag needs them. */
export function withoutTags(text: string): string {
  return text.includes("\udb40") ? text.replace(/(\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f})|[\u{e0000}-\u{e007f}]/gu, "$1") : text;
}

/** White space collapsed, and cut to a length. */
export function tidy(text: string | null | undefined, most = 100): string {
  const line = withoutTags((text ?? "").slice(0, most * 20)).replace(/[\s\u0085]+/g, " ").trim();
  return line.length > most ? `${line.slice(0, most).toWellFormed()}…` : line;
}

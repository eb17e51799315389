// Searches a whole page's controls by name.
import { isFrame } from "../frames.ts";
import { closest, contains, parentOf } from "../tree.ts";
import { identify } from "./entry.ts";
import { ROWS, cellsOf, isItem, itemAround } from "./item.ts";
import { nameOf } from "./name.ts";
import { VIEWPORT, placementOf } from "./placement.ts";
import { nearbyText, rowOf, rowText } from "./row.ts";
import type { Control, Scan } from "./scan.ts";

const MAX_TEXTS = 20;
/** A name that more controls have, such as Edit, does not pick out a row. */
const MAX_NAMESAKES = 3;
const MAX_ROWS = 40;
const CAPTIONS = "label,legend,h1,h2,h3,h4,h5,h6";

function fold(text: string): string {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/\s+/g, " ").trim().toLowerCase();
}

/**
 * Controls whose name holds the query; failing that, those whose name, role and surroundings hold
 * all its words; failing that, plain text that holds it. Plain text that is just the query is also
 * given unless a control has that name. A match in a row brings the row's controls. Frames stay,
 * to be searched in turn.
 */
export function search({ controls, roots }: Scan, query: string): Control[] {
  const phrase = fold(query);
  const named = controls.map((control) => ({ control, ...identify(control.element, control.sign) }));
  const frames = controls.filter(({ element }) => isFrame(element));
  const others = named.filter(({ role }) => role !== "frame");

  const byName = others.filter(({ name }) => fold(name).includes(phrase));
  const isExact = ({ name }: { name: string }) => fold(name) === phrase;
  const words = phrase.split(" ");
  const matches = byName.length
    ? [...byName.filter(isExact), ...byName.filter((it) => !isExact(it))]
    : others.filter(({ control, role, name }) => {
        const text = fold(`${role} ${name} ${surroundings(control.element, name)}`);
        return words.every((word) => text.includes(word));
      });
  const listed = new Set(controls.filter(({ sign }) => sign !== "scroller" && sign !== "drop").map(({ element }) => element));
  const isLoose = ({ element }: Control) => fold(element.textContent ?? "") === phrase && !closest(element, (it) => listed.has(it) || it.matches(CAPTIONS));
  const texts = plainText(roots, phrase);
  const loose = byName.some(isExact) ? [] : texts.filter(isLoose);
  const counts = Map.groupBy(byName, ({ name }) => name);
  const telling = byName.filter(({ name }) => counts.get(name)!.length <= MAX_NAMESAKES).map(({ control }) => control);
  const inRows = controlsInRows([...telling, ...texts.filter(({ element }) => !closest(element, (it) => listed.has(it)))], others.map(({ control }) => control));
  const own = matches.map(({ control }) => control);
  const withRows = own.flatMap((control) => inRows.get(control) ?? [control]);
  const ofTexts = texts.flatMap((text) => inRows.get(text) ?? (own.length ? [] : [text]));
  // A row's text is listed above its controls, so it needs no line of its own.
  const found = new Set([...withRows, ...ofTexts, ...loose]);
  // An exact match leads, wherever it is on the page.
  const leading = new Set(byName.filter(isExact).flatMap(({ control }) => inRows.get(control) ?? [control]));
  return [...[...found].map((it): Control => (leading.has(it) ? { ...it, placement: "view" } : it)), ...frames];
}

/** For each match that is a row or is in one, the controls of that row. */
function controlsInRows(matches: Control[], controls: Control[]): Map<Control, Control[]> {
  const rowAround = (element: Element) => (element.firstElementChild && isItem(element) && controls.some((it) => it.element !== element && contains(element, it.element)) ? element : (itemAround(element) ?? closest(element, ROWS)));
  const rows = new Map(matches.slice(0, MAX_ROWS).map((match) => [match, rowAround(match.element)]));
  const members = new Map([...rows.values()].map((row): [Element | undefined, Control[]] => [row, []]));
  members.delete(undefined);
  for (const control of members.size ? controls : []) closest(control.element, (it) => void members.get(it)?.push(control));
  return new Map([...rows].flatMap(([match, row]) => {
    const own = members.get(row) ?? [];
    return own.length && own.length <= MAX_ROWS ? [[match, own]] : [];
  }));
}

function surroundings(element: Element, name: string): string {
  const row = rowOf(element, nameOf(element))?.element ?? itemAround(element);
  const own = `${element.getAttribute("placeholder") ?? ""} ${element.localName === "textarea" ? "" : element.textContent?.slice(0, 10_000)}`;
  return `${own} ${row ? `${cellsOf(row).join(" ")} ${rowText(row, element)}` : name ? "" : nearbyText(element)}`;
}

/** The way to a control that gives no sign of being one, such as a bare `addEventListener` target. */
function plainText(roots: Scan["roots"], phrase: string): Control[] {
  const found = new Map<Element, Control>();
  const [firstWord] = phrase.split(" ");
  const holdsPhrase = (it: Element) => fold(it.textContent ?? "").includes(phrase);
  for (const root of roots) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && found.size < MAX_TEXTS) {
      const text = fold(texts.currentNode.nodeValue ?? "");
      const parent = text.includes(firstWord) ? parentOf(texts.currentNode) : null;
      // The phrase may run on through inline markup, as in `Open <b>menu</b>`.
      const around = [parent, parent?.parentElement].filter((it) => it && it.childElementCount <= 4 && it !== document.body);
      const element = text.includes(phrase) ? parent : around.find((it) => holdsPhrase(it!));
      if (!element) continue;
      const placement = placementOf(element, VIEWPORT);
      const isOffLimits = element === document.body || closest(element, "[inert],[contenteditable],textarea");
      if (placement && !isOffLimits) found.set(element, { element, sign: "text", placement });
    }
  }
  return [...found.values()];
}

// Numbers for the elements that have been described. A number passes to another element only when
// a redraw has replaced its own, and is given up once its row shows another item.
import { fail } from "../fault.ts";
import { describe, identityOf, remember, sectionNameOf } from "./entry.ts";
import { readingRowsOnce } from "./item.ts";
import { type Row, stillShows } from "./row.ts";
import { type Control, scan } from "./scan.ts";
import { type Portrait, fitting, likenessOf, noteScan, overlap } from "./succession.ts";

interface Registration {
  element: WeakRef<Element>;
  row?: { element: WeakRef<Element>; key: string[] };
}

/** The most controls whose successors are looked for. The oldest are given up first. */
const MAX_PORTRAITS = 3_000;

const registrations: Registration[] = [];
const numbers = new WeakMap<Element, number>();
const portraits = new Map<number, Portrait>();

function isReused({ row }: Registration, element: Element): boolean {
  const holder = row?.element.deref();
  return !!row && !!holder?.isConnected && !stillShows(holder, row.key, element);
}

export function numberOf(element: Element, row?: Row): number {
  let number = numbers.get(element);
  if (number === undefined || isReused(registrations[number], element)) {
    if (number !== undefined) portraits.delete(number);
    number = registrations.push({ element: new WeakRef(element) }) - 1;
    numbers.set(element, number);
  }
  if (row?.key.length) registrations[number].row ??= { element: new WeakRef(row.element), key: row.key };
  return number;
}

/** The number that an element has or had, if it was ever described. */
export function knownNumber(element: Element): number | undefined {
  return numbers.get(element);
}

/** Whether an element was described, and its number still holds. */
export function isKnown(element: Element): boolean {
  const number = numbers.get(element);
  return number !== undefined && !isReused(registrations[number], element);
}

export function keepPortrait(number: number, portrait: Portrait | undefined): void {
  portraits.delete(number);
  if (portrait) portraits.set(number, portrait);
  if (portraits.size > MAX_PORTRAITS) portraits.delete(portraits.keys().next().value!);
}

function connected(number: number): Element | undefined {
  const element = registrations[number]?.element.deref();
  return element?.isConnected ? element : undefined;
}

function followed(number: number): Element | undefined {
  if (!connected(number) && portraits.has(number)) follow(scan().controls);
  return connected(number);
}

export function elementOf(number: number): Element {
  const element = followed(number) ?? fail({ kind: "gone" });
  if (numbers.get(element) !== number || isReused(registrations[number], element)) fail({ kind: "row_reused" });
  return element;
}

/** The element that now stands for one that may have been redrawn, else that one. */
export function presentOf(element: Element): Element {
  const number = element.isConnected ? undefined : numbers.get(element);
  return (number === undefined ? undefined : followed(number)) ?? element;
}

/** Passes the numbers of elements that are gone to their successors among a scan's controls. */
export function follow(controls: Control[]): void {
  const born = new Set(noteScan(controls).filter(({ element }) => !numbers.has(element)));
  const orphans = born.size ? withoutTwins([...portraits].filter(([number]) => !connected(number))) : [];
  if (!orphans.length) return;
  readingRowsOnce(() => {
    const byIdentity = Map.groupBy(controls, ({ element, sign }) => identityOf(element, sign));
    for (const isExact of [true, false]) {
      for (const [number, portrait] of orphans) {
        const namesakes = connected(number) ? [] : (byIdentity.get(portrait.identity) ?? []);
        const [successor, another] = namesakes.some((it) => born.has(it)) ? fitting(portrait, namesakes, sectionNameOf, isExact) : [];
        if (another || !born.delete(successor)) continue;
        registrations[number] = { element: new WeakRef(successor.element) };
        numbers.set(successor.element, number);
        remember(successor);
        describe(successor.element);
      }
    }
  });
}

/** Of two controls that were alike, nothing says which one is left. The latest come first. */
function withoutTwins(orphans: [number, Portrait][]): [number, Portrait][] {
  const groups = Map.groupBy(orphans.toSorted(([, a], [, b]) => b.lifetime.last - a.lifetime.last), ([, portrait]) => likenessOf(portrait));
  return [...groups.values()].filter(([[, latest], next]) => !next || !overlap(latest.lifetime, next[1].lifetime)).map(([latest]) => latest);
}

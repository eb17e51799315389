// Numbers for the elements that have been described. A number is never given to another element,
// nor to the same one once its row shows another item.
import { fail } from "../fault.ts";
import { type Row, stillShows } from "./row.ts";

interface Registration {
  element: WeakRef<Element>;
  row?: { element: WeakRef<Element>; key: string[] };
}

const registrations: Registration[] = [];
const numbers = new WeakMap<Element, number>();

function isReused({ row }: Registration, element: Element): boolean {
  const holder = row?.element.deref();
  return !!row && !!holder?.isConnected && !stillShows(holder, row.key, element);
}

export function numberOf(element: Element, row?: Row): number {
  let number = numbers.get(element);
  if (number === undefined || isReused(registrations[number], element)) {
    number = registrations.push({ element: new WeakRef(element) }) - 1;
    numbers.set(element, number);
  }
  if (row?.key.length) registrations[number].row ??= { element: new WeakRef(row.element), key: row.key };
  return number;
}

export function elementOf(number: number): Element {
  const element = registrations[number]?.element.deref();
  if (!element?.isConnected) fail({ kind: "gone" });
  if (numbers.get(element) !== number || isReused(registrations[number], element)) fail({ kind: "row_reused" });
  return element;
}

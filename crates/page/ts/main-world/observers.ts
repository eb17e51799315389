// Chrome tells observers of intersection and size as it draws a frame, so never in a hidden tab.
// Those that a page makes while it is hidden are told here. An earlier one is out of reach, since
// nothing leads from an element to its observers, or from an observer to its callback.
import { type Measure, intersectionOf, sizeOf } from "./measures.ts";
import type { Patches } from "./patches.ts";

type Observer = IntersectionObserver | ResizeObserver;
type Callback = (entries: { target: Element }[], observer: Observer) => void;

interface Observation {
  callback: Callback;
  measure: (target: Element) => Measure;
  /** The state that the callback was last told of, for each target. */
  told: Map<Element, string | undefined>;
}

/** Held weakly, as a page need not disconnect an observer to be rid of it. */
const observers = new Set<WeakRef<Observer>>();
const observations = new WeakMap<Observer, Observation>();

export function noteObservers(patches: Patches): void {
  note(patches, "IntersectionObserver", (observer, target) => intersectionOf(observer as IntersectionObserver, target));
  note(patches, "ResizeObserver", (_, target) => sizeOf(target));
}

function note(patches: Patches, name: "IntersectionObserver" | "ResizeObserver", measure: (observer: Observer, target: Element) => Measure): void {
  const { prototype } = window[name];
  patches.wrapConstructor(window, name, (observer: Observer, [callback]) => {
    observations.set(observer, { callback, measure: (target) => measure(observer, target), told: new Map() });
    observers.add(new WeakRef(observer));
  });
  const after = (method: string, change: (told: Observation["told"], target: Element) => unknown) =>
    patches.wrap(prototype, method, (call, observer, [target]) => {
      const result = call();
      const told = observations.get(observer)?.told;
      if (told) change(told, target);
      return result;
    });
  after("observe", (told, target) => told.has(target) || told.set(target, undefined));
  after("unobserve", (told, target) => told.delete(target));
  after("disconnect", (told) => told.clear());
  // Once the wrappers are off, nothing would tell that a target was given up.
  patches.onRemove(() => observers.clear());
}

export function runObservers(): void {
  for (const reference of new Set(observers)) {
    const observer = reference.deref();
    try {
      if (observer) tell(observer, observations.get(observer)!);
      else observers.delete(reference);
    } catch (error) {
      reportError(error);
    }
  }
}

function tell(observer: Observer, { callback, measure, told }: Observation): void {
  const entries = [...told].flatMap(([target, last]) => {
    const { state, entry } = measure(target);
    told.set(target, state);
    return state === last ? [] : [entry()];
  });
  if (entries.length) callback.call(observer, entries, observer);
}

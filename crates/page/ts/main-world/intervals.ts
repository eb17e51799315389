// The intervals that a page sets while it is hidden, so that they can be run at their own pace.
import type { Patches } from "./patches.ts";

/** No more than this is made up for at once, which covers the gap between two ticks. */
const BACKLOG_MS = 300;
const SHORTEST_MS = 4;

interface Interval {
  period: number;
  due: number;
  run: () => void;
}

const intervals = new Map<number, Interval>();

export function noteIntervals(patches: Patches): void {
  patches.wrap(window, "setInterval", (call, _, parameters) => {
    const [callback, delay, ...rest] = parameters;
    if (typeof callback !== "function") return call();
    const period = Math.max(Number(delay) || 0, SHORTEST_MS);
    const interval = { period, due: performance.now() + period, run: () => callback.apply(window, rest) };
    parameters[0] = () => {
      // Chrome's own turn is dropped if `runIntervals` has taken it already.
      if (intervals.has(id) && performance.now() < interval.due - SHORTEST_MS) return;
      interval.due = performance.now() + period;
      interval.run();
    };
    const id = call() as number;
    intervals.set(id, interval);
    return id;
  });
  for (const name of ["clearInterval", "clearTimeout"]) patches.wrap(window, name, (call, _, [id]) => (intervals.delete(Number(id)), call()));
  // Once the wrappers are off, nothing would tell that one was cleared.
  patches.onRemove(() => intervals.clear());
}

export function runIntervals(): void {
  const now = performance.now();
  for (const [id, interval] of new Map(intervals)) {
    interval.due = Math.max(interval.due, now - Math.min(BACKLOG_MS, 16 * interval.period));
    // A slow callback is not run again to catch up, which would only put it further behind.
    for (let isFirst = true; interval.due <= now && intervals.has(id) && (isFirst || performance.now() - now < BACKLOG_MS / 4); isFirst = false) {
      interval.due += interval.period;
      try {
        interval.run();
      } catch (error) {
        reportError(error);
      }
    }
  }
}

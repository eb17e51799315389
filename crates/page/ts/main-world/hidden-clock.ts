// A hidden tab draws no frames and fires its timers once a second at best. While the agent works
// in it, what the page asks for is run when it would have been in a visible tab.
import { noteIntervals, runIntervals } from "./intervals.ts";
import { noteObservers, runObservers } from "./observers.ts";
import { Patches } from "./patches.ts";
import { unshadowed } from "./unshadowed.ts";

const FRAME_MS = 16;
/** After a long silence, no more frames than this are made up for. */
const MAX_FRAMES = 8;
/** A wait has no end that the page is told of, so the clock stops when its ticks have. */
const SILENCE_MS = 2_000;

interface Waiting {
  due: number;
  run: () => void;
}

/** Wrappers that only take notes, for as long as the tab is hidden. */
let notes: Patches | undefined;
let clock: { patches: Patches; queues: (() => void)[]; last: number } | undefined;

/** An interval or an observer outlives the action that it was made in, and may be made between two. */
export function followVisibility(): void {
  if (unshadowed(document, "hidden") === !!notes) return;
  stopClock();
  notes?.remove();
  notes = notes ? undefined : new Patches();
  if (!notes) return;
  noteIntervals(notes);
  noteObservers(notes);
}

export function startClock(): void {
  followVisibility();
  if (clock || !notes) return;
  const patches = new Patches();
  stayAwake(patches);
  const silence = setInterval(() => performance.now() - own.last > SILENCE_MS && stopClock(), SILENCE_MS);
  patches.onRemove(() => clearInterval(silence));
  const queues = [
    track(patches, "setTimeout", "clearTimeout", ([delay, ...rest]) => [Number(delay) || 0, () => rest]),
    track(patches, "requestAnimationFrame", "cancelAnimationFrame", () => [0, () => [performance.now()]]),
  ];
  const own = (clock = { patches, queues, last: performance.now() });
}

export function stopClock(): void {
  clock?.patches.remove();
  clock = undefined;
}

/** Runs what is due. */
export function tick(): void {
  startClock();
  if (!clock) return;
  const { queues, last } = clock;
  clock.last = performance.now();
  const frames = Math.min(Math.ceil((clock.last - last) / FRAME_MS), MAX_FRAMES);
  runIntervals();
  for (let frame = 0; frame < frames; frame++) for (const runDue of queues) runDue();
  runObservers();
}

/**
 * After a minute out of sight, Chrome fires a page's repeating timers only once a minute, unless
 * the page has a live media track. This one is of a blank canvas, and goes nowhere.
 */
function stayAwake(patches: Patches): void {
  const canvas = Document.prototype.createElementNS.call(document, "http://www.w3.org/1999/xhtml", "canvas") as HTMLCanvasElement;
  for (const live of canvas.captureStream(0).getTracks()) patches.onRemove(() => live.stop());
}

/** `timing` gives the delay, and the callback's arguments, from the arguments that follow the callback. */
function track(
  patches: Patches,
  request: "setTimeout" | "requestAnimationFrame",
  cancel: "clearTimeout" | "cancelAnimationFrame",
  timing: (rest: any[]) => [number, () => unknown[]],
): () => void {
  const waiting = new Map<number, Waiting>();
  const [ask, drop] = [window[request].bind(window) as (...given: unknown[]) => number, window[cancel].bind(window)];
  patches.wrap(window, request, (call, _, [callback, ...rest]) => {
    if (typeof callback !== "function") return call();
    const [delay, parameters] = timing(rest);
    const run = () => {
      waiting.delete(id);
      drop(id);
      callback.apply(window, parameters());
    };
    const id = ask(run, delay);
    waiting.set(id, { due: performance.now() + delay, run });
    return id;
  });
  // Timeouts and intervals share their numbers, so either call clears both.
  for (const name of cancel === "clearTimeout" ? [cancel, "clearInterval"] : [cancel]) {
    patches.wrap(window, name, (call, _, [id]) => (waiting.delete(id), call()));
  }
  return () => {
    const now = performance.now();
    for (const [id, { run }] of [...waiting].filter(([, { due }]) => due <= now).sort(([, a], [, b]) => a.due - b.due)) {
      try {
        if (waiting.has(id)) run();
      } catch (error) {
        reportError(error);
      }
    }
  };
}

// Drags with the pointer, and hands over to HTML drag-and-drop where the browser would.
import { CAPTURED, hear } from "../channel.ts";
import { fail } from "../fault.ts";
import { pause } from "../job.ts";
import type { Dragged, Report } from "../protocol.ts";
import { boxOf, faceOf, isRendered } from "../see/face.ts";
import { closest, contains, elementAt } from "../tree.ts";
import { announceValue } from "./editing.ts";
import { type Gesture, dropOn, startNativeDrag } from "./native-drag.ts";
import { fire, hover, moveTo, press, release } from "./pointer.ts";
import { reveal } from "./scroll.ts";
import { type Point, spotsIn } from "./spots.ts";

const STEPS = 12;
const STEP_MS = 20;
/** Some libraries take a press for a drag only once it has been held. */
const HOLD_MS = 260;

/** One end of a drag. Without a spot, it is the element's middle. */
export interface End {
  element: Element;
  spot?: Point;
}

interface Route {
  /** Where it leads, if that is known before the press. */
  goal(start: Point): Point | undefined;
  /** Else it is found here, once the drag has begun. */
  reveal?(): Promise<Point>;
  /** The pointer may be drawing, so it keeps to the line. */
  isStraight: boolean;
}

/** A drag that has come to its goal, with the button still down. */
let held: { gesture: Gesture; at: Point; listening: AbortController } | undefined;

export async function drag(from: End, { element: destination, spot }: End, recheck: () => void): Promise<void> {
  if (!isRendered(faceOf(destination))) fail({ kind: "hidden" });
  await carry(from, recheck, {
    // Lists rearrange themselves under a drag, so the goal is where the destination was at first.
    goal: () => spot ?? (isInView(destination) ? goalOn(destination, from.element) : undefined),
    async reveal() {
      reveal(faceOf(destination), "center");
      await pause(60);
      return goalOn(destination, from.element);
    },
    isStraight: !!spot,
  });
  letGo();
}

/** Begins a drag that ends in another document. */
export async function lift(from: End, [across, down]: Point, recheck: () => void): Promise<Report> {
  const { data } = await carry(from, recheck, { goal: ([x, y]) => [x + across, y + down], isStraight: true });
  return { dragged: data?.types.filter((format) => format !== "Files").map((format) => ({ format, data: data.getData(format) })) };
}

/** Takes a drag that began in another document. */
export async function receive({ element, spot }: End, dragged: Dragged[] | null): Promise<Report> {
  if (dragged) {
    const dataTransfer = new DataTransfer();
    for (const { format, data } of dragged) dataTransfer.setData(format, data);
    return { dropped: await dropOn(element, dataTransfer, spot) };
  }
  const [point, hit] = await hover(element, spot ?? "middle", 1);
  await pause(50);
  release(hit, point, { isSilenced: false, isCancelled: false });
  return {};
}

/** `elsewhere` is whether the other document took the drop, if the drag went to one. */
export function letGo(elsewhere?: boolean): void {
  held?.gesture.drop(held.at, elsewhere);
  held?.listening.abort();
  held = undefined;
}

export function cancelDrag(): void {
  held?.gesture.cancel();
  held?.listening.abort();
  held = undefined;
}

async function carry({ element: source, spot }: End, recheck: () => void, route: Route): Promise<Gesture> {
  const [start, hit] = await hover(source, spot ?? "middle");
  recheck();
  const listening = new AbortController();
  let capturer: Element | undefined;
  hear(CAPTURED, (_, event) => (capturer = event.composedPath().find((it) => it instanceof Element)), listening.signal);

  let goal = route.goal(start);
  const pressed = await press(hit, start);
  const under = (point: Point) => elementAt(...point) ?? document.documentElement;
  const gesture: Gesture = {
    move: (point) => moveTo(under(point), point, 1, capturer),
    drop(point) {
      if (source instanceof HTMLInputElement && source.type === "range" && !pressed.isCancelled) slideTo(source, point);
      release(capturer ?? under(point), point, pressed);
    },
    cancel() {
      fire(capturer ?? hit, "pointercancel", state.at);
      moveTo(under(start), start, 1);
      fire(under(start), "mouseup", start);
    },
  };
  const state = (held = { gesture, at: start, listening });
  const moveOn = (point: Point) => state.gesture.move((state.at = point));
  try {
    await pause(HOLD_MS);
    const dragged = pressed.isCancelled ? undefined : closest(hit, (it) => (it as HTMLElement).draggable);
    for (const nudge of [2, 6, 11]) {
      if (route.isStraight && goal) moveOn(between(start, goal, nudge / (Math.hypot(goal[0] - start[0], goal[1] - start[1]) || 1)));
      else moveOn([start[0], start[1] + (goal && goal[1] < start[1] ? -nudge : nudge)]);
      if (nudge === 2 && dragged) state.gesture = startNativeDrag(dragged, start) ?? gesture;
      await pause(STEP_MS);
    }
    goal ??= (await route.reveal?.()) ?? start;
    const from = state.at;
    // The last steps stay on the goal, for pages that look for the target on a timer.
    for (let step = 1; step <= STEPS + 3; step++) {
      moveOn(between(from, goal, step / STEPS));
      await pause(step < STEPS ? STEP_MS : 50);
    }
  } catch (error) {
    if (held === state) cancelDrag();
    throw error;
  }
  return state.gesture;
}

/** That share of the way, and no further than the end. */
function between(from: Point, to: Point, share: number): Point {
  const part = Math.min(share, 1);
  return [from[0] + (to[0] - from[0]) * part, from[1] + (to[1] - from[1]) * part];
}

function isInView(element: Element): boolean {
  const { x, y, width, height } = boxOf(faceOf(element));
  const hit = elementAt(x + width / 2, y + height / 2);
  return !!hit && (contains(element, hit) || hit.parentElement === element.parentElement);
}

/** The destination's centre, or a little past it in a list, where the middle is the tipping point. */
function goalOn(destination: Element, source: Element): Point {
  const [to, from] = [boxOf(faceOf(destination)), boxOf(faceOf(source))];
  const isPeer = destination.localName === source.localName && Math.abs(to.height - from.height) < to.height / 2 && Math.abs(to.width - from.width) < to.width / 2;
  const past = (distance: number, size: number) => (isPeer && Math.abs(distance) > size / 2 ? (Math.sign(distance) * size) / 5 : 0);
  const [x, y] = [to.x + to.width / 2 + past(to.x - from.x, to.width), to.y + to.height / 2 + past(to.y - from.y, to.height)];
  const goal: Point = [Math.min(Math.max(x, 1), innerWidth - 2), Math.min(Math.max(y, 1), innerHeight - 2)];
  const reaches = (point: Point) => [destination, source].some((it) => contains(it, elementAt(...point)));
  return reaches(goal) ? goal : ([...spotsIn(destination, faceOf(destination))].find(reaches) ?? goal);
}

/** The browser moves its own slider only for a real pointer. */
function slideTo(slider: HTMLInputElement, [x]: Point): void {
  const { left, width } = slider.getBoundingClientRect();
  const share = getComputedStyle(slider).direction === "rtl" ? 1 - (x - left) / width : (x - left) / width;
  const [min, max] = [Number(slider.min || 0), Number(slider.max || 100)];
  slider.valueAsNumber = min + (max - min) * share;
  announceValue(slider);
}

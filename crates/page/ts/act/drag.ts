// Drags with the pointer, and hands over to HTML drag-and-drop where the browser would.
import { CAPTURED, hear } from "../channel.ts";
import { fail } from "../fault.ts";
import { pause } from "../job.ts";
import { boxOf, faceOf, isRendered } from "../see/face.ts";
import { closest, contains, elementAt } from "../tree.ts";
import { announceValue } from "./editing.ts";
import { coordinates, fire, hover, moveTo, press, release } from "./pointer.ts";
import { reveal } from "./scroll.ts";
import { type Point, spotsIn } from "./spots.ts";

const STEPS = 12;
const STEP_MS = 20;
/** Some libraries take a press for a drag only once it has been held. */
const HOLD_MS = 260;

interface Gesture {
  move(point: Point): void;
  drop(point: Point): void;
  cancel(): void;
}

export async function drag(source: Element, destination: Element, recheck: () => void): Promise<void> {
  if (!isRendered(faceOf(destination))) fail({ kind: "hidden" });
  const [start, hit] = await hover(source, "middle");
  recheck();
  const listening = new AbortController();
  let capturer: Element | undefined;
  hear(CAPTURED, (_, event) => (capturer = event.composedPath().find((it) => it instanceof Element)), listening.signal);

  // Lists rearrange themselves under a drag, so the goal is where the destination was at first.
  let goal = isInView(destination) ? goalOn(destination, source) : undefined;
  const pressed = await press(hit, start);
  const under = (point: Point) => elementAt(...point) ?? document.documentElement;
  let at = start;
  let gesture: Gesture = {
    move: (point) => moveTo(under(point), point, 1, capturer),
    drop: (point) => release(capturer ?? under(point), point, pressed),
    cancel: () => {
      fire(capturer ?? hit, "pointercancel", at);
      moveTo(under(start), start, 1);
      fire(under(start), "mouseup", start);
    },
  };
  try {
    await pause(HOLD_MS);
    const dragged = pressed.isCancelled ? undefined : closest(hit, (it) => (it as HTMLElement).draggable);
    for (const nudge of [2, 6, 11]) {
      const sign = goal && goal[1] < start[1] ? -1 : 1;
      gesture.move((at = [start[0], start[1] + nudge * sign]));
      if (nudge === 2 && dragged) gesture = startNativeDrag(dragged, start, destination) ?? gesture;
      await pause(STEP_MS);
    }
    if (!goal) {
      reveal(faceOf(destination), "center");
      await pause(60);
      goal = goalOn(destination, source);
    }
    const from = at;
    // The last steps stay on the goal, for pages that look for the target on a timer.
    for (let step = 1; step <= STEPS + 3; step++) {
      const share = Math.min(step / STEPS, 1);
      gesture.move((at = [from[0] + (goal[0] - from[0]) * share, from[1] + (goal[1] - from[1]) * share]));
      await pause(step < STEPS ? STEP_MS : 50);
    }
    if (source instanceof HTMLInputElement && source.type === "range" && !pressed.isCancelled) slideTo(source, at);
    gesture.drop(at);
  } catch (error) {
    gesture.cancel();
    throw error;
  } finally {
    listening.abort();
  }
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

/** Nothing, if the page cancels `dragstart` in order to follow the pointer itself. */
function startNativeDrag(dragged: Element, start: Point, destination: Element): Gesture | undefined {
  const dataTransfer = new DataTransfer();
  if (dragged instanceof HTMLAnchorElement) dataTransfer.setData("text/uri-list", dragged.href);
  const send = (target: Element, type: string, point: Point, relatedTarget?: Element) =>
    target.dispatchEvent(new DragEvent(type, { ...coordinates(point), dataTransfer, relatedTarget, buttons: /drop|end/.test(type) ? 0 : 1 }));
  if (!send(dragged, "dragstart", start)) return;
  fire(dragged, "pointercancel", start);
  let over: Element | undefined;
  let isAccepted = false;
  const end = (point: Point, drops: boolean) => {
    if (over) send(over, drops ? "drop" : "dragleave", point);
    send(dragged, "dragend", point);
  };
  return {
    move(point) {
      send(dragged, "drag", point);
      const target = elementAt(...point) ?? destination;
      if (target !== over) {
        send(target, "dragenter", point, over);
        if (over) send(over, "dragleave", point, target);
        over = target;
      }
      isAccepted = !send(target, "dragover", point);
    },
    drop: (point) => end(point, isAccepted),
    cancel: () => end(start, false),
  };
}

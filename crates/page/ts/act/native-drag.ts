// The events of HTML's drag-and-drop, which a browser sends only for a real pointer.
import { DROPPED_ELSEWHERE, emit } from "../channel.ts";
import { pause } from "../job.ts";
import { elementAt } from "../tree.ts";
import { pointsOn } from "./aim.ts";
import { coordinates, fire } from "./pointer.ts";
import type { Point } from "./spots.ts";

export interface Gesture {
  /** What HTML's drag-and-drop carries. */
  data?: DataTransfer;
  move(point: Point): void;
  /** `elsewhere` says that another document has taken the drop. */
  drop(point: Point, elsewhere?: boolean): void;
  cancel(): void;
}

/** Returns false if the page cancelled the event. */
function send(dataTransfer: DataTransfer, target: Element, type: string, point: Point, relatedTarget?: Element): boolean {
  return target.dispatchEvent(new DragEvent(type, { ...coordinates(point), dataTransfer, relatedTarget, buttons: /drop|end/.test(type) ? 0 : 1 }));
}

/** What a drag is over, and whether that would take it. */
class Passage {
  private over?: Element;
  isAccepted = false;

  constructor(private data: DataTransfer) {}

  move(point: Point): void {
    const target = elementAt(...point) ?? document.documentElement;
    if (target !== this.over) {
      send(this.data, target, "dragenter", point, this.over);
      if (this.over) send(this.data, this.over, "dragleave", point, target);
      this.over = target;
    }
    this.isAccepted = !send(this.data, target, "dragover", point);
  }

  end(point: Point, drops: boolean): void {
    if (this.over) send(this.data, this.over, drops && this.isAccepted ? "drop" : "dragleave", point);
  }
}

/** Nothing, if the page cancels `dragstart` in order to follow the pointer itself. */
export function startNativeDrag(dragged: Element, start: Point): Gesture | undefined {
  const data = new DataTransfer();
  if (dragged instanceof HTMLAnchorElement) data.setData("text/uri-list", dragged.href);
  if (!send(data, dragged, "dragstart", start)) return;
  fire(dragged, "pointercancel", start);
  const passage = new Passage(data);
  const end = (point: Point, drops: boolean) => {
    passage.end(point, drops);
    send(data, dragged, "dragend", point);
  };
  return {
    data,
    move(point) {
      send(data, dragged, "drag", point);
      passage.move(point);
    },
    drop(point, elsewhere) {
      if (elsewhere) emit(window, DROPPED_ELSEWHERE);
      end(point, elsewhere === undefined);
    },
    cancel: () => end(start, false),
  };
}

/** Drops what comes from outside the document, and returns whether the page took it. */
export async function dropOn(zone: Element, data: DataTransfer, [x, y] = pointsOn(zone)[0]): Promise<boolean> {
  const passage = new Passage(data);
  let isOver = false;
  try {
    // A page may draw the element that takes the drop only once a drag has come in.
    for (let step = 0; step < 3; step++) {
      passage.move([x, y]);
      await pause(50);
    }
    isOver = true;
  } finally {
    passage.end([x, y], isOver);
  }
  return passage.isAccepted;
}

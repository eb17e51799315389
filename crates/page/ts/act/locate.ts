// What lies at a point of the viewport.
import { fail } from "../fault.ts";
import { isFrame } from "../frames.ts";
import type { Located } from "../protocol.ts";
import { describe, remember } from "../see/entry.ts";
import { boxOf, faceOf } from "../see/face.ts";
import { follow } from "../see/registry.ts";
import { type Control, scan } from "../see/scan.ts";
import { elementAt, lineage } from "../tree.ts";
import { activatedBy } from "./facts.ts";
import { type Point, rectOf } from "./spots.ts";
import { intoFrame } from "./through-frame.ts";

export function locate([x, y]: Point, clamp: boolean): Located {
  const within = (value: number, size: number) => (clamp ? Math.min(Math.max(Math.round(value), 0), size - 1) : Math.round(value));
  const { clientWidth, clientHeight } = document.scrollingElement ?? document.documentElement;
  const point: Point = [within(x, clientWidth), within(y, clientHeight)];
  const hit = elementAt(...point) ?? fail({ kind: "out_of_view", width: innerWidth, height: innerHeight });
  const element = isFrame(hit) ? hit : controlAround(hit);
  const in_frame = isFrame(hit) ? intoFrame(hit, point) : null;
  return { entry: describe(element), rect: rectOf(boxOf(faceOf(element))), viewport_width: innerWidth, point, in_frame };
}

/** The innermost control, so that the gate sees the button and not the icon on it. */
function controlAround(hit: Element): Element {
  const { controls } = scan("skim");
  follow(controls);
  const shown = controls.filter(({ placement, sign }) => placement === "view" && sign !== "scroller");
  const byFace = new Map<Element, Control>(shown.flatMap((control) => [[faceOf(control.element), control], [control.element, control]]));
  for (const at of lineage(hit)) {
    const control = byFace.get(at) ?? (at instanceof HTMLLabelElement && at.control ? byFace.get(at.control) : undefined);
    if (!control) continue;
    remember(control);
    return control.element;
  }
  const activated = activatedBy(hit);
  return activated?.matches("a,button,summary") ? activated : hit;
}

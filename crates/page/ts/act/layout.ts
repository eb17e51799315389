// Where the controls, the secrets and the frames are, for a screenshot.
import { fail } from "../fault.ts";
import { isFrame } from "../frames.ts";
import type { Layout } from "../protocol.ts";
import { describe } from "../see/entry.ts";
import { boxOf, faceOf } from "../see/face.ts";
import { knownNumber } from "../see/registry.ts";
import { scan } from "../see/scan.ts";
import { MAY_HOLD_SECRET, secretOf } from "../see/secret.ts";
import { elementAt } from "../tree.ts";
import { isPartOf } from "./aim.ts";
import { clearHighlights } from "./highlight.ts";
import { type Rect, rectOf, spotsIn, targetBox } from "./spots.ts";
import { viewportOf } from "./through-frame.ts";

/** How many of a control's places are tried before it is taken to be covered. */
const TRIES = 9;

export function layout(): Layout {
  // The picture would show a magnified part, and the covers would miss.
  if (window === top && Math.abs((visualViewport?.scale ?? 1) - 1) > 0.001) fail({ kind: "pinched" });
  clearHighlights();
  // A skim could pass over a closed shadow root that holds a secret.
  const { controls, roots } = scan("thorough");
  const all = (selector: string) => roots.flatMap((root) => [...root.querySelectorAll(selector)]).filter(isInView);
  const frames = document.contentType === "application/pdf" ? [] : all("iframe,frame,embed,object").filter(isFrame);
  const secrets = roots.flatMap((root) => [...root.querySelectorAll(MAY_HOLD_SECRET)]).filter(secretOf);
  return {
    size: [innerWidth, innerHeight],
    controls: controls.flatMap(({ element, placement }): [number, Rect][] => {
      const number = placement === "view" ? knownNumber(element) : undefined;
      return number !== undefined && isUncovered(element) ? [[number, rectOf(targetBox(element, faceOf(element)))]] : [];
    }),
    // A field may be hidden behind a drawing of what it holds.
    secrets: secrets.flatMap((field) => [field, faceOf(field)]).filter(isInView).map((it) => rectOf(boxOf(it))),
    frames: frames.map((frame) => ({ entry: describe(frame), rect: rectOf(boxOf(frame)), viewport: viewportOf(frame) })),
  };
}

function isInView(element: Element): boolean {
  const { left, top, right, bottom, width, height } = boxOf(element);
  return width > 0 && height > 0 && right > 0 && bottom > 0 && left < innerWidth && top < innerHeight && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

function isUncovered(element: Element): boolean {
  let tries = 0;
  for (const point of spotsIn(element, faceOf(element))) {
    const hit = elementAt(...point);
    if (hit && isPartOf(hit, element)) return true;
    if (++tries === TRIES) break;
  }
  return false;
}

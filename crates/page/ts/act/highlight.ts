// An animation draws the outline, so nothing is added to the page's DOM and no style policy applies.
import { faceOf } from "../see/face.ts";

/** It ends by itself, should the panel close while a card is open. */
const LONGEST_MS = 200_000;
const LOOK = { outline: "3px solid #f59e0b", outlineOffset: "-2px", boxShadow: "0 0 0 4px rgb(245 158 11 / 35%)" };

const shown = new Set<Animation>();

export function highlight(element: Element): void {
  shown.add(faceOf(element).animate([LOOK, LOOK], { duration: LONGEST_MS, easing: "step-end" }));
}

export function clearHighlights(): void {
  for (const animation of shown) animation.cancel();
  shown.clear();
}

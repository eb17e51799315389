// A slider's handle that has no role, and whose value is only the number shown beside its track.
import { descendants, textIn } from "../tree.ts";
import { ariaRole } from "./role.ts";
import { secretOf } from "./secret.ts";

const HANDLE_CLASS = /slider[_-]*(?:handle|thumb)/i;
/** With a currency before it or a unit after it. */
const QUANTITY = /^\p{Sc}?\s?([-−]?\d+(?:\.\d+)?)\s?[^\d\s]{0,4}$/u;
const MAX_PARTS = 8;

const isHandle = (element: Element): boolean => element.hasAttribute("tabindex") && HANDLE_CLASS.test(element.getAttribute("class") ?? "");

/** `undefined` unless it is the one handle of its track, and just one number stands on it or next to the track. */
export function sliderReadout(handle: Element): string | undefined {
  const track = isHandle(handle) && !ariaRole(handle) ? handle.parentElement : null;
  if (!track || [...track.children].filter(isHandle).length > 1) return;
  const own = numbersIn(handle);
  const shown = own.length ? own : [track.previousElementSibling, track.nextElementSibling].flatMap(numbersIn);
  return shown.length === 1 ? shown[0] : undefined;
}

function numbersIn(element: Element | null): string[] {
  if (!element || element.getElementsByTagName("*").length > MAX_PARTS) return [];
  const leaves = [...new Set([element, ...descendants(element)])].filter((it) => !it.childElementCount && it.checkVisibility() && !secretOf(it));
  const texts = leaves.map((it) => (it instanceof HTMLInputElement ? it.value : textIn(it)));
  return texts.flatMap((text) => QUANTITY.exec(text.trim())?.[1].replace("−", "-") ?? []);
}

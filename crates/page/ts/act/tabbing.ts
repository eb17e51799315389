// Where Tab moves the focus, within this document or on to another.
import { isFrame } from "../frames.ts";
import type { Handover, Tabbing } from "../protocol.ts";
import { describe } from "../see/entry.ts";
import { isRendered } from "../see/face.ts";
import { topModal } from "../see/modal.ts";
import { elementOf } from "../see/registry.ts";
import { isTextField } from "../see/role.ts";
import { closest, descendants, shadowOf } from "../tree.ts";
import { focus, isFocusable, radioGroup } from "./focus.ts";

let handover: Handover | undefined;

/** Where the last press of Tab goes on, if that is in another document. */
export function takeHandover(): Handover | undefined {
  const last = handover;
  handover = undefined;
  return last;
}

export function passFocus({ from, backwards }: Tabbing): Handover | undefined {
  tab(from === null ? undefined : elementOf(from), backwards);
  return takeHandover();
}

/** Without `from`, the focus comes in from the document around. */
export function tab(from: Element | undefined, backwards: boolean): void {
  const modal = (from && closest(from, ":modal")) ?? topModal();
  const order = (element: Element) => Math.max((element as HTMLElement).tabIndex, 0) || Number.MAX_SAFE_INTEGER;
  const stops = [...descendants(modal ?? document.documentElement)].filter((it) => it === from || isTabStop(it, from)).sort((a, b) => order(a) - order(b));
  if (backwards) stops.reverse();
  // Only the end of a frame leads out of it.
  const next = stops[stops.indexOf(from!) + 1] ?? (modal || window === top ? stops[0] : undefined);
  focus(next);
  next?.scrollIntoView({ block: "nearest", behavior: "instant" });
  if (next instanceof HTMLInputElement && isTextField(next) && next.type !== "range") next.select();
  if (!next) handover = "out";
  else if (isFrame(next)) handover = { into: describe(next) };
}

function isTabStop(element: Element, from: Element | undefined): boolean {
  if (!isFocusable(element) || Number(element.getAttribute("tabindex")) < 0 || shadowOf(element)?.delegatesFocus) return false;
  if (!isRendered(element) || closest(element, "[inert]")) return false;
  // A group of radio buttons is one stop: the checked one, if any is.
  const group = radioGroup(element);
  return !group.includes(from as HTMLInputElement) && (!group.some((radio) => radio.checked) || (element as HTMLInputElement).checked);
}

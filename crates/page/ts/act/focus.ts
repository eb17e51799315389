import { isEditingHost } from "../see/role.ts";
import { focusedElement, shadowOf } from "../tree.ts";

const FOCUSABLE = "a[href],area[href],button,input,select,textarea,summary,iframe,[tabindex],audio[controls],video[controls]";

export function isFocusable(element: Element): boolean {
  if (element.matches(":disabled")) return false;
  return element.matches(FOCUSABLE) || isEditingHost(element) || !!shadowOf(element)?.delegatesFocus;
}

/**
 * Moves the focus, or drops it. While the side panel or another tab has the keyboard, Chrome
 * moves it without firing any event, so the missing ones are fired here.
 */
export function focus(element: Element | undefined): void {
  const before = focusedElement();
  if (before === element) return;
  const fired = new Set<string>();
  const listening = new AbortController();
  for (const [target, type] of [[before, "blur"], [element, "focus"]] as const) {
    for (const at of [window, target]) at?.addEventListener(type, () => fired.add(type), { capture: true, signal: listening.signal });
  }
  if (element) (element as HTMLElement).focus({ preventScroll: true });
  else (before as HTMLElement).blur();
  listening.abort();
  const after = focusedElement();
  if (after === before) return;
  const [left, entered] = [before, after].map((it) => (it === document.body && !isEditingHost(it) ? null : it));
  const fire = (target: Element | null, types: string[], relatedTarget: Element | null) => {
    if (fired.has(types[0])) return;
    types.forEach((type, at) => target?.dispatchEvent(new FocusEvent(type, { bubbles: at > 0, composed: true, relatedTarget, view: window })));
  };
  fire(left, ["blur", "focusout"], entered);
  fire(entered, ["focus", "focusin"], left);
}

export function radioGroup(element: Element): HTMLInputElement[] {
  if (!(element instanceof HTMLInputElement) || element.type !== "radio" || !element.name) return [];
  const radios = (element.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>("input[type=radio]:enabled");
  return [...radios].filter((radio) => radio.name === element.name && radio.form === element.form);
}

// Key events. What the browser would do after them is in `key-defaults.ts`.
import { breathe } from "../job.ts";
import { focusedElement } from "../tree.ts";

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  ctrlKey?: boolean;
  altKey?: boolean;
  shiftKey?: boolean;
  metaKey?: boolean;
}

const named = (key: string, keyCode: number, code = key): Key => ({ key, code, keyCode });

export const ENTER = named("Enter", 13);
export const ESCAPE = named("Escape", 27);
export const BACKSPACE = named("Backspace", 8);
export const UP = named("ArrowUp", 38);
export const DOWN = named("ArrowDown", 40);
export const SELECT_ALL: Key = { ...named("a", 65, "KeyA"), [navigator.userAgent.includes("Mac") ? "metaKey" : "ctrlKey"]: true };

export function isCharacter({ key, ctrlKey, altKey, metaKey }: Key): boolean {
  return !/^[A-Z]\w+$/.test(key) && !ctrlKey && !altKey && !metaKey;
}

/**
 * Presses and releases a key. `byDefault` runs unless the page cancels the key, and the result
 * says whether it ran. Space acts on buttons only when it comes up, hence `onRelease`.
 */
export async function stroke(target: Element, key: Key, byDefault?: () => void, onRelease?: () => void): Promise<boolean> {
  const fire = (at: Element, type: string, keyCode = key.keyCode, charCode = 0) => {
    const init = { ...key, keyCode, charCode, which: keyCode, bubbles: true, cancelable: true, composed: true, view: window };
    return at.dispatchEvent(new KeyboardEvent(type, init));
  };
  const focusBefore = focusedElement();
  let proceeds = fire(target, "keydown");
  await breathe();
  if (proceeds && (isCharacter(key) || key.key === "Enter")) {
    const character = key.key === "Enter" ? 13 : (key.key.codePointAt(0) ?? 0);
    proceeds = fire(target, "keypress", character, character);
    await breathe();
  }
  if (proceeds) byDefault?.();
  await breathe();
  const focusNow = focusedElement();
  if (fire(focusNow === focusBefore ? target : focusNow, "keyup") && proceeds) onRelease?.();
  return proceeds;
}

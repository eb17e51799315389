// Key events. What the browser would do after them is in `key-defaults.ts`.
import { breathe } from "../job.ts";
import type { Key } from "../protocol.ts";
import { focusedElement } from "../tree.ts";

const named = (key: string, keyCode: number, code = key): Key => ({ key, code, keyCode });

export const ENTER = named("Enter", 13);
export const ESCAPE = named("Escape", 27);
export const BACKSPACE = named("Backspace", 8);
export const LEFT = named("ArrowLeft", 37);
export const RIGHT = named("ArrowRight", 39);
export const UP = named("ArrowUp", 38);
export const DOWN = named("ArrowDown", 40);
/** The modifier of shortcuts, and of a click that adds to a selection. */
export const COMMAND = navigator.userAgent.includes("Mac") ? { metaKey: true } : { ctrlKey: true };
export const SELECT_ALL: Key = { ...named("a", 65, "KeyA"), ...COMMAND };

const MODIFIERS = [["ctrlKey", "Control", 17], ["altKey", "Alt", 18], ["shiftKey", "Shift", 16], ["metaKey", "Meta", 91]] as const;

function fireKey(target: Element, type: string, key: Key, keyCode = key.keyCode, charCode = 0): boolean {
  const init = { ...key, keyCode, charCode, which: keyCode, bubbles: true, cancelable: true, composed: true, view: window };
  return target.dispatchEvent(new KeyboardEvent(type, init));
}

/** Holds a key's modifiers down around `press`, for pages that keep track of them themselves. */
export async function holdingModifiers<T>(target: Element, key: Key, press: () => Promise<T>): Promise<T> {
  const held = MODIFIERS.filter(([flag, name]) => key[flag] && key.key !== name);
  const flags: Partial<Key> = {};
  const fire = (at: Element, type: string, [flag, name, keyCode]: (typeof held)[number]) => {
    flags[flag] = type === "keydown";
    fireKey(at, type, { ...flags, ...named(name, keyCode, `${name}Left`) });
  };
  for (const modifier of held) fire(target, "keydown", modifier);
  try {
    return await press();
  } finally {
    for (const modifier of held.toReversed()) fire(focusedElement(), "keyup", modifier);
  }
}

export function isCharacter({ key, ctrlKey, altKey, metaKey }: Key): boolean {
  return !/^[A-Z]\w+$/.test(key) && !ctrlKey && !altKey && !metaKey;
}

/**
 * Presses and releases a key. `byDefault` runs unless the page cancels the key, and the result
 * says whether it ran. Space acts on buttons only when it comes up, hence `onRelease`.
 */
export async function stroke(target: Element, key: Key, byDefault?: () => void | Promise<void>, onRelease?: () => void): Promise<boolean> {
  const focusBefore = focusedElement();
  let proceeds = fireKey(target, "keydown", key);
  await breathe();
  if (proceeds && (isCharacter(key) || key.key === "Enter")) {
    const character = key.key === "Enter" ? 13 : (key.key.codePointAt(0) ?? 0);
    proceeds = fireKey(target, "keypress", key, character, character);
    await breathe();
  }
  if (proceeds) await byDefault?.();
  await breathe();
  const focusNow = focusedElement();
  if (fireKey(focusNow === focusBefore ? target : focusNow, "keyup", key) && proceeds) onRelease?.();
  return proceeds;
}

// The events by which the isolated script and its helper in the page's own world talk. A page can
// send and hear them too, so they give it nothing that it could not do by itself.

const PREFIX = "greenhouse-bridge:";

/** To the helper. */
export const FIND_HANDLERS = `${PREFIX}find-handlers`;
export const BEGIN_INPUT = `${PREFIX}begin-input`;
export const END_INPUT = `${PREFIX}end-input`;
export const TICK = `${PREFIX}tick`;
export const CLICK = `${PREFIX}click`;
export const DROPPED_ELSEWHERE = `${PREFIX}dropped-elsewhere`;
export const DIALOG_ANSWER = `${PREFIX}dialog-answer`;
export const FOLLOW_WORK = `${PREFIX}follow-work`;
export const STOP_RECORDING = `${PREFIX}stop-recording`;

/** From the helper. */
export const HANDLERS = `${PREFIX}handlers`;
export const CAPTURED = `${PREFIX}captured`;
export const POPUP_BLOCKED = `${PREFIX}popup-blocked`;
/** A `DragEvent`, whose `dataTransfer` both worlds share. It says what the picker takes, and brings back the files. */
export const FILE_PICKER = `${PREFIX}file-picker`;
export const FILES_READ = `${PREFIX}files-read`;
export const DIALOG = `${PREFIX}dialog`;
export const WORK = `${PREFIX}work`;
export const RECORDED_ANSWER = `${PREFIX}recorded-answer`;

/** The name of the port between the panel and a recorder. */
export const RECORDER_PORT = `${PREFIX}recorder`;

/** A timer that the page set, or a request. That is told of again once it has a status, which is 0 for no reply and -1 if the page withdrew it. */
export type Errand = { delay: number } | { id: number; method: string; url: string; status?: number };

/** Positions in a stretch of elements, by what the element listens for. */
export interface Handlers {
  press: number[];
  hover: number[];
  drop: number[];
  /** It was given a plain listener for clicks during an action. */
  heard: number[];
}

export interface Picker {
  accept: string;
  multiple: boolean;
}

const STRETCH = 100;

/** An element and those that follow it in its tree, which both worlds find alike. */
export function stretchFrom(first: Element): Element[] {
  // In the page's world, named elements shadow the members of a form and of the document.
  const walker = Document.prototype.createTreeWalker.call(document, Node.prototype.getRootNode.call(first), NodeFilter.SHOW_ELEMENT);
  walker.currentNode = first;
  const stretch = [first];
  for (let next; stretch.length < STRETCH && (next = walker.nextNode()); ) stretch.push(next as Element);
  return stretch;
}

/** Only a string crosses between the two worlds intact. */
export function emit(target: EventTarget, type: string, detail = ""): boolean {
  return EventTarget.prototype.dispatchEvent.call(target, new CustomEvent(type, { detail, composed: true, cancelable: true }));
}

export function hear(type: string, listener: (detail: string, event: Event) => void, signal?: AbortSignal): void {
  const relay = (event: Event) => listener(String((event as CustomEvent).detail), event);
  addEventListener(type, relay, { capture: true, signal });
}

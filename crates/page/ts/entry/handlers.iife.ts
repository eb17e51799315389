// The helper in the page's own world, for what the isolated world cannot see or do.
import { BEGIN_INPUT, CLICK, END_INPUT, FIND_HANDLERS, FOLLOW_WORK, HANDLERS, TICK, emit, hear } from "../channel.ts";
import { relayDialogs } from "../main-world/dialogs.ts";
import { reportErrands } from "../main-world/errands.ts";
import { followVisibility, startClock, stopClock, tick } from "../main-world/hidden-clock.ts";
import { findHandlers, noteListeners } from "../main-world/listeners.ts";
import { Patches } from "../main-world/patches.ts";
import { standInForRealInput } from "../main-world/real-input.ts";

const INSTALLED = Symbol.for("greenhouse-bridge");

let listening: AbortController | undefined;
let input: Patches | undefined;
/** These lie over the clock's, so they go on after it and come off before it. */
let errands: Patches | undefined;

function listen(): void {
  listening?.abort();
  const { signal } = (listening = new AbortController());
  hear(FIND_HANDLERS, answerSurvey, signal);
  hear(BEGIN_INPUT, beginInput, signal);
  hear(FOLLOW_WORK, () => errands ?? reportErrands((errands = new Patches())), signal);
  hear(TICK, tick, signal);
  hear("visibilitychange", followVisibility, signal);
  hear(END_INPUT, endInput, signal);
  hear(CLICK, clickLink, signal);
}

function answerSurvey(survey: string, event: Event): void {
  const [first] = event.composedPath();
  if (first instanceof Element) emit(window, HANDLERS, JSON.stringify(findHandlers(first, survey)));
}

function beginInput(): void {
  if (input) return;
  input = new Patches();
  standInForRealInput(input);
  relayDialogs(input);
  noteListeners(input);
  startClock();
}

function endInput(): void {
  errands?.remove();
  stopClock();
  input?.remove();
  input = errands = undefined;
}

function clickLink(_: string, event: Event): void {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  target.click();
}

if (!(INSTALLED in globalThis)) {
  Object.defineProperty(globalThis, INSTALLED, { value: true });
  listen();
  followVisibility();
  // `document.open` keeps the window, but takes all its listeners off.
  new MutationObserver(listen).observe(document, { childList: true });
}

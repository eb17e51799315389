// The helper in the page's own world, for what the isolated world cannot see or do.
import { BEGIN_INPUT, CLICK, END_INPUT, FIND_HANDLERS, HANDLERS, emit, hear } from "../channel.ts";
import { findHandlers } from "../main-world/listeners.ts";
import { standInForRealInput } from "../main-world/real-input.ts";

const INSTALLED = Symbol.for("greenhouse-bridge");

if (!(INSTALLED in globalThis)) {
  Object.defineProperty(globalThis, INSTALLED, { value: true });

  hear(FIND_HANDLERS, (_, event) => {
    const [target] = event.composedPath();
    const root = target instanceof Element ? target.shadowRoot : document;
    if (root) emit(window, HANDLERS, JSON.stringify(findHandlers(root)));
  });

  let restore: (() => void) | undefined;
  hear(BEGIN_INPUT, () => (restore ??= standInForRealInput()));
  hear(END_INPUT, () => {
    restore?.();
    restore = undefined;
  });

  hear(CLICK, (_, event) => {
    const [target] = event.composedPath();
    if (!(target instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    target.click();
  });
}

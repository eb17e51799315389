import { FIND_HANDLERS, HANDLERS, type Handlers, emit, hear } from "../channel.ts";

export type Handler = keyof Handlers;

/** Asks the helper in the page's own world which elements under `root` have listeners. */
export function addHandlers(root: Document | ShadowRoot, into: Map<Element, Handler>): void {
  if (root instanceof ShadowRoot && root.mode === "closed") return;
  let answer = "";
  const listening = new AbortController();
  hear(HANDLERS, (detail) => (answer = detail), listening.signal);
  emit(root instanceof ShadowRoot ? root.host : root, FIND_HANDLERS);
  listening.abort();
  // The page could have sent this, so it is searched for numbers rather than trusted to be JSON.
  const lists = [...answer.matchAll(/"(press|hover|drop)":\[([\d,]+)\]/g)];
  if (!lists.length) return;
  const elements = root.querySelectorAll("*");
  for (const [, kind, positions] of lists) {
    for (const at of positions.split(",")) {
      const element = elements[Number(at)];
      if (element) into.set(element, kind as Handler);
    }
  }
}

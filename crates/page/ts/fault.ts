import type { Fault } from "./protocol.ts";

/** Ends a call with a reply other than its result. */
export class Stop {
  constructor(readonly reply: { fault: Fault } | "too_large" | "expired") {}
}

export function fail(fault: Fault): never {
  throw new Stop({ fault });
}

export const MAX_ELEMENTS = 500_000;
/** Far deeper than the HTML parser nests, and well within the call stack. */
export const MAX_DEPTH = 1_000;

export function checkSize(elements: number): void {
  if (elements > MAX_ELEMENTS) throw new Stop("too_large");
}

/** What stands in an action's way. `src/fault.rs` is the other half, and has the words. */
export type Fault =
  | { kind: "gone" | "row_reused" | "target_changed" | "listing_expired" }
  | { kind: "hidden" | "disabled" | "read_only" | "ignores_pointer" | "not_editable" | "focus_lost" }
  | { kind: "no_options" | "single_choice" | "file_picker" | "clipboard" }
  | { kind: "renamed" | "covered"; role: string; name: string }
  | { kind: "bad_format"; expected: string }
  | { kind: "too_long"; most: number }
  | { kind: "rejected"; value: string }
  | { kind: "no_such_option"; wanted: string; offered: string[] }
  | { kind: "option_disabled"; name: string };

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

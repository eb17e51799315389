// The tasks that need no sight and are not held to pass on every seed. `docs/miniwob.md` gives each one's reason.

/** These have no solver. */
export const UNSOLVED = ["button-delay", "click-menu-2", "stock-market"];

/** On this seed the instruction fits two answers and only one is rewarded, so it is left out. */
export const AMBIGUOUS = { "email-inbox-forward": 2, "email-inbox-noscroll": 2 };

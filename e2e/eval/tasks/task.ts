import type { Page } from "playwright-core";

/** What the sites have saved during an episode. It starts empty. */
export type Saved = Record<string, unknown>;

/** All that a judge sees. */
export interface Evidence {
  saved: Saved;
  /** The text of the answer in the panel, with any form that the agent put to the user. */
  answer: string;
}

export interface Task {
  name: string;
  tags: string[];
  /** How many model calls it gets, unless `--steps` says otherwise. */
  steps: number;
  url(seed: number): string;
  /** The user's message, once the page is open. */
  message(tab: Page): Promise<string>;
  /** `message` selects text, which is to go with it. */
  hasSelection?: boolean;
  /** Whether the verdict is final, so that another model call could change nothing. */
  isDecided?(saved: Saved): boolean;
  /** Why the episode failed; nothing if it passed. */
  fault(evidence: Evidence): string | undefined;
}

export const FEW_STEPS = 8;
export const MANY_STEPS = 20;

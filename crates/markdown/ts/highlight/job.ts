/** One code block, as the runs of lines that the page holds it in. */
export interface Job {
  language: string;
  runs: string[];
}

/** A piece of text, and its classes if it is coloured. */
export type Token = [text: string, classes: string];

/** The tokens of each run; none at all for a language that is not known. */
export type Highlighted = Token[][];

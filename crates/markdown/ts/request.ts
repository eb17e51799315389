/** What `src/dom/script.rs` passes to a module's `render`, which rejects if it cannot draw. */
export interface Request<Word extends string = never> {
  target: HTMLElement;
  source: string;
  words: Record<Word, string>;
  /** The text of a CSV file, from rows of strings as JSON. */
  toCsv: (rows: string) => string;
  /** Aborts when the answer leaves the page. */
  signal: AbortSignal;
}

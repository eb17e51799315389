/** What `src/dom/script.rs` passes to a module's `render`, which rejects if it cannot draw. */
export interface Request<Word extends string = never> {
  target: HTMLElement;
  source: string;
  words: Record<Word, string>;
  /** Aborts when the answer leaves the page. */
  signal: AbortSignal;
}

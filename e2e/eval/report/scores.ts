import type { Episode } from "../stage.ts";

/** The sets that are scored, by the tag that makes each. They overlap. */
const SETS = ["everyday", "one-page", "several-pages", "miniwob", "miniwob-20", "no-sight", "sight"];

export const SCORE_COLUMNS = ["Set", "Tuning", "Held out", "All", "Mean steps", "Mean tokens", "Mean cards", "Mean seconds"];

/** One row under `SCORE_COLUMNS` for each set that has episodes. */
export function scoreRows(all: Episode[]): string[][] {
  return SETS.flatMap((set) => {
    const episodes = tagged(all, set);
    if (episodes.length === 0) return [];
    const mean = (of: (episode: Episode) => number, digits: number) =>
      (episodes.reduce((sum, episode) => sum + of(episode), 0) / episodes.length).toFixed(digits);
    const scores = [tagged(episodes, "tuning"), tagged(episodes, "held-out"), episodes].map(score);
    const costs = [mean((it) => it.steps, 1), mean((it) => it.tokensIn + it.tokensOut, 0), mean((it) => it.cards.length, 1), mean((it) => it.seconds, 0)];
    return [[set, ...scores, ...costs]];
  });
}

const tagged = (episodes: Episode[], tag: string) => episodes.filter(({ tags }) => tags.includes(tag));

function score(episodes: Episode[]) {
  const passed = episodes.filter((episode) => episode.passed).length;
  return episodes.length > 0 ? `${passed}/${episodes.length} (${Math.round((100 * passed) / episodes.length)}%)` : "-";
}

export function costs({ steps, tokensIn, tokensOut, cards, seconds }: Episode) {
  const some = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  return `${some(steps, "step")}, ${tokensIn}+${tokensOut} tokens, ${some(cards.length, "card")}, ${seconds.toFixed(0)} s`;
}

/** Rows as text, in aligned columns. */
export function aligned(rows: string[][]) {
  const width = (column: number) => Math.max(...rows.map((row) => row[column].length));
  return rows.map((row) => row.map((cell, column) => cell.padEnd(width(column))).join("  ").trimEnd()).join("\n");
}

import { element } from "../element.ts";

/** Chrome reads the blob's URL some time after the click. */
const URL_LIFE_MS = 60_000;

export function fileName(title: string): string {
  return `${title.replace(/[^\p{L}\p{N}]+/gu, " ").slice(0, 80).trim() || "table"}.csv`;
}

/** `text` comes from the `spreadsheet` crate. */
export function downloadCsv(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv;charset=utf-8" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}

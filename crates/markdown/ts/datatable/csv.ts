import { element } from "../element.ts";
import type { Cell } from "./sheet.ts";

/** Spreadsheets run a cell that begins so, even after white space and in full-width forms. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
/** Chrome reads the blob's URL some time after the click. */
const URL_LIFE_MS = 60_000;

function field(cell: Cell): string {
  if (typeof cell !== "string") return String(cell);
  const text = FORMULA.test(cell) ? `'${cell}` : cell;
  // Some locales split on semicolons.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function downloadCsv(name: string, rows: Cell[][]): void {
  const lines = rows.map((row) => `${row.map(field).join(",")}\r\n`);
  // Without the byte order mark, Excel reads the file in the system's code page.
  const href = URL.createObjectURL(new Blob(["\uFEFF", ...lines], { type: "text/csv;charset=utf-8" }));
  const stem = name.replace(/[^\p{L}\p{N}]+/gu, " ").slice(0, 80).trim() || "table";
  element("a", { href, download: `${stem}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}

import { element } from "../element.ts";
import type { Cell } from "./sheet.ts";

/** Spreadsheets run a cell that begins so, even after white space and in full-width forms. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
/** No formula, though it begins like one. */
const NEGATIVE_NUMBER = /^-\d[\d.,]*%?$/;
/** Chrome reads the blob's URL some time after the click. */
const URL_LIFE_MS = 60_000;

function field(cell: Cell): string {
  if (typeof cell !== "string") return String(cell);
  const text = FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;
  // Some locales split on semicolons.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function downloadCsv(title: string, rows: Cell[][]): void {
  const stem = title.replace(/[^\p{L}\p{N}]+/gu, " ").slice(0, 80).trim() || "table";
  saveRows(`${stem}.csv`, rows);
}

export function saveRows(name: string, rows: Cell[][]): Blob {
  const lines = rows.map((row) => `${row.map(field).join(",")}\r\n`);
  // Without the byte order mark, Excel reads the file in the system's code page.
  const file = new Blob(["\uFEFF", ...lines], { type: "text/csv;charset=utf-8" });
  const href = URL.createObjectURL(file);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
  return file;
}

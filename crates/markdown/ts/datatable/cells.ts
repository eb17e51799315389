import type { Cell, Column } from "./sheet.ts";

const dollars = { style: "currency", currency: "USD" } as const;
const FORMATS = {
  // A year should not read as 2,024.
  number: new Intl.NumberFormat("en-US", { useGrouping: "min2", maximumSignificantDigits: 15 }),
  currency: new Intl.NumberFormat("en-US", dollars),
  cents: new Intl.NumberFormat("en-US", { ...dollars, maximumFractionDigits: 6 }),
  percent: new Intl.NumberFormat("en-US", {
    style: "percent",
    signDisplay: "exceptZero",
    minimumFractionDigits: 1,
  }),
};

export function display(cell: Cell, { type }: Column, words: Record<"yes" | "no", string>): string {
  if (typeof cell === "string") return cell;
  if (typeof cell === "boolean" || type === "boolean") return cell ? words.yes : words.no;
  if (type === "text" || type === "badge") return String(cell);
  return FORMATS[type === "currency" && Math.abs(cell) < 1 ? "cents" : type].format(cell);
}

export type Direction = "ascending" | "descending";

const collator = new Intl.Collator(document.documentElement.lang || undefined, { numeric: true });

/** Numbers come before text, and blanks last, whichever way the column is sorted. */
export function compare(a: Cell, b: Cell, direction: Direction): number {
  const rank = (cell: Cell) => (cell === "" ? 2 : Number(typeof cell === "string"));
  const order =
    typeof a === "string" && typeof b === "string" ? collator.compare(a, b) : Number(a) - Number(b);
  return rank(a) - rank(b) || (direction === "ascending" ? order : -order);
}

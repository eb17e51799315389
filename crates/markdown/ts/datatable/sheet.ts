import { asNumber, list, object, text } from "../json.ts";

const TYPES = ["text", "number", "currency", "percent", "boolean", "badge"] as const;
const MAX_COLUMNS = 100;
const MAX_CELLS = 200_000;

export interface Column {
  label: string;
  type: (typeof TYPES)[number];
}

/** A missing value is the empty string. */
export type Cell = string | number | boolean;

export interface Sheet {
  title: string;
  columns: Column[];
  rows: Cell[][];
}

/** Models sometimes end the object with a second, empty `rows`, which would replace the first. */
const STRAY_ROWS = /,\s*"rows"\s*:\s*\[\s*\]\s*\}\s*$/;

export function readSheet(source: string): Sheet {
  const json = parse(source);
  const written = (STRAY_ROWS.test(source) && parse(source.replace(STRAY_ROWS, "}")).rows) || json.rows;
  const described = list(json.columns, 1, MAX_COLUMNS).map(object);
  const records = list(written, 0, Math.floor(MAX_CELLS / described.length)).map(object);

  const keys = described.map(({ key }) => text(key));
  if (keys.includes("")) throw new TypeError("a column has no key");
  const values = records.map((record) => keys.map((key) => (Object.hasOwn(record, key) ? record[key] : null)));
  const columns = described.map(({ label, type }, index) => ({
    label: text(label) || keys[index],
    type: TYPES.find((known) => known === type) ?? inferType(values.map((row) => row[index])),
  }));
  const rows = values.map((row) => row.map((value, index) => readCell(value, columns[index])));
  return { title: text(json.title), columns, rows };
}

export function isNumeric({ type }: Column): boolean {
  return type === "number" || type === "currency" || type === "percent";
}

/** Keeps a long integer, such as an order id, as written: a double would round it. */
function parse(source: string): Record<string, unknown> {
  const exact = (_key: string, value: unknown, context?: { source?: string }) =>
    typeof value === "number" && /^-?\d{16,}$/.test(context?.source ?? "") ? context?.source : value;
  return object(JSON.parse(source, /\d{16}/.test(source) ? exact : undefined));
}

function inferType(values: unknown[]): Column["type"] {
  const present = values.filter((value) => value != null && value !== "");
  const isNumber = (value: unknown) => String(asNumber(value)) === text(value);
  return present.length > 0 && present.every(isNumber) ? "number" : "text";
}

function readCell(value: unknown, column: Column): Cell {
  if (typeof value === "number" || typeof value === "boolean") return value;
  const written = text(value);
  if (column.type === "boolean" && /^(true|false)$/i.test(written)) return /^t/i.test(written);
  return isNumeric(column) && !/^-?\d{16,}$/.test(written) ? (asNumber(written) ?? written) : written;
}

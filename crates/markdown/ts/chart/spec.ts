import { asNumber, list, object, text } from "../json.ts";

const TYPES = ["bar", "line", "pie", "doughnut", "radar"] as const;
const MAX_SERIES = 50;
const MAX_POINTS = 5_000;

/** All that a block can say. Nothing else in its JSON reaches the chart library. */
export interface Spec {
  type: (typeof TYPES)[number];
  title: string;
  labels: string[];
  series: Series[];
}

export interface Series {
  label: string;
  /** One for each label; `null` is a gap. */
  values: (number | null)[];
  fills: string[];
  strokes: string[];
}

export function readSpec(source: string): Spec {
  const json = object(JSON.parse(source));
  const type = TYPES.find((known) => known === json.type);
  if (!type) throw new TypeError("unknown chart type");
  const series = list(json.datasets, 1, MAX_SERIES).map(readSeries);
  const named = list(json.labels, 1, MAX_POINTS);
  // A value without a label is still shown.
  const length = Math.max(named.length, ...series.map(({ values }) => values.length));
  if (length * series.length > MAX_POINTS) throw new RangeError("too many points");
  const labels = Array.from({ length }, (_, index) => text(named[index] ?? index + 1));
  for (const one of series) one.values = labels.map((_, index) => one.values[index] ?? null);
  return { type, title: text(json.title), labels, series };
}

function readSeries(value: unknown): Series {
  const json = object(value);
  return {
    label: text(json.label),
    values: list(json.data, 1, MAX_POINTS).map(readValue),
    fills: [json.backgroundColor ?? []].flat().map(text),
    strokes: [json.borderColor ?? []].flat().map(text),
  };
}

function readValue(value: unknown): number | null {
  const number = value === null ? null : asNumber(value);
  if (number === undefined) throw new TypeError("expected a number");
  return number;
}

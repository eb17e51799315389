import type { ChartConfiguration, ChartDataset } from "chart.js";
import { type Colours, translucent } from "./colours.ts";
import type { Series, Spec } from "./spec.ts";

/** Above this many points, markers would hide the line. */
const MAX_MARKED_POINTS = 40;

export function configuration(spec: Spec, colours: Colours): ChartConfiguration {
  const round = isRound(spec);
  return {
    type: spec.type,
    data: {
      labels: spec.labels,
      datasets: spec.series.map((series, index) => dataset(spec, series, index, colours)),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: document.documentElement.lang || undefined,
      interaction: round ? {} : { mode: "index", intersect: false },
      scales: scales(spec, colours),
      plugins: {
        legend: {
          display: round || spec.series.some(({ label }) => label !== ""),
          position: "bottom",
          labels: { color: colours.text, boxWidth: 10, boxHeight: 10 },
        },
      },
    },
  };
}

function isRound({ type }: Spec): boolean {
  return type === "pie" || type === "doughnut";
}

function dataset(spec: Spec, series: Series, index: number, colours: Colours): ChartDataset {
  const { label, values: data, fills, strokes } = series;
  if (isRound(spec)) {
    // Slices are told apart by colour alone, so too short a list is not repeated.
    const backgroundColor = data.map((_, at) => colours.usable(fills[at]) ?? colours.series(at));
    return { label, data, backgroundColor, borderColor: colours.surface, borderWidth: 2 };
  }
  if (spec.type === "bar") {
    const fill = (at: number) => colours.usable(fills[at % fills.length]) ?? colours.series(index);
    const stroke = (at: number) => colours.usable(strokes[at % strokes.length]) ?? fill(at);
    const backgroundColor = data.map((_, at) => fill(at));
    const borderColor = data.map((_, at) => stroke(at));
    return { label, data, backgroundColor, borderColor, borderWidth: 1, borderRadius: 3 };
  }
  const line = colours.usable(strokes[0]) ?? colours.usable(fills[0]) ?? colours.series(index);
  return {
    label,
    data,
    borderColor: line,
    borderWidth: 2,
    // An opaque area would hide the series under it.
    backgroundColor: spec.type === "radar" ? translucent(colours.usable(fills[0]) ?? line) : line,
    pointBackgroundColor: line,
    pointRadius: data.length > MAX_MARKED_POINTS ? 0 : 2.5,
  };
}

function scales(spec: Spec, { text, grid, surface }: Colours) {
  if (isRound(spec)) return {};
  const lines = { color: grid };
  if (spec.type === "radar") {
    const ticks = { color: text, backdropColor: surface, maxTicksLimit: 5 };
    return { r: { beginAtZero: true, grid: lines, angleLines: lines, pointLabels: { color: text }, ticks } };
  }
  return {
    x: { grid: { display: false }, border: lines, ticks: { color: text, sampleSize: 50 } },
    y: { grid: lines, border: { display: false }, ticks: { color: text, maxTicksLimit: 7 } },
  };
}

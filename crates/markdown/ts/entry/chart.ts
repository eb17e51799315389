import {
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  DoughnutController,
  Filler,
  Legend,
  LineController,
  LineElement,
  LinearScale,
  PieController,
  PointElement,
  RadarController,
  RadialLinearScale,
  Tooltip,
} from "chart.js";
import { onThemeChange, readColours } from "../chart/colours.ts";
import { configuration } from "../chart/configuration.ts";
import { type Spec, readSpec } from "../chart/spec.ts";
import { element, scrollingTable } from "../element.ts";
import { nearlyVisible, ownTask } from "../pacing.ts";
import type { Request } from "../request.ts";

Chart.register(BarController, DoughnutController, LineController, PieController, RadarController);
Chart.register(ArcElement, BarElement, LineElement, PointElement);
Chart.register(CategoryScale, LinearScale, RadialLinearScale, Filler, Legend, Tooltip);
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.font.size = 11;

export async function render(request: Request<"chart" | "showData">): Promise<void> {
  const { target, source, words, signal } = request;
  await ownTask(signal);
  const spec = readSpec(source);
  const name = spec.title ? `${words.chart}: ${spec.title}` : words.chart;
  const canvas = element("canvas", { role: "img", "aria-label": name });
  const data = element("details", {}, element("summary", {}, words.showData));
  data.addEventListener("toggle", () => data.append(dataTable(spec, name)), { once: true });

  if (spec.title) target.append(element("div", { class: "md-title" }, spec.title));
  target.append(element("div", { class: "md-canvas" }, canvas), data);
  draw(spec, target, canvas, signal).catch(() => {
    // The numbers are still worth having.
    if (!signal.aborted) data.open = true;
  });
}

async function draw(spec: Spec, card: HTMLElement, canvas: HTMLCanvasElement, signal: AbortSignal) {
  await nearlyVisible(card, signal);
  await ownTask(signal);
  const make = () => new Chart(canvas, configuration(spec, readColours(card)));
  let chart = make();
  onThemeChange(() => {
    chart.destroy();
    chart = make();
  }, signal);
  signal.addEventListener("abort", () => chart.destroy());
}

/** The same numbers for a screen reader, and for anyone who wants them exactly. */
function dataTable({ labels, series }: Spec, name: string): HTMLElement {
  const right = { class: "md-right" };
  const header = series.map(({ label }, index) => element("th", right, label || `${index + 1}`));
  const rows = labels.map((label, index) => {
    const cells = series.map(({ values }) => element("td", right, `${values[index] ?? ""}`));
    return element("tr", {}, element("th", { scope: "row" }, label), ...cells);
  });
  return scrollingTable(name, [element("td"), ...header], element("tbody", {}, ...rows));
}

import { element } from "../element.ts";

const PALETTE_SIZE = 8;
/** Below this contrast with the card, a block's own colour gives way to the palette. */
const MIN_CONTRAST = 1.25;

/** The present theme's colours, in a form that a canvas takes. */
export interface Colours {
  text: string;
  grid: string;
  surface: string;
  series(index: number): string;
  /** `written` if it is a plain colour that can be seen in this theme. */
  usable(written: string | undefined): string | undefined;
}

export function readColours(card: HTMLElement): Colours {
  // The tokens are `light-dark()` pairs, which only a computed style resolves.
  const probe = card.appendChild(element("span", { hidden: "" }));
  const token = (name: string) => {
    probe.style.color = `var(${name})`;
    return getComputedStyle(probe).color;
  };
  const palette = Array.from({ length: PALETTE_SIZE }, (_, index) => token(`--series-${index + 1}`));
  const [text, grid, surface] = ["--text-muted", "--border", "--surface-raised"].map(token);
  probe.remove();

  const background = luminance(channels(surface));
  const usable = (written: string | undefined) => {
    const colour = channels(written ?? "");
    if (colour.length === 0 || colour[3] < 0.1) return undefined;
    const [darker, lighter] = [luminance(colour), background].sort((a, b) => a - b);
    return (lighter + 0.05) / (darker + 0.05) < MIN_CONTRAST ? undefined : `rgba(${colour.join(", ")})`;
  };
  return { text, grid, surface, series: (index) => palette[index % PALETTE_SIZE], usable };
}

export function translucent(colour: string): string {
  return `rgba(${channels(colour).slice(0, 3).join(", ")}, 0.2)`;
}

const parser = new OffscreenCanvas(1, 1).getContext("2d");

/** Red, green, blue and alpha; empty for anything but an sRGB colour. */
function channels(colour: string): number[] {
  if (!parser) return [];
  // A canvas ignores a style that is not a colour, and reads one back as `#rrggbb` or `rgba()`.
  parser.fillStyle = "oklab(0 0 0)";
  parser.fillStyle = colour;
  const read = String(parser.fillStyle);
  if (read.startsWith("#")) return [...[1, 3, 5].map((at) => parseInt(read.slice(at, at + 2), 16)), 1];
  return read.startsWith("rgba(") ? read.slice(5, -1).split(",").map(Number) : [];
}

function luminance([red, green, blue]: number[]): number {
  const linear = (channel: number) => (channel / 255) ** 2.2;
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

/** Calls `changed` whenever the theme may have changed, until `signal` aborts. */
export function onThemeChange(changed: () => void, signal: AbortSignal): void {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changed, { signal });
  const observer = new MutationObserver(changed);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  signal.addEventListener("abort", () => observer.disconnect());
}

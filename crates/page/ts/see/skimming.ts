// Large pages are mostly rows. Once a scan has more than one result can show, it passes over
// those that are out of view, and they are scanned only if a cursor gets that far.
import { lineage } from "../tree.ts";
import type { Placement } from "./placement.ts";

/** More controls than fit in one result, unless their names are tiny. */
const ENOUGH = 400;
/** Rows are taken to stay below the view, but every so often one is measured, in case of columns. */
const MEASURE_EVERY = 16;
const NATIVE = "a[href],button,input:not([type=hidden]),select,textarea,summary";
const FLOATING = "dialog[open],[role$=dialog],:popover-open,[style*=fixed]";

export class Skimming {
  /** How many rows were passed over, and roughly how many controls are in those above the view. */
  readonly skipped = { below: 0, above: 0 };
  private controlsAbove = 0;
  private readonly found = { view: 0, below: 0, above: 0 };
  /** What may be in view although the row around it is not. */
  private readonly pinned = new Set([...document.querySelectorAll(FLOATING)].flatMap((it) => [...lineage(it)]));

  count(placement: Placement): void {
    this.found[placement]++;
  }

  /** `rows` is kept by the caller for one parent: for each kind of child, how many were below. */
  skips(child: Element, rows: Map<string, number>): boolean {
    if (!this.hasEnough()) return false;
    const kind = `${child.localName} ${child.getAttribute("class")}`;
    const run = rows.get(kind);
    if (this.pinned.has(child) || !child.nextElementSibling) return false;
    const side = run && run % MEASURE_EVERY ? "below" : sideOf(child);
    rows.set(kind, side === "below" ? (run ?? 0) + 1 : 0);
    if (run === undefined || !side || this.found[side] < ENOUGH) return false;
    this.skipped[side]++;
    if (side === "above") this.controlsAbove += child.querySelectorAll(NATIVE).length + Number(child.matches(NATIVE));
    return true;
  }

  hasEnough(): boolean {
    return this.found.below >= ENOUGH || this.found.above >= ENOUGH;
  }

  /** About how many controls were passed over below and above, or nothing if no row was. */
  estimate(): [below: number, above: number] | undefined {
    if (!this.skipped.below && !this.skipped.above) return;
    const unseen = document.querySelectorAll(NATIVE).length - this.found.view - this.found.below - this.found.above;
    return [this.skipped.below && Math.max(unseen - this.controlsAbove, 1), this.controlsAbove];
  }
}

function sideOf(element: Element): "below" | "above" | undefined {
  const { top, bottom, height } = element.getBoundingClientRect();
  if (height) return top >= innerHeight ? "below" : bottom <= 0 ? "above" : undefined;
}

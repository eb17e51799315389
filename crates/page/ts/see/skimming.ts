// Large pages are mostly rows. Once a scan has more than one result can show, it passes over
// those that are out of view, and they are scanned only if a cursor gets that far.
import { lineage } from "../tree.ts";
import type { Placement } from "./placement.ts";

/** `LISTING_BYTES` in the `actions` crate. Lines are counted a little short, so this overfills it. */
const ENOUGH_BYTES = 7_800;
/** What a line takes apart from its name and address. */
const LINE_BYTES = 18;
/** Rows are taken to stay below the view, but every so often one is measured, in case of columns. */
const MEASURE_EVERY = 16;
/** A few like elements are more often the holders of floating widgets than the rows of a list. */
const NOT_YET_ROWS = 3;
const NATIVE = "a[href],button,input:not([type=hidden]),select,textarea,summary";
const FLOATING = "dialog[open],[role$=dialog],[popover]:popover-open,[style*=fixed]";

/** The children of one kind that one parent has had so far. */
export interface Series {
  seen: number;
  /** How many in a row were below the view. */
  below: number;
  /** How many controls the last one to be counted had. */
  controls?: number;
}

export class Skimming {
  /** Roughly how many controls are in the rows that were passed over, once any has been. */
  private readonly skipped: { below?: number; above?: number } = {};
  /** About how much of an outline has been found. */
  private readonly bytes = { view: 0, below: 0, above: 0 };
  private last: Placement = "view";
  /** What may be in view although the row around it is not. */
  private pinned?: Set<Element>;

  /** Counts the line of a control or a heading. */
  count(element: Element, placement: Placement): void {
    this.last = placement;
    if (this.isFull(placement)) return;
    const name = element.getAttribute("aria-label") ?? (element.firstElementChild ? "" : (element.textContent ?? "").trim());
    const path = element.getAttribute("href")?.replace(/^\w+:\/\/[^/]*/, "") ?? "";
    this.bytes[placement] += LINE_BYTES + Math.min(name.length + path.length, 100);
  }

  /** Whether the last control that was found is in view, or none has been. */
  isInView(): boolean {
    return this.last === "view";
  }

  hasEnough(): boolean {
    return this.isFull("below") || this.isFull("above");
  }

  private isFull(side: Placement): boolean {
    return side !== "view" && this.bytes.view + this.bytes[side] >= ENOUGH_BYTES;
  }

  /** `runs` is kept by the caller for one parent. */
  skips(child: Element, runs: Map<string, Series>): boolean {
    this.pinned ??= new Set([...document.querySelectorAll(FLOATING)].flatMap((it) => [...lineage(it)]));
    if ((this.pinned.size && this.pinned.has(child)) || !child.nextElementSibling) return false;
    const kind = `${child.localName} ${child.getAttribute("class")}`;
    const run = runs.get(kind) ?? { seen: 0, below: 0 };
    if (run.seen++ < NOT_YET_ROWS) {
      runs.set(kind, run);
      return false;
    }
    const isMeasured = run.below % MEASURE_EVERY === 0;
    const side = isMeasured ? sideOf(child) : "below";
    run.below = side === "below" ? run.below + 1 : 0;
    if (!side || !this.isFull(side)) return false;
    if (isMeasured || run.controls === undefined) run.controls = child.querySelectorAll(NATIVE).length + Number(child.matches(NATIVE));
    this.skipped[side] = (this.skipped[side] ?? 0) + run.controls;
    return true;
  }

  /** Notes a control that was found past a gap, and is left to come with the rest. */
  defers(placement: Placement): boolean {
    if (placement !== "below" || this.skipped.below === undefined) return false;
    this.skipped.below++;
    return true;
  }

  /** About how many controls were passed over below and above, or nothing if no row was. */
  estimate(): [below: number, above: number] | undefined {
    const { below, above } = this.skipped;
    if (below !== undefined || above !== undefined) return [below === undefined ? 0 : Math.max(below, 1), above ?? 0];
  }
}

function sideOf(element: Element): "below" | "above" | undefined {
  const { top, bottom, height } = element.getBoundingClientRect();
  if (height) return top >= innerHeight ? "below" : bottom <= 0 ? "above" : undefined;
}

// Large pages are mostly rows. Once a scan has more than one result can show, it passes over
// those that are out of view, and they are scanned only if a cursor gets that far.
import { parentOf, tidy } from "../tree.ts";
import { CELLS, isItem } from "./item.ts";
import type { Placement } from "./placement.ts";
import { PlainText } from "./plain-text.ts";

/** `LISTING_BYTES` in the `actions` crate. Lines are counted a little short, so this overfills it. */
const ENOUGH_BYTES = 7_800;
/** What a line takes apart from its name and address. */
const LINE_BYTES = 18;
const ROW_BYTES = 8;
const MAX_ROW_CONTROLS = 8;
const ROW_TEXT = ":is(td,p,div,span):not([role],[class*=sr-only],[class*=hidden])";
/** Rows are taken to stay below the view, but every so often one is measured. */
const MEASURE_EVERY = 256;
/** A row is above the view if the one this much further on is. */
const LOOK_AHEAD = 32;
/** A few like elements are more often the holders of floating widgets than the rows of a list. */
const NOT_YET_ROWS = 3;
/** In nested sections each level has its few, so no more than this many elements are visited for their sake. */
const SPARE_VISITS = 200;
const NATIVE = "a[href],button,input:not([type=hidden]),select,textarea,summary";
const FLOATING = "dialog[open],[role$=dialog],[popover]:popover-open,[style*=fixed]";

type Side = "below" | "above";

/** The children of one kind that one parent has had so far. */
export interface Series {
  tag: string;
  classes: string | null;
  seen: number;
  /** Where the next few are taken to be, and how many. */
  side?: Side;
  unmeasured: number;
  /** How many controls the last one to be counted had. */
  controls?: number;
}

/** What is kept for one parent. */
export class Siblings {
  private readonly kinds = new Map<string, Series>();
  private last?: Series;
  private hasColumns?: boolean;

  constructor(readonly parent: Element) {}

  seriesOf(child: Element): Series {
    const [tag, classes] = [child.localName, child.getAttribute("class")];
    if (this.last?.tag === tag && this.last.classes === classes) return this.last;
    // A row's classes may hold its number, as in `post post-12`.
    const kind = `${tag} ${classes?.replace(/\d+/g, "")}`;
    if (!this.kinds.has(kind)) this.kinds.set(kind, { tag, classes, seen: 0, unmeasured: 0 });
    return (this.last = this.kinds.get(kind)!);
  }

  measure(child: Element, series: Series): void {
    series.side = sideOf(child);
    series.unmeasured = 0;
    if (!series.side || series.seen <= NOT_YET_ROWS) return;
    if ((this.hasColumns ??= flowsInColumns(this.parent))) return;
    series.unmeasured = series.side === "below" ? Math.min(series.seen, MEASURE_EVERY) : alikeAbove(child);
  }
}

export class Skimming {
  /** Roughly how many controls are in the rows that were passed over, once any has been. */
  private readonly skipped: { below?: number; above?: number } = {};
  /** About how much of an outline has been found. */
  private readonly bytes = { view: 0, below: 0, above: 0 };
  private last: Placement = "view";
  /** What may be in view although the row around it is not. */
  private pinned?: Set<Element>;
  private lastRow?: Element;
  private spare = SPARE_VISITS;
  readonly text = new PlainText();

  noteVisit(element: Element): void {
    this.text.noteVisit(element);
    if (this.isFull(this.last)) this.spare--;
  }

  /** Counts the line of a control or a heading. */
  count(element: Element, placement: Placement): void {
    this.last = placement;
    if (this.isFull(placement)) return;
    const name = element.getAttribute("aria-label") ?? (element.firstElementChild ? "" : (element.textContent ?? "").trim());
    const path = element.getAttribute("href")?.replace(/^\w+:\/\/[^/]*/, "") ?? "";
    this.bytes[placement] += LINE_BYTES + Math.min(name.length + path.length, 100);
  }

  /** Counts the line of text that the controls of a row stand under, given an element just after its visit. */
  countRow(row: Element, controls: number): void {
    if (controls < 2 || controls > MAX_ROW_CONTROLS || this.isFull(this.last) || (this.lastRow && row.contains(this.lastRow)) || !isItem(row)) return;
    this.lastRow = row;
    let length = 0;
    for (let cell = row.firstElementChild; cell; cell = cell.nextElementSibling) {
      // Text that might be hidden or a control's own is left out, since too few lines would cost a scan of the whole page.
      const isSure = cell.matches(ROW_TEXT) && !cell.querySelector(":not(b,i,em,strong)") && cell.checkVisibility({ visibilityProperty: true, opacityProperty: true });
      if (isSure) length += tidy(cell.textContent).length + CELLS.length;
    }
    if (length) this.bytes[this.last] += ROW_BYTES + Math.min(length, 150);
  }

  /** Whether the last control that was found is in view, or none has been, early in the page. */
  isInView(): boolean {
    return this.last === "view" && !this.text.isLong;
  }

  maySkip(): boolean {
    return this.text.isLong || this.isFull("below") || this.isFull("above");
  }

  private isFull(side: Placement): boolean {
    return side !== "view" && this.bytes.view + this.bytes[side] >= ENOUGH_BYTES;
  }

  /** Whether a child is passed over, and as what. */
  skips(child: Element, isLast: boolean, siblings: Siblings): "row" | "text" | undefined {
    this.pinned ??= holdersOfFloating();
    if (isLast || (this.pinned.size && this.pinned.has(child))) return;
    const series = siblings.seriesOf(child);
    if (series.seen++ < NOT_YET_ROWS && this.spare > (siblings.parent === document.body ? -SPARE_VISITS : 0)) return;
    const isMeasured = series.unmeasured-- <= 0;
    if (isMeasured) siblings.measure(child, series);
    const { side } = series;
    if (!side) return;
    if (!this.isFull(side)) return this.text.isAllOf(child) ? "text" : undefined;
    if (series.controls === undefined || isMeasured) series.controls = child.querySelectorAll(NATIVE).length + Number(child.matches(NATIVE));
    this.skipped[side] = (this.skipped[side] ?? 0) + series.controls;
    return "row";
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

function holdersOfFloating(): Set<Element> {
  const all = new Set<Element>();
  for (const found of document.querySelectorAll(FLOATING)) for (let at: Element | null = found; at && !all.has(at); at = parentOf(at)) all.add(at);
  return all;
}

function flowsInColumns(parent: Element): boolean {
  const { columnCount, columnWidth, flexFlow, gridAutoFlow } = getComputedStyle(parent);
  return columnCount !== "auto" || columnWidth !== "auto" || /reverse|column wrap/.test(flexFlow) || gridAutoFlow.startsWith("column");
}

/** How many of the rows that follow are above the view too, or none if that is not all of the next few. */
function alikeAbove(row: Element): number {
  let [ahead, alike]: [Element | null, number] = [row, 0];
  for (let left = LOOK_AHEAD; ahead && left--; ) {
    ahead = ahead.nextElementSibling;
    if (ahead?.localName === row.localName && ahead.getAttribute("class") === row.getAttribute("class")) alike++;
  }
  return ahead && sideOf(ahead) === "above" ? alike : 0;
}

function sideOf(element: Element): Side | undefined {
  const { top, bottom, height } = element.getBoundingClientRect();
  if (height) return top >= innerHeight ? "below" : bottom <= 0 ? "above" : undefined;
}

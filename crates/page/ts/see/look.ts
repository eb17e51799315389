// Chooses the lines of a flow that fit in one result, and keeps the other controls for a cursor.
import type { Scan as KeptScan } from "../protocol.ts";
import { contains } from "../tree.ts";
import { flowOf } from "./flow.ts";
import { type Line, identityIn } from "./lines.ts";
import { type Item, keepItems } from "./listing.ts";
import { stageOf } from "./modal.ts";
import { follow } from "./registry.ts";
import { type Control, scan } from "./scan.ts";
import { reportedValue } from "./value.ts";

/** A line, and whether the lines before it leave it in need of its row and heading. */
export interface Shown {
  line: Line;
  needsContext?: boolean;
  /** It is kept before any line that is not. */
  isUrgent?: boolean;
}

/** How many links of a page's furniture come before its content. */
const FURNITURE_LINKS = 12;
/** What is kept from a long text for the controls after it. */
const [RESERVE, RESERVE_EACH] = [800, 60];

const encoder = new TextEncoder();

export function look(bytes: number): KeptScan {
  const found = scan("skim");
  follow(found.controls);
  const { modal, controls, isInFront } = stageOf(found);
  const { lines, isPartial } = flowOf({ controls }, modal ? [modal] : []);
  const visible = lines.filter((line) => line.control || isInFront(line.element));
  const inModal = new Set(visible.filter((line) => modal && contains(modal, line.element)));
  const ordered = [...inModal, ...visible.filter((line) => !inModal.has(line))];
  const placed = new Set(lines.map((line) => line.control));
  const kept = fit(ordered.map((line) => ({ line, isUrgent: inModal.has(line) })), controls.filter((it) => !placed.has(it)), bytes);
  const behind = found.controls.length - controls.length;
  return { ...kept, unread: kept.unread || (isPartial && !behind), behind, unscanned: behind ? undefined : found.unscanned };
}

/** Keeps as many lines as fit, in their order, and after them the controls that did not, and `others`. */
export function fit(all: Shown[], others: Control[], bytes: number, focused?: Element): KeptScan {
  let links = 0;
  const rankOf = ({ line, isUrgent }: Shown) => {
    if (isUrgent || (line.isNotice && line.placement === "view" && !line.isFurniture)) return 0;
    if (line.placement === "above") return 4;
    const isMinor = line.isFurniture && (line.placement === "below" || !line.control || (line.element.localName === "a" && ++links > FURNITURE_LINKS));
    return isMinor ? 3 : line.placement === "view" ? 1 : 2;
  };
  const ranked = all.map((shown) => ({ shown, rank: rankOf(shown) })).sort((a, b) => a.rank - b.rank).map(({ shown }) => shown);
  let count = fitting(ranked, bytes);
  if (count < ranked.length) {
    const controls = ranked.slice(count).filter(({ line }) => line.control).length;
    count = fitting(ranked, bytes - Math.min(RESERVE, RESERVE_EACH * controls));
    // A row is not parted from its controls.
    while (count > 1 && ranked[count].line.row && ranked[count].line.row === ranked[count - 1].line.row) count--;
  }
  const chosen = new Set(ranked.slice(0, count));
  const left = ranked.slice(count).map(({ line }) => line);
  const rest = [...left.flatMap(({ control }) => control ?? []), ...others];
  const [below, above] = [rest.filter((it) => it.placement !== "above"), rest.filter((it) => it.placement === "above")];
  const items = all.filter((it) => chosen.has(it)).map(itemOf);
  return { ...keepItems([items, below.map((control) => ({ control })), above.map((control) => ({ control }))], focused), unread: left.some((line) => !line.control) };
}

function itemOf({ line: { control, role, text, isUnderRow }, needsContext }: Shown): Item {
  return control ? { control, isAmongText: !needsContext, isUnderRow } : { role: role!, text: text!, isUnderRow };
}

/** How many of the lines fit, by a little over what Rust will write for each. The first always does. */
function fitting(lines: Shown[], bytes: number): number {
  for (const [at, { line, needsContext }] of lines.entries()) {
    const { role, name } = identityIn(line);
    const extra = line.control ? 16 + reportedValue(line.element, 200).length + (name ? 0 : 24) + (line.element.localName === "select" ? 90 : 0) : 7;
    bytes -= role.length + encoder.encode(JSON.stringify(name)).length + extra + (needsContext ? 30 : 0);
    if (bytes < 0) return Math.max(at, 1);
  }
  return lines.length;
}

// Orders a scan for the outline, and keeps it so that a cursor can go on where it left off.
import { fail } from "../fault.ts";
import { isFrame } from "../frames.ts";
import type { Entry, Scan as KeptScan } from "../protocol.ts";
import { contains, tidy } from "../tree.ts";
import { describe, describeAsFormerly, remember } from "./entry.ts";
import { readingRowsOnce } from "./item.ts";
import { isInPopup, stageOf } from "./modal.ts";
import { search } from "./query.ts";
import { follow } from "./registry.ts";
import { nearbyText } from "./row.ts";
import { type Control, scan } from "./scan.ts";

/** A control or a line of text. A control among the page's text needs no row or heading of its own. */
export type Item = { control: Control; isAmongText?: boolean; isUnderRow?: boolean } | { control?: undefined; role: string; text: string; isUnderRow?: boolean };

/** A native list this short has its options spelt out among the page's text. */
const [MAX_OPTIONS, MAX_OPTIONS_TEXT] = [12, 160];
const MAX_KEPT = 16;
/** More than fit in any outline that the model is shown, and few enough to describe promptly. */
const BATCH = 400;

/** A few entries too many cost less than the further call that a batch a little short would need. */
const SLACK_BYTES = 300;

const kept = new Map<number, { items: Item[]; focused?: Element }>();
let scans = 0;

export function list(query: string | null): KeptScan {
  const found = scan(query === null ? "skim" : "thorough");
  follow(found.controls);
  const { modal, controls, isBlocked, isInFront } = stageOf(found);
  if (query !== null) {
    const matches = readingRowsOnce(() => search(found, query));
    const reachable = matches.filter(({ element }) => isInFront(element));
    return { ...keep(reachable, modal), behind: matches.length - reachable.length };
  }
  if (isBlocked) return { ...keep(controls, modal), behind: found.controls.length - controls.length };
  if (!found.unscanned?.[0]) return { ...keep(controls, modal), unscanned: found.unscanned };
  // What is above comes last, after the rows below that have yet to be scanned.
  const onward = controls.filter((it) => it.placement !== "above");
  const [below, above] = found.unscanned;
  return { ...keep(onward, modal), unscanned: [below, above + controls.length - onward.length] };
}

/** What a skimming scan passed over. */
export function listRest(number: number): KeptScan {
  const listed = new Set((kept.get(number) ?? fail({ kind: "listing_expired" })).items.map((it) => it.control?.element));
  const { controls } = scan("thorough");
  follow(controls);
  return keep(controls.filter((it) => !listed.has(it.element)));
}

function keep(controls: Control[], modal?: Element): KeptScan {
  const parts: Record<"front" | Control["placement"], Control[]> = { front: [], view: [], below: [], above: [] };
  const inModal = (control: Control) => (control.placement === "view" && isInPopup(control.element)) || contains(modal!, control.element);
  for (const control of controls) parts[modal && inModal(control) ? "front" : control.placement].push(control);
  const inView = [...parts.front.filter((it) => it.placement === "view"), ...parts.front.filter((it) => it.placement !== "view"), ...parts.view];
  const items = (part: Control[]): Item[] => part.map((control) => ({ control }));
  return keepItems([items(inView), items(parts.below), items(parts.above)]);
}

/** `parts` are what comes first, what is below, and what is above. `focused` is marked as such when it is described. */
export function keepItems(parts: [Item[], Item[], Item[]], focused?: Element): KeptScan {
  kept.set(++scans, { items: parts.flat(), focused });
  kept.delete(scans - MAX_KEPT);
  return { scan: scans, counts: [parts[0].length, parts[1].length, parts[2].length] };
}

/** Entries from `from` on, until `to`, a frame, or about `bytes` of outline. One that is gone is null. */
export function describeRange(number: number, from: number, to: number, bytes: number, withFormer: boolean): (Entry | null)[] {
  const { items, focused } = kept.get(number) ?? fail({ kind: "listing_expired" });
  const batch = items.slice(from, Math.min(to, from + BATCH));
  const entries: (Entry | null)[] = [];
  const site = location.origin;
  bytes += SLACK_BYTES;
  readingRowsOnce(() => {
    for (const item of batch) {
      const entry = entryOf(item, number);
      if (entry && item.control && withFormer) entry.former = describeAsFormerly(item.control);
      if (focused && item.control?.element === focused) entry?.states.push("focused");
      entries.push(entry);
      bytes -= entry ? sizeOf(entry, entries.at(-2), site) : 0;
      if (bytes < 0 || (item.control && isFrame(item.control.element))) break;
    }
  });
  tellApart(entries, batch);
  if (withFormer) tellApartAsFormerly(entries, batch);
  return entries;
}

function entryOf(item: Item, scan: number): Entry | null {
  if (!item.control) return { id: scan, prose: true, role: item.role, name: item.text, in_row: item.isUnderRow, states: [], sections: [] };
  const { element } = item.control;
  remember(item.control);
  if (!element.isConnected) return null;
  const entry = describe(element);
  if (!item.isAmongText) return entry;
  // A link within the site is followed by its index, so its address is not worth the reading.
  const href = entry.name && entry.href?.startsWith(`${location.origin}/`) ? undefined : entry.href;
  const options = entry.secret ? undefined : shortOptions(element);
  const states = entry.states.filter((state) => !options || !state.startsWith("options="));
  return { ...entry, href, options, states, sections: [], row: undefined, in_row: item.isUnderRow, holder: undefined };
}

function shortOptions(element: Element): string[] | undefined {
  if (!(element instanceof HTMLSelectElement) || element.length > MAX_OPTIONS) return;
  const labels = [...element.options].filter((option) => !option.disabled && !option.hidden).map((option) => tidy(option.label, 120)).filter(Boolean);
  return labels.length && labels.join("").length <= MAX_OPTIONS_TEXT ? labels : undefined;
}

/** A little under what Rust will write for an entry, so that one batch fills a result. */
function sizeOf({ role, name, value = "", href = "", row, sections, prose }: Entry, previous: Entry | null | undefined, site: string): number {
  const section = sections.at(-1)?.name;
  const heading = section && section !== previous?.sections.at(-1)?.name ? section.length + 14 : 0;
  const context = row && row !== previous?.row && row !== previous?.name ? row.length + 10 - (section && row.startsWith(section) ? section.length + 3 : 0) : 0;
  const link = href.startsWith(site) ? href.length - site.length : href.length;
  return (prose ? 6 : 13) + role.length + name.length + Math.min(value.length, 200) + Math.min(link, 120) + heading + context;
}

/** The places of the entries, apart from links and frames, that share a key with another. */
function namesakes(entries: (Entry | null)[], keyOf: (entry: Entry) => unknown[]): number[] {
  const places = [...entries.keys()].filter((at) => entries[at] && !entries[at].prose && !entries[at].href && entries[at].frame === undefined);
  return [...Map.groupBy(places, (at) => JSON.stringify(keyOf(entries[at]!))).values()].filter((group) => group.length > 1).flat();
}

/** Gives context to controls that would otherwise read the same. */
function tellApart(entries: (Entry | null)[], items: Item[]): void {
  for (const at of namesakes(entries, ({ role, name, sections }) => [role, name, sections.at(-1)])) {
    const item = items[at];
    if (item.control && !item.isAmongText) entries[at]!.row ||= nearbyText(item.control.element);
  }
}

function tellApartAsFormerly(entries: (Entry | null)[], items: Item[]): void {
  for (const at of namesakes(entries, ({ role, former }) => [role, former?.name, former?.section])) {
    entries[at]!.former!.context ||= nearbyText(items[at].control!.element);
  }
  for (const entry of entries) if (entry?.former) entry.former.context ||= entry.former.section;
}

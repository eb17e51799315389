// What an action changed in a page's content. Elements that were only drawn anew are no change.
import { signatureOf } from "../see/entry.ts";
import { type Flow, flowOf } from "../see/flow.ts";
import { CELLS, kindOf } from "../see/item.ts";
import { type Line, identityIn } from "../see/lines.ts";
import type { Shown } from "../see/look.ts";
import { isKnown, knownNumber } from "../see/registry.ts";
import type { Scan } from "../see/scan.ts";

const MAX_COMPARED = 400;
const MAX_GONE = 3;
/** After more new lines of a list than this, a message would be overlooked. */
const LONG_RUN = 12;

/** A page at one moment. */
export class Snapshot implements Flow {
  readonly lines: Line[];
  readonly isPartial: boolean;
  /** What each line says. A control far from the view has none. */
  readonly content = new Map<Line, string>();
  readonly parents = new Map<Line, Element | null>();

  constructor(readonly scan: Scan, wanted: Element[] = []) {
    const flow = flowOf(scan, wanted);
    const placed = new Set(flow.lines.map((line) => line.control));
    const far = scan.controls.filter((it) => !placed.has(it)).map((control): Line => ({ element: control.element, control, placement: control.placement }));
    [this.lines, this.isPartial] = [[...flow.lines, ...far], flow.isPartial];
    const controls = this.lines.filter((line) => line.control);
    const compared = new Set([...controls.filter((it) => it.placement === "view"), ...controls.filter((it) => it.placement !== "view")].slice(0, MAX_COMPARED));
    const leads = new Map<Element | undefined, string>([[undefined, ""]]);
    for (const line of this.lines) {
      if (line.control && !compared.has(line)) continue;
      const { role, name } = identityIn(line);
      const lead = leads.get(line.row);
      if (lead === undefined) leads.set(line.row, line.control ? name : name.split(CELLS)[0]);
      this.content.set(line, `${lead ?? ""}\n${line.control ? signatureOf(line.control, { role, name }) : `${role} ${name}`}`);
      this.parents.set(line, line.element.parentElement);
    }
  }
}

/** What is known of an action beside the two snapshots. */
export interface Circumstances {
  /** Whether the action's time saw the line's elements added, rewritten or revealed. */
  isTouched(line: Line): boolean;
  /** Whether the line changes by itself, as a clock does. */
  isTicking(line: Line): boolean;
  /** Whether a line that is as it was must be shown all the same. */
  isWanted(line: Line, earlier: Line): boolean;
}

export interface Difference {
  /** New words first, with the controls among them, then the other controls that changed. */
  shown: Shown[];
  /** The texts that are new. */
  news: Line[];
  differs: boolean;
}

export function difference(before: Snapshot, now: Snapshot, circumstances: Circumstances): Difference {
  const earlier = pair(before, now);
  const isNew = (line: Line) => {
    if (earlier.has(line) || (circumstances.isTicking(line) && !circumstances.isTouched(line))) return false;
    // Two looks at a large page need not have passed over the same parts.
    const isSeenWhole = line.control ? !before.scan.unscanned : !before.isPartial;
    return line.placement === "view" || (now.content.has(line) && (isSeenWhole || circumstances.isTouched(line)));
  };
  const fresh = new Set([...now.lines.filter(isNew), ...reordered(before, now, earlier)]);
  const news = [...fresh].filter((line) => !line.control);
  const isAltered = (line: Line) => {
    const old = earlier.get(line);
    if (!old || !line.control || !before.content.has(old) || !now.content.has(line)) return false;
    const state = (snapshot: Snapshot, it: Line) => snapshot.content.get(it)!.split("\n")[1];
    return state(before, old) !== state(now, line) || (old.element === line.element && before.parents.get(old) !== now.parents.get(line));
  };
  const altered = new Set(now.lines.filter(isAltered));
  const differs = fresh.size + altered.size > 0;
  const removed = removedRows(before, now, earlier, fresh, new Set(now.lines.filter(circumstances.isTicking).map((line) => line.row)));
  for (const line of removed.survivors) fresh.add(line);
  for (const [line, old] of earlier) if (circumstances.isWanted(line, old)) (line.control ? altered : fresh).add(line);

  // New words in a row come with what the row is known by, and with the controls that need an index.
  for (const lines of Map.groupBy(now.lines.filter((line) => line.row), (line) => line.row).values()) {
    if (!lines.some((line) => !line.control && fresh.has(line))) continue;
    for (const line of lines) if (line === lines[0] || altered.has(line) || (line.control && !isKnown(line.element))) fresh.add(line);
  }
  return { shown: [...arranged(now.lines, fresh, altered), ...removed.gone.map((line) => ({ line }))], news, differs };
}

/** Each line that was there before, with the line that it was. */
function pair(before: Snapshot, now: Snapshot): Map<Line, Line> {
  const earlier = new Map<Line, Line>();
  const taken = new Set<Line>();
  const match = (keyOf: (line: Line, snapshot: Snapshot) => unknown, accepts: (old: Line, line: Line) => boolean) => {
    const waiting = Map.groupBy(before.lines.filter((line) => !taken.has(line)), (line) => keyOf(line, before));
    waiting.delete(undefined);
    for (const line of now.lines) {
      const olds = earlier.has(line) ? [] : (waiting.get(keyOf(line, now)) ?? []);
      const at = olds.findIndex((old) => accepts(old, line));
      if (at < 0) continue;
      earlier.set(line, olds[at]);
      taken.add(olds.splice(at, 1)[0]);
    }
  };
  match((line) => line.element, (old, line) => (line.control ? !!old.control : before.content.get(old) === now.content.get(line)));
  match((line) => line.control && knownNumber(line.element), () => true);
  // A control whose index went stale is shown again, since the model needs its new one.
  match((line, snapshot) => snapshot.content.get(line), (old) => !old.control || (!old.element.isConnected && knownNumber(old.element) === undefined));
  return earlier;
}

/** The lines of lists whose order has changed, from the first item that moved to the last. */
function reordered(before: Snapshot, now: Snapshot, earlier: Map<Line, Line>): Line[] {
  const places = new Map(before.lines.map((line, at) => [line, at]));
  const namesakes = Map.groupBy(before.content.values(), (content) => content);
  const isSure = (line: Line) => earlier.has(line) && namesakes.get(before.content.get(earlier.get(line)!)!)?.length === 1;
  const lists = Map.groupBy(now.lines.filter(isSure), (line) => (line.row ?? line.element.closest("li") ?? line.element).parentElement);
  return [...lists].flatMap(([list, lines]) => {
    const order = lines.map((line) => places.get(earlier.get(line)!)!);
    const sorted = order.toSorted((a, b) => a - b);
    const hasMoved = (place: number, at: number) => place !== sorted[at];
    return list === document.body ? [] : lines.slice(Math.max(order.findIndex(hasMoved), 0), order.findLastIndex(hasMoved) + 1);
  });
}

/** When a list has only lost rows: those that went, or those that are left if they are fewer. A clock's row only reads otherwise. */
function removedRows(before: Snapshot, now: Snapshot, earlier: Map<Line, Line>, fresh: Set<Line>, clocks: Set<Element | undefined>): { gone: Line[]; survivors: Line[] } {
  const none = { gone: [], survivors: [] };
  if (before.isPartial || [...fresh].some((line) => line.row && !line.control && !line.isNotice)) return none;
  const kept = new Set(earlier.values());
  const rowsOf = (lines: Line[]) => [...Map.groupBy(lines.filter((line) => line.row && !line.isNotice), (line) => line.row!)];
  // A row that is a control comes back as a new one when its name changes.
  const renewed = new Set([...fresh].filter((line) => line.element === line.row).map((line) => kindOf(line.element)));
  const lost = rowsOf(before.lines).filter(([row, lines]) => !clocks.has(row) && !renewed.has(kindOf(row)) && lines.every((line) => !kept.has(line) && (line.control || before.content.has(line))));
  const kinds = new Set(lost.map(([row]) => kindOf(row)));
  const left = rowsOf(now.lines).filter(([row]) => kinds.has(kindOf(row)));
  if (!lost.length || (!left.length && (lost.length > 1 || fresh.size > 1 || lost[0][1].every((line) => line.element === line.row)))) return none;
  if (lost.length > 1 && (left.length <= lost.length || lost.length > MAX_GONE)) return { gone: [], survivors: left.flatMap(([, lines]) => lines) };
  const gone = lost.map(([element, lines]): Line => {
    const said = lines.filter((line, at) => !line.control || !at).map((line) => line.identity?.name ?? "");
    return { element, role: "gone", text: said.join(CELLS), placement: "view" };
  });
  return { gone, survivors: [] };
}

function arranged(lines: Line[], fresh: Set<Line>, altered: Set<Line>): Shown[] {
  const runs: Line[][] = [];
  const isRunOn = (line: Line, at: number) => fresh.has(lines[at - 1]) || (!!line.row && runs.at(-1)?.at(-1)?.row === line.row);
  const followsList = (line: Line) => !line.row && !!runs.at(-1)!.at(-1)!.row && runs.at(-1)!.length > LONG_RUN;
  for (const [at, line] of lines.entries()) {
    if (!fresh.has(line)) continue;
    if (isRunOn(line, at) && !followsList(line) && !line.isNotice === !runs.at(-1)!.at(-1)!.isNotice) runs.at(-1)!.push(line);
    else runs.push([line]);
  }
  const worded = runs.filter((run) => run.some((line) => !line.control));
  const isNotice = (run: Line[]) => !!run[0].isNotice;
  // A message is more often a line on its own than one of a list's rows.
  const isMessage = (run: Line[]) => !isNotice(run) && run.length <= 2 && run.every((line) => !line.control && !line.row);
  const first = [...worded.filter(isNotice), ...worded.filter(isMessage), ...worded.filter((run) => !isNotice(run) && !isMessage(run))];
  const shown = first.flatMap((run) => {
    const words = run.findIndex((line) => !line.control);
    return run.map((line, at) => ({ line, isUrgent: isNotice(run) || isMessage(run), needsContext: at < words && (!line.row || line.row !== run[words].row) }));
  });
  const said = new Set(first.flat());
  const others = lines.filter((line) => !said.has(line) && (fresh.has(line) || altered.has(line)));
  return [...shown, ...others.map((line) => ({ line, needsContext: true }))];
}

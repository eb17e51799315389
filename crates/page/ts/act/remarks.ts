// What a document says around a workflow's step, and how each line of it looks. Rust judges it.
import type { Gesture, Remark, Remarks, Tone, Work } from "../protocol.ts";
import { identify } from "../see/entry.ts";
import { flowOf } from "../see/flow.ts";
import { ROWS, readingRowsOnce } from "../see/item.ts";
import { channels } from "../see/legibility.ts";
import type { Line } from "../see/lines.ts";
import { FIELDS, ariaRole, isDisabled, isTextField } from "../see/role.ts";
import { scan } from "../see/scan.ts";
import { secretOf } from "../see/secret.ts";
import { toggleState } from "../see/state.ts";
import { reportedValue } from "../see/value.ts";
import { closest, contains, focusedElement, referenced, textIn, tidy } from "../tree.ts";
import { errands } from "./errands.ts";
import { factsOf } from "./facts.ts";
import { acted, complaintOf, noteAppearances } from "./watch.ts";

const MAX_LINES = 600;
const MAX_FIELDS = 200;
/** What holds more text is a part of the page, whatever its class says. */
const MAX_MESSAGE = 400;
const ERROR_NAME = /(?:^|[\s_-])(?<!no[_-])(?:err|errors?|errorlist|errormessage|invalid|danger|fail|failed|failure|negative|critical)(?:$|[\s_-](?!boundary))/i;
const BUSY = "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value]),[class*=spinner i]";

/** The signs of work that were up before the step. */
let stale = new WeakSet<Element>();

export function remarks(): Remarks {
  const { subject, invalid } = acted();
  const rewritten = new Set(noteAppearances());
  const found = scan("skim");
  return readingRowsOnce(() => {
    const fields = found.controls.map((it) => it.element).filter((it) => FIELDS.has(ariaRole(it) ?? "") || isTextField(it)).slice(0, MAX_FIELDS);
    const flagged = fields.filter((it) => it.matches("[aria-invalid=true],.is-invalid"));
    const explanations = flagged.flatMap((it) => referenced(it, "aria-errormessage"));
    const texts = flowOf(found, [...rewritten].slice(0, 10)).lines.filter((line) => !line.control && line.text);
    const lines = texts.slice(0, MAX_LINES).map((line) => remarkOf(line, explanations, rewritten));
    const refused = invalid.find((it) => it.validationMessage && (it === focusedElement() || !it.checkVisibility()));
    const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    return {
      status: arrival?.responseStatus ?? 0,
      lines,
      fields: fields.map(nameOf),
      flagged: flagged.map(nameOf),
      values: fields.filter((it) => !secretOf(it)).map((it) => reportedValue(it, 300).trim()).filter(Boolean),
      invalid: refused ? [nameOf(refused), complaintOf(refused)] : null,
      gesture: subject ? gestureOn(subject) : "other",
      failed: [...(errands()?.failed.values() ?? [])][0] ?? null,
      work: workOf(subject),
    };
  });
}

const nameOf = (field: Element) => identify(field).name;

function remarkOf(line: Line, explanations: Element[], rewritten: Set<Element>): Remark {
  const holder = line.sources?.[0] ?? line.element;
  const row = closest(holder, ROWS);
  const form = closest(holder, "form,[role=form],fieldset");
  return {
    text: tidy(line.text, 300),
    tone: toneOf(line, holder, explanations),
    in_dialog: !!closest(holder, "dialog,[role$=dialog],[aria-modal=true]"),
    in_form: !!form || !!holder.parentElement?.querySelector(":scope > :is(input,select,textarea,label)"),
    // A list of errors is a message, and no list of records.
    in_row: !!row && !closest(row.parentElement, (it) => it.matches("[role=alert]") || isNamedError(it)),
    is_rewritten: !!closest(holder, (it) => rewritten.has(it)),
  };
}

function isNamedError(element: Element): boolean {
  const names = `${element.getAttribute("class") ?? ""} ${element.getAttribute("id") ?? ""}`.replace(/\S*:\S*/g, "").replace(/([a-z])([A-Z])/g, "$1-$2");
  return ERROR_NAME.test(names) && textIn(element).length <= MAX_MESSAGE;
}

function toneOf(line: Line, holder: Element, explanations: Element[]): Tone {
  if (explanations.some((it) => contains(it, holder)) || closest(holder, isNamedError)) return "error";
  const [red, green, blue] = channels(getComputedStyle(holder).color) ?? [0, 0, 0];
  if (red >= 130 && green < red * 0.5 && blue < red * 0.55) return "red";
  return line.isNotice ? "notice" : "plain";
}

function gestureOn(subject: Element): Gesture {
  const { link, submits, destination } = factsOf(subject);
  // Only Enter sends a field's form, and Rust knows whether that was pressed.
  if (submits || isTextField(subject)) return "submit";
  if (toggleState(subject) !== undefined || /^(tab|option|combobox|listbox|treeitem)$/.test(ariaRole(subject) ?? "")) return "other";
  return link && /^https?:[^#]*(#.+)?$/.test(destination ?? "") ? "link" : "button";
}

function workOf(subject: Element | undefined): Work {
  const signs = [...document.querySelectorAll(BUSY)].slice(0, 100).filter((it) => it.checkVisibility({ visibilityProperty: true, opacityProperty: true }));
  if (!subject) {
    stale = new WeakSet(signs);
    return "none";
  }
  const work = errands()?.work() ?? "none";
  if (work !== "sending" && signs.some((it) => !stale.has(it))) return "shown";
  return work === "none" && !errands()?.hasReply && subject.checkVisibility() && isDisabled(subject) ? "brief" : work;
}

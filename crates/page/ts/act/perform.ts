// Runs one step on one control, and reports what the control then shows.
import { FILE_PICKER, hear } from "../channel.ts";
import { fail } from "../fault.ts";
import { poll } from "../job.ts";
import type { Expected, Input, Key, Report, Step } from "../protocol.ts";
import { identify } from "../see/entry.ts";
import { isChoice, isDropdown } from "../see/nature.ts";
import { presentOf } from "../see/registry.ts";
import { ariaRole, checkedState, isReadOnly } from "../see/role.ts";
import { secretOf } from "../see/secret.ts";
import { isDrawnAsChosen, toggleState } from "../see/state.ts";
import { rawValue, reportedValue } from "../see/value.ts";
import { contains, focusedElement } from "../tree.ts";
import { requireFit, takesText, unpin, verify } from "./aim.ts";
import { clickOn } from "./clicking.ts";
import { leaveFor, restOn } from "./css-hover.ts";
import { awaitPromisedFile, listenForDownloads } from "./downloads.ts";
import { drag, lift, receive } from "./drag.ts";
import { factsOf } from "./facts.ts";
import { focus } from "./focus.ts";
import { clearHighlights } from "./highlight.ts";
import { pressKey } from "./key-defaults.ts";
import { ENTER, holdingModifiers } from "./keyboard.ts";
import { newTabOf, submitsToNewTab } from "./new-tabs.ts";
import { hover } from "./pointer.ts";
import { DrawnList, select } from "./select.ts";
import type { Point } from "./spots.ts";
import { takeHandover } from "./tabbing.ts";
import { type } from "./typing.ts";
import { upload } from "./upload.ts";
import { activity, beginInput, blockedPopup, dialogs, hasChanged, quiet, restartQuiet, watchForPopups } from "./watch.ts";

/** How long a page may wait for the typing or the pointer to rest before it shows something. */
const DEBOUNCE_MS = 700;

export async function perform({ element: expected, step, accepting }: Input): Promise<Report> {
  const element = verify(expected);
  if (step.kind === "drag") verify(step.to);
  unpin();
  const report: Report = {};
  const signal = beginInput(element);
  let submission: Event | undefined;
  if (step.kind !== "upload") hear(FILE_PICKER, () => (report.limit = "file_picker"), signal);
  hear("submit", (_, event) => submitsToNewTab(event as SubmitEvent) && (submission = event), signal);
  watchForPopups();
  listenForDownloads(element);
  dialogs()?.allow(accepting);

  const state = () => JSON.stringify([rawValue(presentOf(element)), toggleState(presentOf(element))]);
  const before = state();
  Object.assign(report, await act(element, expected.spot ?? undefined, step, () => void verify(expected, true)));
  if (step.kind === "click") await awaitPromisedFile(element, () => !!(report.opens ?? blockedPopup() ?? dialogs()?.raised.length) || activity().leaving);
  if (step.kind !== "press") leaveFor(presentOf(element));
  report.dialogs = dialogs()?.raised;
  report.changed ||= state() !== before;
  if (expected.spot && element.localName === "canvas") [report.changed, report.limit] = [true, report.limit ?? "drawing"];
  report.opens ??= blockedPopup() || undefined;
  if (blockedPopup() === "" || submission?.defaultPrevented === false) report.limit ??= "popup";
  const present = presentOf(element);
  const checked = present.isConnected ? toggleState(present) : checkedState(present);
  if (checked !== undefined) report.checked = checked === true;
  return report;
}

export async function hoverOver(expected: Expected): Promise<Report> {
  const element = verify(expected);
  unpin();
  beginInput(element);
  const [, hit] = await hover(element);
  restOn(hit);
  await poll(DEBOUNCE_MS, hasChanged);
  return {};
}

async function act(element: Element, spot: Point | undefined, step: Step, recheck: () => void): Promise<Report> {
  switch (step.kind) {
    case "click":
      return clickOn(element, recheck, step.how, spot);
    case "type":
      return typeIn(element, step.text, step.keys, step.enter, recheck);
    case "select":
      return choose(element, step.options, step.keys, recheck);
    case "fill":
      return fill(element, step.text, step.keys, recheck);
    case "press":
      return pressOn(element, step.key, recheck);
    case "drag":
      clearHighlights();
      await drag({ element, spot }, { element: verify(step.to), spot: step.to.spot ?? undefined }, recheck);
      restartQuiet();
      return {};
    case "lift":
      clearHighlights();
      return lift({ element, spot }, step.by, recheck);
    case "receive":
      clearHighlights();
      return receive({ element, spot }, step.dragged).finally(restartQuiet);
    case "upload":
      return upload(element, step.files, recheck);
  }
}

async function typeIn(element: Element, text: string, keys: Key[], enter: boolean, recheck: () => void): Promise<Report> {
  requireFit(element, "type");
  const { destination, page } = factsOf(element);
  const typed = await type(element, text, keys, recheck);
  const [field, value] = [typed.field.isConnected ? typed.field : presentOf(element), typed.value];
  if (enter) {
    const now = factsOf(field);
    // A search box may rewrite the page's own address as it is typed in, which is no new destination.
    const leadsTo = (url: string | null, from: string) => (url === from ? "here" : url);
    if (!field.isConnected || leadsTo(now.destination, now.page) !== leadsTo(destination, page)) fail({ kind: "target_changed" });
    if (field !== typed.field) focus(field);
    await pressKey(contains(field, focusedElement()) ? focusedElement() : field, ENTER);
    restartQuiet();
  } else if (field.matches("[aria-autocomplete=list],[aria-autocomplete=both],[role=combobox]")) {
    await poll(DEBOUNCE_MS, () => field.getAttribute("aria-expanded") === "true");
  }
  return { value };
}

async function choose(element: Element, options: string[], keys: Key[], recheck: () => void): Promise<Report> {
  const labels = await select(element, options, keys, recheck);
  const value = reportedValue(presentOf(element)) || (secretOf(element) ? "(hidden)" : labels.join(", "));
  // Words that are selected in a text leave its markup as it was.
  return { value, changed: !secretOf(element) && !!labels[0] && getSelection()?.toString() === labels[0] };
}

async function fill(element: Element, text: string, keys: Key[], recheck: () => void): Promise<Report> {
  const checked = toggleState(element);
  if (checked !== undefined) {
    // Rust has turned the other ways of saying these into them.
    if (text !== "true" && text !== "false") fail({ kind: "bad_format", expected: "true or false" });
    if (`${checked}` !== text) await clickOn(element, recheck);
    const present = presentOf(element);
    if (present.isConnected && `${toggleState(present)}` !== text) fail({ kind: "rejected", value: `${toggleState(present)}` });
    return {};
  }
  // Rust has put the choice that the value names in the place of the one that was given.
  if (!takesText(element) && isChoice(element) && identify(element).name.toLowerCase() === text.trim().toLowerCase()) {
    return element.ariaSelected === "true" || isDrawnAsChosen(element) ? {} : clickOn(element, recheck);
  }
  if (!takesText(element) || isReadOnly(element)) {
    // Looking for a list takes a click, which anything else would act on.
    if (!isDropdown(element) && /^(true|false|)$/i.test(text.trim())) fail({ kind: "not_editable" });
    const isMultiple = element.matches("[multiple],[aria-multiselectable=true]");
    return choose(element, isMultiple ? text.split("\n").filter(Boolean) : [text], keys, recheck);
  }
  // Such a field drops what was typed unless its option is picked. A search box would start its search.
  const isSearch = element.matches("[type=search],[name=q],:is(search,[role=search]) *");
  const suggestions = ariaRole(element) === "combobox" && !element.hasAttribute("list") && !isSearch && text.trim() ? new DrawnList(element, keys, recheck) : undefined;
  const typed = await typeIn(element, text, keys, false, recheck);
  return (await suggestions?.pickIfOffered(text)) ? { value: reportedValue(presentOf(element)) || typed.value } : typed;
}

async function pressOn(element: Element, key: Key, recheck: () => void): Promise<Report> {
  if (element !== document.body && !contains(element, focusedElement())) {
    focus(element);
    // Focus by script leaves the caret at the start, where nobody means to go on typing.
    if (takesText(element) && focusedElement() === element) getSelection()?.modify("move", "forward", "documentboundary");
  }
  recheck();
  const [focusBefore, scrolled] = [focusedElement(), scrollY];
  // A grid passes its focus on to a cell. Only keys that cannot set that cell off follow it there.
  const target = /^(Arrow|Page|Home|End|Escape|Tab)/.test(key.key) && contains(element, focusBefore) ? focusBefore : element;
  const proceeded = await holdingModifiers(target, key, () => pressKey(target, key));
  const handover = takeHandover();
  const opens = proceeded && key.key === "Enter" ? newTabOf(element) : undefined;
  const holdsValue = rawValue(element) !== undefined || checkedState(element) !== undefined;
  if (holdsValue) await quiet(400);
  else restartQuiet();
  const value = rawValue(element) === undefined ? undefined : reportedValue(element);
  return { value, handover, ...(opens && { opens }), changed: focusedElement() !== focusBefore || scrollY !== scrolled };
}

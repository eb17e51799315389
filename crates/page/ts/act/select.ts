// Chooses options in native lists, and in those that a page draws itself. In a text, it selects words.
import { Stop, fail } from "../fault.ts";
import { pause, poll } from "../job.ts";
import type { Key } from "../protocol.ts";
import { identify } from "../see/entry.ts";
import { nameOf, textOf } from "../see/name.ts";
import { isDropdown } from "../see/nature.ts";
import { presentOf } from "../see/registry.ts";
import { ariaRole, checkedState, isDisabled, isEditingHost, isReadOnly, isTextField } from "../see/role.ts";
import { type Control, scan } from "../see/scan.ts";
import { secretOf } from "../see/secret.ts";
import { COMMANDS, toggleState } from "../see/state.ts";
import { hiddenEditorFace, rawValue, reportedValue } from "../see/value.ts";
import { contains, focusedElement, referenced } from "../tree.ts";
import { isApproved, requireApproval } from "./approval.ts";
import { announceValue, selectWords } from "./editing.ts";
import { factsOf } from "./facts.ts";
import { focus } from "./focus.ts";
import { pressKey } from "./key-defaults.ts";
import { COMMAND, DOWN, ESCAPE, stroke } from "./keyboard.ts";
import { chooseInMenu } from "./menu.ts";
import { labelOf, match, usable } from "./options.ts";
import { click } from "./pointer.ts";
import { scrollerOf, scrollTo } from "./scroll.ts";
import { Typist } from "./typist.ts";
import { noteAppearances, quiet } from "./watch.ts";

const LOADING_MS = 3_000;
const SUGGESTING_MS = 800;
const MAX_SCROLLS = 150;

/** Each wanted value as the label of its option, where the list already has one that chooses the same. */
export function labelsMeant(control: Element, wanted: string[]): string[] {
  const isNative = control instanceof HTMLSelectElement;
  const drawn = () => [control, ...referenced(control, "aria-controls"), ...referenced(control, "aria-owns")].flatMap((list) => [...list.querySelectorAll("[role=option]")]);
  const options: Element[] = secretOf(control) ? [] : isNative ? [...control.options] : drawn();
  return wanted.map((it) => {
    // A drawn list may have further options, which fit better than a loose match.
    const option = match(options, it, isNative);
    return option && (isNative || labelOf(option)) && match(options, labelOf(option), false) === option ? labelOf(option) : it;
  });
}

/** Returns the labels that were chosen. */
export async function select(control: Element, wanted: string[], keys: Key[], recheck: () => void): Promise<string[]> {
  if (control instanceof HTMLSelectElement) return selectNative(control, wanted, recheck);
  if (ariaRole(control) === "menuitem" && toggleState(control) === undefined) {
    if (wanted.length !== 1) fail({ kind: "single_choice" });
    return [await chooseInMenu(control, wanted[0], recheck)];
  }
  if (wanted.length === 1 && holdsProse(control)) {
    recheck();
    focus(control);
    if (selectWords(control, wanted[0])) return wanted;
  }
  const { submits, link } = factsOf(control);
  // Opening a list takes a click, which a button such as Save would act on.
  const isCommand = !isTextField(control) && !isDropdown(control) && COMMANDS.test(nameOf(control));
  if (submits || link || isCommand || toggleState(control) !== undefined) fail({ kind: "no_options" });
  if (control instanceof HTMLInputElement && control.list) {
    if (wanted.length !== 1) fail({ kind: "single_choice" });
    const options = [...control.list.options];
    const option = usable(match(options, wanted[0], true), wanted[0], options);
    await requireApproval(control, wanted[0], labelOf(option));
    const { value } = option;
    focus(control);
    await new Typist(control, keys).replace(value);
    return [value];
  }
  try {
    return await new DrawnList(control, keys, recheck).choose(wanted);
  } catch (error) {
    // A text may be a list that gives no sign of it, so it counts as mere text only once a click has opened nothing.
    if (openedNothing(error) && wanted.length === 1 && identify(control).role === "text" && selectWords(control, wanted[0])) return wanted;
    throw error;
  }
}

/** An editor or a text area that offers no list. Whether a secret holds some words must not be told. */
function holdsProse(control: Element): boolean {
  const isEditor = isEditingHost(control) || (control instanceof HTMLTextAreaElement && !hiddenEditorFace(control));
  return isEditor && ariaRole(control) === "textbox" && !secretOf(control);
}

function openedNothing(error: unknown): boolean {
  return error instanceof Stop && typeof error.reply === "object" && error.reply.fault.kind === "nothing_opened";
}

async function selectNative(list: HTMLSelectElement, wanted: string[], recheck: () => void): Promise<string[]> {
  if (!list.multiple && wanted.length !== 1) fail({ kind: "single_choice" });
  focus(list);
  // Options are often fetched on focus, or after another field has changed.
  await poll(list.length <= 1 ? LOADING_MS : 600, () => wanted.every((it) => match([...list.options], it, true)));
  const options = [...list.options];
  const chosen = wanted.map((it) => usable(match(options, it, true), it, options));
  const labels = chosen.map(labelOf);
  for (const [at, label] of labels.entries()) await requireApproval(list, wanted[at], label);
  recheck();
  if (chosen.some((option, at) => list.options[option.index] !== option || labelOf(option) !== labels[at])) fail({ kind: "target_changed" });
  if (options.some((option) => option.selected !== chosen.includes(option))) {
    if (list.multiple) for (const option of options) option.selected = chosen.includes(option);
    else list.selectedIndex = chosen[0].index;
    const values = chosen.map((option) => option.value);
    announceValue(list);
    await quiet(600);
    const held = [...list.selectedOptions].map((option) => option.value);
    if (list.isConnected && !values.every((value) => held.includes(value))) fail({ kind: "rejected", value: reportedValue(list, 200) });
  }
  return labels;
}

/** What a control is known by across a redraw, well enough to tell it from the options of a list. */
function likenessOf(element: Element): string {
  return [element.localName, element.classList[0], element.parentElement?.classList[0], element.textContent].join();
}

export class DrawnList {
  /** Controls that were there before the list opened are not its options. */
  private readonly others: Set<Element>;
  private readonly likenesses: Map<Element, string>;
  private readonly isListbox: boolean;
  private wasClicked = false;

  constructor(private readonly original: Element, private keys: Key[], private recheck: () => void) {
    const control = original;
    this.isListbox = ariaRole(control) === "listbox";
    const isOpen = control.getAttribute("aria-expanded") === "true";
    this.others = new Set(scan().controls.filter((it) => !isOpen || ariaRole(it.element) !== "option").map((it) => it.element));
    this.likenesses = new Map([...this.others].map((it) => [it, likenessOf(it)]));
  }

  private get control(): Element {
    return presentOf(this.original);
  }

  /** Picks the option that a typed text brings up, if there is one. */
  async pickIfOffered(text: string): Promise<boolean> {
    const option = await poll(SUGGESTING_MS, () => match(this.options(), text, true));
    if (!option || isDisabled(option)) return false;
    const label = labelOf(option);
    await requireApproval(this.control, text, label);
    await this.pick(option, label);
    return true;
  }

  /** Without the controls that were there before the list opened, be they the same elements or redrawn. */
  private withoutOthers(controls: Element[]): Element[] {
    const redrawn = Map.groupBy([...this.others].filter((it) => !it.isConnected && it !== this.original), (it) => this.likenesses.get(it));
    return controls.filter((it) => !this.others.has(it) && !redrawn.get(likenessOf(it))?.pop());
  }

  async choose(wanted: string[]): Promise<string[]> {
    const isMultiple = () => this.lists().some((list) => list.getAttribute("aria-multiselectable") === "true");
    if (wanted.length !== 1 && this.isListbox && !isMultiple()) fail({ kind: "single_choice" });
    const labels: string[] = [];
    for (const [at, value] of wanted.entries()) {
      await this.open(at === 0 ? this.recheck : undefined);
      const { option, label } = await this.find(value);
      labels.push(label);
      // In some lists a plain click replaces the selection.
      if (!(isMultiple() && isChosen(option))) await this.pick(option, label, isMultiple() ? COMMAND : undefined);
    }
    for (const option of isMultiple() ? this.options() : []) {
      if (isChosen(option) && !labels.includes(labelOf(option))) await click(option, undefined, COMMAND);
    }
    await this.close();
    return labels;
  }

  private lists(): Element[] {
    const named = ["aria-controls", "aria-owns"].flatMap((attribute) => referenced(this.control, attribute));
    return this.isListbox ? [this.control] : named;
  }

  private options(): Element[] {
    noteAppearances();
    const [lists, control] = [this.lists(), this.control];
    const isOption = ({ element, sign }: Control) => /^(option|menuitem|treeitem)/.test(ariaRole(element) ?? "") || /^(item|cursor|handler|focusable)$/.test(sign);
    const all = scan().controls.filter((it) => it.element !== control && isOption(it)).map((it) => it.element);
    const own = all.filter((option) => lists.some((list) => contains(list, option)));
    const found = own.length || this.isListbox ? own : this.withoutOthers(all);
    const proper = found.filter((option) => ariaRole(option) === "option");
    return proper.length ? proper : found;
  }

  private async open(recheck?: () => void): Promise<void> {
    const isOpen = () => this.control.getAttribute("aria-expanded") === "true" || this.options().length > 0;
    if (isOpen()) return;
    await click(this.control, recheck);
    this.wasClicked = true;
    if (!(await poll(300, isOpen)) && ariaRole(this.control) === "combobox") await stroke(this.control, DOWN);
  }

  private async find(wanted: string): Promise<{ option: Element; label: string }> {
    const look = (loosely: boolean) => match(this.options(), wanted, loosely);
    const focused = focusedElement();
    // The search box is the combobox itself, or one that opens with the list.
    const search = isTextField(focused) && !isReadOnly(focused) && (contains(this.control, focused) || !this.others.has(focused)) ? focused : undefined;
    await poll(search ? 200 : LOADING_MS, () => look(false) ?? this.hasLoaded());
    let option = look(false);
    const [seen, typedOver] = [this.options(), search?.value];
    const typist = search && new Typist(search, this.keys);
    // A list may search by less than it shows, such as a city without its country.
    for (const query of new Set([wanted, wanted.split(/\s*[,(]|\s[-–—]\s/)[0] || wanted])) {
      if (option || !typist) break;
      await typist.replace(query);
      option = await poll(LOADING_MS, () => look(true));
    }
    option ??= (await this.searchByScrolling(() => look(false))) ?? (await poll(search ? 0 : 800, () => look(true)));
    const all = this.options();
    const label = option ? labelOf(option) : "";
    const isRefused = !!option && !isDisabled(option) && !(await isApproved(this.control, wanted, label));
    if (!option || isDisabled(option) || isRefused) {
      await typist?.replace(typedOver ?? "");
      await this.close();
    }
    if (this.wasClicked && !option && !all.length && !seen.length) fail({ kind: "nothing_opened" });
    if (isRefused) fail({ kind: "unapproved_option", wanted, label });
    return { option: usable(option, wanted, all.length ? all : seen), label };
  }

  private hasLoaded(): boolean {
    const isPlaceholder = (option: Element) => isDisabled(option) || /^(loading|searching|please wait)|加载|^$/i.test(labelOf(option));
    return !this.lists().some((list) => list.ariaBusy === "true") && this.options().filter((it) => !isPlaceholder(it)).length > 1;
  }

  /** A long list draws only the options that are in view. */
  private async searchByScrolling(look: () => Element | undefined): Promise<Element | undefined> {
    const [first] = this.options();
    const scroller = first && scrollerOf(first, "y");
    if (!scroller || contains(scroller, this.control) !== this.isListbox) return;
    for (let screens = 0; screens < MAX_SCROLLS && screens * scroller.clientHeight < scroller.scrollHeight; screens++) {
      scrollTo(scroller, { top: screens * scroller.clientHeight });
      await pause(40);
      const found = look();
      if (found) return found;
    }
  }

  private async pick(option: Element, label: string, held?: EventModifierInit): Promise<void> {
    const state = () => `${rawValue(this.control)} ${textOf(this.control.parentElement ?? this.control)}`;
    const before = state();
    await quiet(400);
    // A list that was still loading may have drawn the option again.
    const present = option.isConnected && labelOf(option) === label ? option : usable(match(this.options(), label, false), label, this.options());
    await click(present, undefined, held);
    const isTaken = () => isChosen(present) || !present.checkVisibility() || state() !== before || !!rawValue(this.control)?.includes(label);
    if (!(await poll(800, isTaken))) fail({ kind: "rejected", value: reportedValue(this.control, 200) });
    await quiet(600);
  }

  private async close(): Promise<void> {
    if (!this.isListbox && this.control.getAttribute("aria-expanded") === "true") await pressKey(focusedElement(), ESCAPE);
  }
}

function isChosen(option: Element): boolean {
  return option.getAttribute("aria-selected") === "true" || checkedState(option) === true;
}

// Observes a document for the length of one action.
import { BEGIN_INPUT, END_INPUT, POPUP_BLOCKED, TICK, emit, hear } from "../channel.ts";
import { shieldForms } from "../forms.ts";
import { isFrame } from "../frames.ts";
import { isActing, pause } from "../job.ts";
import type { Activity, Changes } from "../protocol.ts";
import { HOVERED } from "../see/hover-rules.ts";
import type { Line } from "../see/lines.ts";
import { type Shown, fit } from "../see/look.ts";
import { stageOf } from "../see/modal.ts";
import { follow, isKnown, knownNumber, presentOf } from "../see/registry.ts";
import { type Scan, appeared, scan } from "../see/scan.ts";
import { secretOf } from "../see/secret.ts";
import { closest, focusedElement, parentOf, tidy } from "../tree.ts";
import { Dialogs } from "./dialogs.ts";
import { Snapshot, difference } from "./difference.ts";
import { followErrands } from "./errands.ts";
import { OBSERVED, isTicking, stopNotingStirrings } from "./ticking.ts";

const QUIET_MS = 100;
const MAX_TOUCHED = 300;
/** `CHANGES_BYTES` in the `actions` crate. */
const CHANGES_BYTES = 3_000;
/** Up to this many elements that were written are read wherever they are on a large page. */
const MAX_FAR = 10;
/** Up to this many elements, a page's markup is compared to tell a redraw from a change. */
const MAX_MARKUP = 5_000;
const EAGER_FRAME = "iframe[src]:not([loading=lazy],[src^=about],[src^=javascript],[src=''])";
const BLOCKS = ":scope > :is(div,p,ul,ol,table,section,form,h1,h2,h3)";
/** An animation that is longer than this is not one that brings something into view. */
const ENTRANCE_MS = 600;

class Watch {
  lastChange = performance.now();
  changed = false;
  leaving = false;
  /** The action is a scroll, whose outcome is what came into view. */
  isScroll = false;
  /** The address of a pop-up that Chrome blocked, or an empty string if it had none. */
  opens?: string;
  /** Elements that were added or whose text changed, and those whose attributes did. */
  readonly written = new Set<Element>();
  readonly restyled = new Set<Element>();
  /** Elements whose own text changed, beside blocks that did not. */
  readonly captioned = new Set<Element>();
  /** Elements whose text changed by itself. */
  readonly ticking = new Set<Element | null>();
  /** Fields that kept their form from being sent, which the browser shows in a bubble of its own. */
  readonly invalid = new Set<HTMLInputElement>();
  /** Frames that were added and have yet to load. */
  readonly loading = new Set<Element>();
  /** In a hidden tab, the page's own timers have yet to see the input. */
  isAsleep = false;
  private alarm?: number;
  readonly listening = new AbortController();
  readonly dialogs = new Dialogs(this.listening.signal);
  private readonly observer = new MutationObserver((records) => this.note(records));

  constructor(readonly roots: Scan["roots"]) {
    for (const root of roots) this.observer.observe(root, OBSERVED);
    const { signal } = this.listening;
    const leave = () => (this.leaving = true);
    window.navigation?.addEventListener("navigate", (event) => event.destination.sameDocument || leave(), { signal });
    for (const root of roots) root.addEventListener("invalid", ({ target }) => this.invalid.add(target as HTMLInputElement), { capture: true, signal });
    addEventListener("transitionrun", (event) => this.noteFade(event), { capture: true, signal });
    // A popover opens without any change to the DOM.
    addEventListener("beforetoggle", ({ target }) => target instanceof Element && this.touch(this.restyled, target), { capture: true, signal });
  }

  private touch(set: Set<Element>, element: Element | null): void {
    if (element && set.size < MAX_TOUCHED) set.add(element);
    this.lastChange = performance.now();
    this.changed = true;
  }

  note(records = this.observer.takeRecords()): void {
    if (records.some((it) => it.addedNodes.length)) this.roots.forEach(shieldForms);
    for (const record of records) {
      const { type, target, attributeName, oldValue, addedNodes } = record;
      if (attributeName === HOVERED) continue;
      if (!isActing() && isTicking(record)) {
        if (type !== "attributes") this.ticking.add(target instanceof Element ? target : parentOf(target));
      } else if (type === "attributes") {
        if ((target as Element).getAttribute(attributeName!) !== oldValue) this.touch(this.restyled, target as Element);
      } else if (type === "characterData") this.noteText(target);
      else if (!addedNodes.length) this.touch(this.written, null);
      else for (const node of addedNodes) {
        if (node instanceof Element) this.noteElement(node);
        else this.noteText(node);
      }
    }
  }

  private noteElement(element: Element): void {
    // A form that was added, sent and removed at once has escaped `shieldForms`.
    if (!Reflect.get(Node.prototype, "isConnected", element)) return this.touch(this.written, null);
    this.touch(this.written, element);
    for (const frame of element.matches(EAGER_FRAME) ? [element] : element.querySelectorAll(EAGER_FRAME)) {
      // An advertisement or a tracker that nobody sees is not waited for.
      if (frame.clientHeight < 20) continue;
      this.loading.add(frame);
      frame.addEventListener("load", () => this.loading.delete(frame) && this.touch(this.written, frame), { signal: this.listening.signal });
    }
  }

  /** A text beside whole blocks says nothing about them. */
  private noteText(text: Node): void {
    const parent = parentOf(text);
    this.touch(parent && (parent === document.body || parent.querySelector(BLOCKS)) ? this.captioned : this.written, parent);
  }

  /** What fades in was there all along, so no change to the DOM need point to it. */
  private noteFade({ target, propertyName }: TransitionEvent): void {
    const fadesIn = (it: Animation) => Number((it.effect as KeyframeEffect).getKeyframes()[0]?.opacity) === 0;
    if (propertyName === "opacity" && target instanceof Element && target.getAnimations().some(fadesIn)) this.touch(this.written, target);
  }

  /** Timers that the page set before it had our script cannot be hurried, but Chrome wakes them with this one, within a second. */
  awaitTimers(): void {
    if (!document.hidden) return;
    clearTimeout(this.alarm);
    this.isAsleep = true;
    this.alarm = setTimeout(() => ([this.isAsleep, this.lastChange] = [false, performance.now()]), QUIET_MS);
  }

  stop(): void {
    clearTimeout(this.alarm);
    this.observer.disconnect();
    this.listening.abort();
  }
}

interface Before {
  snapshot: Snapshot;
  focused: Element;
  route: string;
  markup?: string;
  /** A modal shut out the rest of the page. */
  isBlocked: boolean;
}

let watch: Watch | undefined;
let before: Before | undefined;
/** The control that is being acted on. */
let subject: Element | undefined;

/** The few texts that the last action on each control brought up, by its number. */
const answers = new Map<number | undefined, string[]>();

/** The part of the address that names a page of a single-page application. */
function route(): string {
  return location.pathname + (/^#[/!]/.test(location.hash) ? location.hash.split("?")[0] : "");
}

function markupOf({ roots }: Scan): string | undefined {
  return roots.length === 1 && document.getElementsByTagName("*").length <= MAX_MARKUP ? document.documentElement?.outerHTML : undefined;
}

export function startWatching(): void {
  stopWatching();
  const found = scan("skim");
  follow(found.controls);
  before = { snapshot: new Snapshot(found), focused: focusedElement(), route: route(), markup: markupOf(found), isBlocked: stageOf(found).isBlocked };
  watch = new Watch(found.roots);
}

export function stopWatching(): void {
  watch?.stop();
  if (subject) emit(window, END_INPUT);
  watch = before = subject = undefined;
}

/** Marks the start of input to a control. The signal ends with the action. */
export function beginInput(element: Element): AbortSignal {
  subject = element;
  stopNotingStirrings();
  emit(window, BEGIN_INPUT);
  watch ??= new Watch([document]);
  followErrands(watch.listening.signal);
  watch.awaitTimers();
  return watch.listening.signal;
}

export function beginScroll(scroller: Element): void {
  beginInput(scroller);
  watch!.isScroll = true;
}

/** From now until the action ends, notes a pop-up that Chrome blocks. */
export function watchForPopups(): void {
  hear(POPUP_BLOCKED, (url) => watch && (watch.opens ||= url), watch?.listening.signal);
}

/** The control that the action was given to, and the fields that have kept their form from being sent. */
export function acted(): { subject?: Element; invalid: HTMLInputElement[] } {
  return { subject, invalid: [...(watch?.invalid ?? [])] };
}

export function dialogs(): Dialogs | undefined {
  return watch?.dialogs;
}

export function blockedPopup(): string | undefined {
  return watch?.opens;
}

/** In a hidden tab, brings the page to where a visible one would be by now. */
export function catchUp(): void {
  if (!document.hidden) return;
  emit(window, TICK);
  if (!subject) return;
  for (const animation of watch?.roots.flatMap((root) => root.getAnimations()) ?? []) if (isEntrance(animation)) animation.finish();
}

/** The page has only now been given something to react to. */
export function restartQuiet(): void {
  if (watch) watch.lastChange = performance.now();
  watch?.awaitTimers();
}

export function hasChanged(): boolean {
  watch?.note();
  return !!watch?.changed;
}

/** `isLast` is false for a pause within an action, which is too short to wait for a hidden page's timers. */
export function activity(isLast = true): Activity {
  watch ??= new Watch([document]);
  watch.note();
  const isBusy = [...watch.restyled, ...watch.written].some((it) => it.isConnected && (it.getAttribute("aria-busy") === "true" || it.getAnimations().some(isEntrance)));
  return { idle: isBusy || (isLast && watch.isAsleep) || [...watch.loading].some((it) => it.isConnected) ? 0 : performance.now() - watch.lastChange, leaving: watch.leaving };
}

/** What is still fading or sliding in cannot be listed yet. */
function isEntrance(animation: Animation): boolean {
  return animation.playState === "running" && animation.playbackRate !== 0 && Number(animation.effect?.getComputedTiming().endTime) <= ENTRANCE_MS;
}

/** Waits until the DOM has been still for a moment, or for `most` milliseconds. */
export async function quiet(most: number): Promise<void> {
  restartQuiet();
  const end = performance.now() + most;
  for (let idle = 0; idle < QUIET_MS && performance.now() < end; idle = activity(!!watch?.isScroll).idle) await pause(Math.max(QUIET_MS - idle, 20));
}

/** Lets the next scan know what the action has made appear. */
export function noteAppearances(): Element[] {
  watch?.note();
  // A slot has no box of its own to be visible with.
  const boxed = (it: Element) => closest(it, (at) => getComputedStyle(at).display !== "contents") ?? it;
  const isRevealed = (it: Element) => boxed(it).checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const revealed = watch?.changed ? [...(before?.snapshot.scan.hidden ?? [])].filter(isRevealed) : [];
  // What was only transparent or invisible is known by the change of style that showed it.
  const shown = [...(watch?.restyled ?? [])].filter((it) => it.matches("[role=alert],[role=status],[role=tooltip],[aria-live]"));
  const all = [...(watch?.written ?? []), ...revealed, ...shown].filter((it) => it.isConnected && isRevealed(it));
  for (const element of all) appeared.add(element);
  return all;
}

/** The browser gives the focus to the field that it complains of. */
function complaints(focused: Element): Line[] {
  const field = [...(watch?.invalid ?? [])].find((it) => it === focused && it.validationMessage);
  if (!field) return [];
  return [{ element: field, role: "text", text: complaintOf(field), placement: "view", isNotice: true }];
}

/** A message may quote the value. */
export function complaintOf(field: HTMLInputElement): string {
  return secretOf(field) && field.value ? "The value is not valid." : tidy(field.validationMessage, 200);
}

/** `lines` is null when the document now shows another page, which a difference would not describe. */
export function changes(): Changes {
  const stirred = { opens: watch?.opens, dialogs: watch?.dialogs.raised ?? [] };
  const fresh = noteAppearances();
  const found = scan("skim");
  follow(found.controls);
  const stage = stageOf(found);
  const isUncovered = !!before?.isBlocked && !stage.isBlocked;
  const isUnseen = isUncovered && found.controls.filter((it) => isKnown(it.element)).length * 2 < Math.min(found.controls.length, 20);
  if (!before || isUnseen || (window === top && route() !== before.route)) return { changed: true, lines: null, ...stirred };

  const focused = focusedElement();
  const hasFocusMoved = ![before.focused, subject].some((it) => it && presentOf(it) === focused) && !isFrame(focused);
  const rewritten = new Set(fresh);
  const holders = (line: Line) => line.sources ?? [line.element];
  const isTouched = (line: Line) => holders(line).some((it) => watch?.captioned.has(it) || closest(it, (at) => rewritten.has(at)));
  const number = subject && knownNumber(subject);
  // A second refusal is in the same words as the first, and must not read as a success.
  const isRepeated = (line: Line) => (answers.get(number)?.includes(line.text!) || line.element.matches("[role=alert],[role=alert] *")) && isTouched(line);
  const { shown, news, differs } = difference(before.snapshot, new Snapshot(found, fresh.length <= MAX_FAR ? fresh : []), {
    isTouched,
    isTicking: (line) => !line.control && holders(line).some((it) => watch?.ticking.has(it)),
    isWanted(line, earlier) {
      const cameIntoView = line.placement === "view" && earlier.placement !== "view";
      if (!line.control) return watch?.isScroll ? cameIntoView : isRepeated(line);
      if (hasFocusMoved && line.element === focused) return true;
      return (cameIntoView && !!watch?.isScroll) || ((cameIntoView || isUncovered) && !isKnown(line.element));
    },
  });
  if (number !== undefined && news.length) answers.set(number, news.length <= 3 ? news.map((line) => line.text!) : []);

  const reachable = new Set(stage.controls);
  const lines: Shown[] = [...complaints(focused).map((line) => ({ line, isUrgent: true })), ...shown.filter(({ line }) => !line.control || reachable.has(line.control))];
  const isRedrawn = before.markup !== undefined && !watch?.restyled.size && before.markup === markupOf(found);
  if (news.length <= MAX_FAR) for (const it of lines) it.isUrgent ||= !it.line.control;
  return { changed: differs || (hasChanged() && !isRedrawn), lines: fit(lines, [], CHANGES_BYTES, hasFocusMoved ? focused : undefined), ...stirred };
}

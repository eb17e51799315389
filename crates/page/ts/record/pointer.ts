// Follows the user's clicks and drags. A page may take a control away at the press, so that is when it is described.
import type { Handled } from "../protocol.ts";
import { ariaRole, isDisabled, isReadOnly } from "../see/role.ts";
import { toggleState } from "../see/state.ts";
import { contains, elementAt, lineage } from "../tree.ts";
import { Stage } from "./controls.ts";
import { type Tell, takesTyping } from "./typing.ts";

/** A pointer that has moved further has dragged. */
const SLACK = 8;
/** Plain text counts as a control if the page reacts within this time. */
const REACTION_MS = 400;

interface Press {
  event: PointerEvent;
  hit: Element;
  element?: Element;
  control?: Handled;
  checked?: boolean;
  openers: (Handled | undefined)[];
}

export function modifiersOf({ ctrlKey, altKey, shiftKey, metaKey }: MouseEvent | KeyboardEvent): string[] {
  return Object.entries({ Control: ctrlKey, Alt: altKey, Shift: shiftKey, Meta: metaKey }).filter(([, isHeld]) => isHeld).map(([name]) => name);
}

export class Pointer {
  private press?: Press;
  /** What the pointer has been over since the last click, and what it has ever clicked. */
  private visited = new WeakSet<Element>();
  private readonly clicked = new WeakSet<Element>();
  private reaction?: AbortController;
  /** When the last press ended. A click that comes long after is the keyboard's. */
  releasedAt = -Infinity;

  constructor(private readonly tell: Tell) {}

  over(target: Element): void {
    for (const it of lineage(target)) this.visited.add(it);
  }

  down(event: PointerEvent): void {
    this.reaction?.abort();
    const hit = elementAt(event.clientX, event.clientY);
    if (!hit) return;
    const stage = new Stage();
    const element = stage.controlAt(hit);
    const state = element && toggleState(element);
    const openedByHover = (opener: Element) => this.visited.has(opener) && !this.clicked.has(opener) && !takesTyping(opener);
    this.press = {
      event,
      hit,
      element,
      control: element ? stage.describe(element) : stage.plainTextAt(hit),
      checked: state === undefined ? undefined : state !== true || /radio/.test(ariaRole(element!) ?? ""),
      openers: element ? stage.openersOf(element).filter(openedByHover).map((it) => stage.describe(it)) : [],
    };
    this.visited = new WeakSet();
    for (const it of lineage(hit)) this.clicked.add(it);
  }

  up(event: MouseEvent): void {
    const press = this.press;
    this.releasedAt = event.timeStamp;
    if (!press || press.event.button === 2) return;
    this.press = undefined;
    const { element } = press;
    if (element && (isDisabled(element) || element.matches("select,input:is([type=file],[type=range],[type=color])"))) return;
    const hasMoved = Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > SLACK;
    const opensList = element && (isReadOnly(element) || ariaRole(element) === "combobox");
    if (element && takesTyping(element) && !opensList) return;
    const stayed = element && element.localName !== "canvas" && element.matches("a,button,input,label") && contains(element, elementAt(event.clientX, event.clientY));
    if (hasMoved && !stayed) return this.drop(press, event);
    if (element) this.click(press);
    else if (press.control) this.onReaction(() => this.click(press));
  }

  /** The browser's own menu is no step. */
  menu(event: Event): void {
    const press = this.press;
    setTimeout(() => press?.control && event.defaultPrevented && this.click(press));
  }

  private click({ event, element, control, checked, openers }: Press): void {
    for (const opener of openers) this.tell({ kind: "hover" }, opener);
    const isOnCanvas = element?.localName === "canvas";
    if (isOnCanvas && window !== top) return this.tell({ kind: "other" });
    const modifiers = event.button === 1 ? ["Control"] : modifiersOf(event);
    this.tell({ kind: "click", checked: checked ?? null, point: isOnCanvas ? [event.clientX, event.clientY] : null, is_right: event.button === 2, modifiers }, control);
  }

  private drop({ element, control }: Press, { clientX, clientY }: MouseEvent): void {
    // Text was selected, or the page scrolled.
    if (!element) return;
    const stage = new Stage();
    const under = document.elementsFromPoint(clientX, clientY).find((it) => !contains(element, it));
    const end = under && stage.controlAt(under);
    const to = end && element.localName !== "canvas" ? stage.describe(end) : undefined;
    if (to || getSelection()?.isCollapsed) this.tell(to ? { kind: "drag", to } : { kind: "other" }, control);
  }

  private onReaction(then: () => void): void {
    const own = (this.reaction = new AbortController());
    const react = () => (own.abort(), then());
    const observer = new MutationObserver(react);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    own.signal.addEventListener("abort", () => observer.disconnect());
    window.navigation?.addEventListener("navigate", react, { signal: own.signal });
    setTimeout(() => own.abort(), REACTION_MS);
  }
}

// Types key by key, and stays with the field when the page moves the focus in the middle of it.
import { fail } from "../fault.ts";
import { breathe, pause, poll } from "../job.ts";
import type { Key } from "../protocol.ts";
import { isTextField } from "../see/role.ts";
import { hiddenEditorFace } from "../see/value.ts";
import { contains, focusedElement } from "../tree.ts";
import { commitTyped, edit, selectAll } from "./editing.ts";
import { BACKSPACE, stroke } from "./keyboard.ts";
import { boxesFrom, successorTest } from "./split-field.ts";

/** Of a longer text, all but the end goes in at once, as a paste would. */
const MAX_KEYSTROKES = 200;
/** How long a page may take to show a key, and for how many keys that it drops that is waited. */
const ECHO_MS = 150;
const MAX_DROPPED = 6;
/** A mask puts the caret back on a timer or on the next frame. */
const MASK_MS = 25;

export class Typist {
  readonly boxes: HTMLInputElement[];
  private readonly isSuccessor: (other: Element) => boolean;
  private readonly visited = new Set<Element>();
  private dropped = 0;

  /** `field` becomes the element that takes its place, if one does. */
  constructor(public field: Element, private keys: Key[]) {
    this.boxes = boxesFrom(field);
    this.isSuccessor = successorTest(field);
  }

  /** The element that has the focus, if that is still the field. */
  focused(): Element | undefined {
    const focused = focusedElement();
    if (contains(this.field, focused) || this.boxes.includes(focused as HTMLInputElement)) return focused;
    return this.isSuccessor(focused) ? (this.field = focused) : undefined;
  }

  /** The field, and the boxes into which the text ran on. */
  holders(): Element[] {
    return [this.field, ...this.boxes.slice(1).filter((box) => this.visited.has(box))];
  }

  /** Replaces the content of an `input` or a `textarea`. */
  async replace(text: string): Promise<void> {
    selectAll(this.field);
    if (this.value()) await this.echoed(this.field, "", () => stroke(this.field, BACKSPACE, () => edit(this.field, "deleteContentBackward")));
    // A page that will not stay empty puts back a prefix, which stays, or a zero, which must go.
    const kept = this.value();
    const isStart = !/^0*$/.test(kept) && text.startsWith(kept);
    if (isStart) getSelection()?.modify("move", "forward", "documentboundary");
    else if (/^0+$/.test(kept)) selectAll(this.field);
    await this.type(isStart ? text.slice(kept.length) : text);
    this.focused();
    if (this.field.isConnected && isTextField(this.field)) commitTyped(this.field);
  }

  /** Types at the caret. A line break is never the Enter key, which could send a half-written text. */
  async type(text: string): Promise<void> {
    for (const character of [...text].length > MAX_KEYSTROKES ? splitLong(text) : graphemes(text)) {
      const target = this.focused() ?? fail({ kind: "focus_lost" });
      const isBox = this.boxes.length > 1 && this.boxes.includes(target as HTMLInputElement);
      if (isBox && target !== this.field && !this.visited.has(target)) selectAll(target);
      this.visited.add(target);
      await this.echoed(target, character, () => this.strike(target, character));
      // The focus is often passed on a moment later.
      if (isBox) await pause(10);
    }
  }

  private async strike(target: Element, character: string): Promise<void> {
    if (character === "\n") edit(target, isTextField(target) ? "insertLineBreak" : "insertParagraph");
    else if (character === "\t" || character.length > 16) edit(target, "insertText", character);
    else {
      const key = this.keys.find((it) => it.key === character) ?? { key: character, code: "", keyCode: 0 };
      await stroke(target, key, () => edit(target, "insertText", character));
    }
  }

  /** Goes on at once after a key that simply went in, and otherwise gives the page time to deal with it. */
  private async echoed(target: Element, character: string, strike: () => Promise<unknown>): Promise<void> {
    const field = target === this.field && isTextField(target) && target.type !== "number" && !hiddenEditorFace(target) ? target : undefined;
    const before = field?.value;
    await strike();
    await breathe();
    if (!field?.isConnected) return;
    if (field.value === before) {
      if (this.dropped < MAX_DROPPED && !(await poll(ECHO_MS, () => field.value !== before))) this.dropped++;
      return;
    }
    const isPlain = character ? field.value.endsWith(character) && (field.selectionEnd ?? Infinity) >= field.value.length : !field.value;
    if (!isPlain) await pause(MASK_MS);
  }

  private value(): string {
    this.focused();
    return isTextField(this.field) ? this.field.value : "";
  }
}

function graphemes(text: string): string[] {
  return [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
}

function splitLong(text: string): string[] {
  const last = graphemes(text.slice(-32)).at(-1) ?? "";
  return [text.slice(0, -last.length), last];
}

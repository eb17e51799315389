// A text box that stands in for the composer. It decides nothing: it notes what the user did, and
// does the same to the composer once that is there.
import type { Words } from "./look.ts";

const IME_KEY_CODE = 229;

/** The text at an Enter, or files that were pasted or dropped. */
type Act = string | File[];

function paragraphs(texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

function notice(kind: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement("p"), { className: `notice ${kind}`, textContent });
}

export class EarlyBox {
  readonly root: Element;
  readonly field: HTMLTextAreaElement;
  readonly #notes = document.createElement("div");
  #isComposing = false;
  #acts: Act[] = [];
  /** The stored draft that was put in the box. */
  #draft = "";
  #hasFailed = false;
  /** The composer's own copy of the draft was taken out, because the box has a newer one. */
  #hasEmptied = false;

  /** Takes over the page's own `field`. `changed` hears of an Enter, of files, and of the end of a composition. */
  constructor(root: Element, field: HTMLTextAreaElement, changed: () => void, signal: AbortSignal) {
    this.root = root;
    this.field = field;
    root.prepend(this.#notes);
    const act = (event: Event, done: () => Act) => {
      event.preventDefault();
      if (this.#hasFailed) return;
      this.#setActs([...this.#acts, done()]);
      changed();
    };
    field.addEventListener("keydown", (event) => {
      const isPlain = !event.shiftKey && !event.isComposing && event.keyCode !== IME_KEY_CODE;
      if (event.key === "Enter" && isPlain) act(event, () => this.#takeText());
    });
    // One may have started before this script did.
    for (const name of ["compositionstart", "compositionupdate"]) field.addEventListener(name, () => (this.#isComposing = true));
    field.addEventListener("compositionend", () => {
      this.#isComposing = false;
      // In Korean, the key that ends one syllable begins the next.
      setTimeout(changed);
    });
    field.addEventListener("paste", (event) => {
      const data = event.clipboardData;
      if (data?.files.length && !data.getData("text/plain")) act(event, () => [...data.files]);
    });
    const onDrag = (event: DragEvent) => {
      if (!this.root.isConnected || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type !== "drop") return;
      // The composer listens too, once it is there.
      event.stopImmediatePropagation();
      const { files } = event.dataTransfer;
      act(event, () => [...files]);
    };
    addEventListener("dragover", onDrag, { signal });
    addEventListener("drop", onDrag, { signal });
  }

  /**
   * Names the box and gives it the stored draft. An Enter that came before this script has made a
   * new line; text with any other line break may have been pasted, and so is not sent.
   */
  begin(words: Words, draft: string): void {
    const { field } = this;
    Object.assign(field, { ariaLabel: words.message, placeholder: words.placeholder });
    const wasEntered = /^.*\n$/.test(field.value);
    if (wasEntered) field.value = field.value.slice(0, -1);
    this.setDraft(draft);
    if (wasEntered) this.#setActs([this.#takeText()]);
    // Even where it has the focus, this would lay out the page.
    if (document.activeElement !== field) field.focus();
  }

  #takeText(): string {
    const text = this.field.value;
    this.field.value = "";
    return text.trim() && text;
  }

  /** All that was typed and not sent, unless that is just the stored draft. */
  get unsaved(): string | undefined {
    const text = paragraphs([...this.#acts.filter((it) => typeof it === "string"), this.field.value]);
    return text === this.#draft ? undefined : text;
  }

  /** Puts a stored draft before what was typed, in place of the one that was there. */
  setDraft(draft: string): void {
    const { field } = this;
    const wrong = this.#draft;
    if (draft === wrong) return;
    const without = (text: string) => (wrong ? text.replace(wrong, "").trimStart() : text);
    this.#setActs(this.#acts.map((it) => (typeof it === "string" ? without(it) : it)));
    field.value = paragraphs([draft, without(field.value)]);
    this.#draft = draft;
  }

  /** Leaves the page, and keeps what was typed as a draft for the next composer. */
  withdraw(): void {
    this.#takeBack();
    this.root.remove();
    this.#isComposing = false;
  }

  #takeBack(): void {
    const texts = this.#acts.filter((it) => typeof it === "string");
    if (texts.length === 0) return;
    this.field.value = paragraphs([...texts, this.field.value]);
    this.#setActs(this.#acts.filter((it) => typeof it !== "string"));
  }

  fail(why: string): void {
    this.#takeBack();
    this.#hasFailed = true;
    this.#notes.replaceChildren(Object.assign(notice("error", why), { role: "alert" }));
  }

  /**
   * Has `composer` attach and send what waits, then gives it the text, the selection and the focus.
   * False if that must wait for an input method, whose composition cannot move to another element.
   */
  handOver(composer: HTMLTextAreaElement): boolean {
    const { field } = this;
    if (!this.#hasEmptied) this.setDraft(composer.value);
    if (!this.#hasEmptied && (this.#isComposing || this.#acts.length > 0 || field.value !== this.#draft)) {
      type(composer, "");
      this.#hasEmptied = true;
    }
    this.#acts.forEach((act) => replay(act, composer));
    this.#setActs([]);
    if (this.#isComposing) return false;

    // The composer still holds a message that waits for its files.
    const text = this.#hasEmptied ? paragraphs([composer.value, field.value]) : field.value;
    const shift = text.length - field.value.length;
    const { selectionStart, selectionEnd, selectionDirection } = field;
    const hadFocus = document.activeElement === field;
    this.root.remove();
    composer.value = text;
    composer.setSelectionRange(selectionStart + shift, selectionEnd + shift, selectionDirection);
    if (this.#hasEmptied) type(composer, text);
    if (hadFocus) composer.focus();
    return true;
  }

  #setActs(acts: Act[]): void {
    this.#acts = acts;
    const lines = acts.flatMap((it) => (typeof it === "string" ? it : it.map(({ name }) => name))).filter(Boolean);
    this.#notes.replaceChildren(...lines.map((line) => notice("muted truncate", line)));
  }
}

function type(composer: HTMLTextAreaElement, text: string): void {
  composer.value = text;
  composer.dispatchEvent(new InputEvent("input", { bubbles: true }));
}

function replay(act: Act, composer: HTMLTextAreaElement): void {
  const event = { bubbles: true, cancelable: true };
  if (typeof act === "string") {
    type(composer, paragraphs([composer.value, act]));
    composer.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ...event }));
  } else {
    const clipboardData = new DataTransfer();
    for (const file of act) clipboardData.items.add(file);
    composer.dispatchEvent(new ClipboardEvent("paste", { clipboardData, ...event }));
  }
}

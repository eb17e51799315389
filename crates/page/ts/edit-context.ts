// An editor built on `EditContext` takes text from that alone, and never from the DOM.

interface EditContext extends EventTarget {
  text: string;
  selectionStart: number;
  selectionEnd: number;
  updateText(start: number, end: number, text: string): void;
  updateSelection(start: number, end: number): void;
}

declare const TextUpdateEvent: new (type: string, init: object) => Event;

export function editContextOf(element: Element): EditContext | undefined {
  return (element as { editContext?: EditContext | null }).editContext ?? undefined;
}

/** The browser inserts and deletes text in a context. Every other edit is left to the page. */
export function editInContext(context: EditContext, inputType: string, text = ""): void {
  if (!/^(insertText|deleteContent)/.test(inputType)) return;
  let [start, end] = [context.selectionStart, context.selectionEnd].sort((a, b) => a - b);
  if (start === end && inputType !== "insertText") {
    const character = new Intl.Segmenter().segment(context.text).containing(inputType === "deleteContentBackward" ? start - 1 : start);
    if (!character) return;
    [start, end] = [character.index, character.index + character.segment.length];
  }
  const caret = start + text.length;
  context.updateText(start, end, text);
  context.updateSelection(caret, caret);
  context.dispatchEvent(new TextUpdateEvent("textupdate", { text, updateRangeStart: start, updateRangeEnd: end, selectionStart: caret, selectionEnd: caret }));
}

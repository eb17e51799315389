import { isFrame } from "../frames.ts";
import { focusedElement } from "../tree.ts";
import { isTextField } from "./role.ts";
import { secretOf } from "./secret.ts";

const MAX_SELECTION = 200_000;

/** The selected text, or null when the focus is in a frame, which has to be asked itself. */
export function selectedText(): string | null {
  const focused = focusedElement();
  if (isFrame(focused)) return null;
  if (secretOf(focused)) return "";
  if (isTextField(focused) && focused.selectionStart !== null) {
    return focused.value.slice(focused.selectionStart, focused.selectionEnd ?? undefined).slice(0, MAX_SELECTION);
  }
  return (getSelection()?.toString() ?? "").slice(0, MAX_SELECTION);
}

// Reads the selection. The panel asks this of pages that the user has not yet asked about, so it
// installs nothing: a file cannot return a value, and the next call takes this one away again.
import { isTextField } from "../see/role.ts";
import { secretOf } from "../see/secret.ts";
import { focusedElement } from "../tree.ts";

const MAX_SELECTION = 200_000;

/** Null when the focus is in a frame, which has to be asked itself. */
function selectedText(): string | null {
  // A form's fields may shadow its methods, and `shieldForms` would stay behind.
  const focused = document.activeElement instanceof HTMLFormElement ? document.documentElement : focusedElement();
  if (focused.matches("iframe,frame")) return null;
  if (secretOf(focused)) return "";
  const isInField = isTextField(focused) && focused.selectionStart !== null;
  const text = isInField ? focused.value.slice(focused.selectionStart!, focused.selectionEnd!) : `${getSelection() ?? ""}`;
  return text.slice(0, MAX_SELECTION).toWellFormed();
}

// A list, because two readings may overlap.
const parcels = globalThis as unknown as Record<symbol, (string | null)[] | undefined>;
(parcels[Symbol.for("greenhouse-bridge:selection")] ??= []).push(selectedText());

// Follows the keys that do something other than type or move the focus.
import { ariaRole } from "../see/role.ts";
import { rawValue } from "../see/value.ts";
import { Stage } from "./controls.ts";
import { modifiersOf } from "./pointer.ts";
import { type Tell, type Typing, takesTyping } from "./typing.ts";

/** The browser answers Enter or Space on these with a click. */
const CLICKED_BY_KEY = "a[href],button,summary,input:is([type=button],[type=submit],[type=reset],[type=image],[type=checkbox],[type=radio],[type=file])";
const MOVED_BY_ARROWS = /^(combobox|listbox|option|menu|menuitem|tab|tree|treeitem|slider|radio)$/;

/** Returns whether the key is a step of its own, so that a click which follows is its doing. */
export function followKey(event: KeyboardEvent, focused: Element, typing: Typing, tell: Tell): boolean {
  const { key, isComposing } = event;
  const isField = takesTyping(focused);
  const isStep =
    key === "Enter" ? !focused.matches(CLICKED_BY_KEY) || focused.matches("[type=checkbox],[type=radio]")
    : key === " " ? !isField && !focused.matches(CLICKED_BY_KEY)
    : key.startsWith("Arrow") ? MOVED_BY_ARROWS.test(ariaRole(focused) ?? "") && (!focused.matches("input") || (ariaRole(focused) === "combobox" && !focused.hasAttribute("list") && /Up|Down/.test(key)))
    : key === "Escape";
  if (!isStep || isComposing || focused.localName === "select") return (typing.begin(focused), false);
  typing.end();
  const stage = new Stage();
  const control = stage.describe(stage.controlAt(focused) ?? focused);
  if (!control) return false;
  const press = () => tell({ kind: "press", key: [...modifiersOf(event), key === " " ? "Space" : key].join("+") }, control);
  if (key !== "Enter" || !isField || focused.localName === "input") return (press(), true);
  // Enter starts a line here, unless the page sends the text. An editor takes over the key for both.
  const before = rawValue(focused);
  setTimeout(() => {
    const isSent = focused.localName === "textarea" ? event.defaultPrevented : !!before?.trim() && !rawValue(focused)?.trim();
    if (isSent) press();
  });
  return false;
}

// What the browser does for a real key, and leaves undone for a dispatched one.
import { editContextOf } from "../edit-context.ts";
import { fail } from "../fault.ts";
import type { Key } from "../protocol.ts";
import { topModal } from "../see/modal.ts";
import { nameOf } from "../see/name.ts";
import { isReadOnly, isTextField } from "../see/role.ts";
import { closest, tidy } from "../tree.ts";
import { requireApproval } from "./approval.ts";
import { type InputType, announceValue, edit, selectAll } from "./editing.ts";
import { defaultButtonOf, formOf, siteOf } from "./facts.ts";
import { focus, radioGroup } from "./focus.ts";
import { isCharacter, stroke } from "./keyboard.ts";
import { scrollByKey } from "./scroll.ts";
import { tab } from "./tabbing.ts";

const BUTTONS = "button,summary,input:is([type=button],[type=submit],[type=reset],[type=image])";
const SHORTCUTS: Record<string, InputType | undefined> = {
  z: "historyUndo", Z: "historyRedo", y: "historyRedo", b: "formatBold", i: "formatItalic", u: "formatUnderline",
};
/** The direction of each moving key, and how far it takes a caret. */
const MOVES: Record<string, [sign: number, granularity: string] | undefined> = {
  ArrowLeft: [-1, "character"], ArrowRight: [1, "character"], ArrowUp: [-1, "line"], ArrowDown: [1, "line"],
  Home: [-1, "lineboundary"], End: [1, "lineboundary"], PageUp: [-1, "paragraph"], PageDown: [1, "paragraph"],
};

export function pressKey(target: Element, key: Key): Promise<boolean> {
  const isPressed = key.key === " " && target.matches(`${BUTTONS},input[type=checkbox],input[type=radio]`);
  if (!isPressed && key.key !== "Enter") return stroke(target, key, () => byDefault(target, key));
  // The page hears the key before it takes effect, and may point the link or form elsewhere.
  const site = siteOf(target);
  const activate = () => {
    if (target.isConnected && siteOf(target) !== site) fail({ kind: "target_changed" });
    if (isPressed) (target as HTMLElement).click();
    else enter(target, key, holdsText(target) && !isReadOnly(target));
  };
  return isPressed ? stroke(target, key, undefined, activate) : stroke(target, key, activate);
}

function holdsText(target: Element): boolean {
  return (isTextField(target) && target.type !== "range") || (target as HTMLElement).isContentEditable || !!editContextOf(target);
}

async function byDefault(target: Element, key: Key): Promise<void> {
  const isEditable = holdsText(target) && !isReadOnly(target);
  const move = MOVES[key.key];
  if (key.key === "Tab") tab(target, !!key.shiftKey);
  else if (key.key === "Escape") escape(target);
  else if (move) await moveBy(target, key, ...move);
  else if (key.key === "Backspace" || key.key === "Delete") {
    if (isEditable) edit(target, key.key === "Delete" ? "deleteContentForward" : "deleteContentBackward");
  } else if (key.ctrlKey || key.metaKey) shortcut(target, key.key, isEditable);
  else if (!isCharacter(key)) return;
  else if (isEditable) edit(target, "insertText", key.key);
  else if (target instanceof HTMLSelectElement) await typeAhead(target, key.key);
  else if (key.key === " ") scrollByKey(target, key.shiftKey ? "PageUp" : "PageDown");
}

function enter(target: Element, key: Key, isEditable: boolean): void {
  if (target.matches(`${BUTTONS},a[href],area[href]`)) (target as HTMLElement).click();
  else if (target instanceof HTMLInputElement) submitImplicitly(target);
  else if (isEditable && !key.ctrlKey && !key.metaKey) {
    edit(target, key.shiftKey || target instanceof HTMLTextAreaElement ? "insertLineBreak" : "insertParagraph");
  }
}

/** HTML's implicit submission: by the form's default button, or directly if it has one text field. */
function submitImplicitly(field: HTMLInputElement): void {
  const form = field.form && formOf(field);
  if (!form) return;
  const button = defaultButtonOf(form);
  if (button) return button.click();
  const inputs = (field.getRootNode() as ParentNode).querySelectorAll("input");
  if ([...inputs].filter((input) => input.form === form && holdsText(input)).length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
}

function escape(target: Element): void {
  const popover = [...document.querySelectorAll<HTMLElement>(":popover-open")].findLast((it) => it.popover !== "manual");
  const dialog = closest(target, "dialog:modal") ?? topModal();
  if (target instanceof HTMLInputElement && target.type === "search" && target.value) {
    target.value = "";
    announceValue(target);
  } else if (popover) popover.hidePopover();
  else if (dialog instanceof HTMLDialogElement && dialog.getAttribute("closedby") !== "none") dialog.requestClose();
}

function shortcut(target: Element, letter: string, isEditable: boolean): void {
  const inputType = SHORTCUTS[letter];
  if (letter === "a") selectAll(target);
  else if (["c", "x", "v"].includes(letter)) fail({ kind: "clipboard" });
  else if (inputType && isEditable) edit(target, inputType);
}

async function moveBy(target: Element, key: Key, sign: number, granularity: string): Promise<void> {
  const isArrow = key.key.startsWith("Arrow");
  const radios = radioGroup(target);
  if (radios.length && isArrow) {
    const next = radios.at((radios.indexOf(target as HTMLInputElement) + sign) % radios.length);
    if (next) await requireApproval(target, "", nameOf(next));
    focus(next);
    next?.click();
  } else if (target instanceof HTMLSelectElement) {
    const options = [...target.options].filter((option) => option.selected || !option.matches(":disabled,[hidden]"));
    const distance = isArrow ? 1 : granularity === "paragraph" ? 10 : options.length;
    const at = options.findIndex((option) => option.selected) + sign * distance;
    await choose(target, options[Math.min(Math.max(at, 0), options.length - 1)]);
  } else if (target instanceof HTMLInputElement && (target.type === "range" || (target.type === "number" && granularity === "line"))) {
    step(target, /Up|Right|End/.test(key.key) ? 1 : -1, granularity);
  } else if (holdsText(target)) {
    const wider = granularity === "character" ? "word" : "documentboundary";
    getSelection()?.modify(key.shiftKey ? "extend" : "move", sign < 0 ? "backward" : "forward", key.ctrlKey || key.metaKey ? wider : granularity);
  } else scrollByKey(target, key.key);
}

function step(input: HTMLInputElement, sign: number, granularity: string): void {
  if (input.readOnly) return;
  const before = input.value;
  const [min, max] = [Number(input.min || 0), Number(input.max || 100)];
  if (granularity === "lineboundary") input.valueAsNumber = sign < 0 ? min : max;
  else if (granularity === "paragraph") input.valueAsNumber += (sign * (max - min)) / 10;
  else if (input.step === "any") input.valueAsNumber = (input.valueAsNumber || 0) + sign;
  else input.stepUp(sign);
  if (input.value !== before) announceValue(input);
}

function typeAhead(select: HTMLSelectElement, letter: string): Promise<void> {
  const matches = [...select.options].filter((option) => !option.disabled && option.label.toLowerCase().startsWith(letter.toLowerCase()));
  return choose(select, matches.find((option) => option.index > select.selectedIndex) ?? matches[0]);
}

async function choose(select: HTMLSelectElement, option: HTMLOptionElement | undefined): Promise<void> {
  if (!option || option.index === select.selectedIndex) return;
  await requireApproval(select, "", tidy(option.label, 120));
  select.selectedIndex = option.index;
  announceValue(select);
}

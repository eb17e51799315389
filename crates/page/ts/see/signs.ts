// The signs by which a control is recognised, including one that a page built from plain elements.
import { isFrame } from "../frames.ts";
import { focusedElement } from "../tree.ts";
import type { Handler } from "./handlers.ts";
import { WIDGETS, explicitRole, isEditingHost, isTextField } from "./role.ts";

/** From the surest to the faintest. */
export type Sign = "widget" | "handler" | "focusable" | "cursor" | "item" | "hover" | "drop" | "scroller" | "canvas" | "text";

const NATIVE = new Set(["button", "select", "textarea", "summary", "iframe", "frame", "embed"]);
const POINTING = new Set(["pointer", "grab", "grabbing", "move", "col-resize", "row-resize", "ew-resize", "ns-resize", "zoom-in"]);
export const ICONS = "svg,img,i[class]";
const LISTS = new Set(["ul", "ol", "menu", "tbody"]);
const POPUP_CLASS = /suggest|autocomplete|typeahead|dropdown|menu|options|results|popup|popover|listbox|choices/i;

const BUTTON_CLASS = /(?:(?:^|[\s_-])(?:btn|button|clickable|prev|next|close)|[a-z](?:Btn|Button))(?:\s|$)/;
/** What a container's listener reads to learn which child was clicked. */
const ITEM_KEY = /^data-(id|key|value|val|index|day|date|tab|page|op|url|target|name|type)$/;

const BY_ATTRIBUTE = new Map<string, Sign>([
  ...["onclick", "onmousedown", "onmouseup", "onpointerdown", "ondblclick", "ng-click", "@click", "x-on:click", "wire:click", "hx-post", "hx-delete", "hx-put"].map(
    (name): [string, Sign] => [name, "handler"],
  ),
  ["onmouseover", "hover"], ["onmouseenter", "hover"], ["ondrop", "drop"], ["ondragover", "drop"], ["aria-dropeffect", "drop"],
  ...["data-action", "data-act", "data-cmd", "data-command", "data-href", "data-toggle", "data-dismiss", "data-bs-toggle", "data-bs-dismiss"].map(
    (name): [string, Sign] => [name, "cursor"],
  ),
  ["aria-haspopup", "focusable"], ["aria-expanded", "focusable"],
]);

export function isPointing(cursor: string): boolean {
  return POINTING.has(cursor) || cursor.endsWith(", pointer");
}

/** The surest sign that the element's tag, attributes and listeners give. */
export function signOf(element: Element, tag: string, handler: Handler | undefined): Sign | undefined {
  if (NATIVE.has(tag)) return "widget";
  if (tag === "input") return (element as HTMLInputElement).type === "hidden" ? undefined : "widget";
  if (tag === "a" && element.hasAttribute("href")) return "widget";
  if (tag === "object" && isFrame(element)) return "widget";
  if (tag === "body") return isEditingHost(element) ? "widget" : undefined;
  let sign: Sign | undefined = handler === "press" ? "handler" : handler === "heard" ? undefined : handler;
  for (const name of element.hasAttributes() ? element.getAttributeNames() : []) {
    const given = signOfAttribute(element, tag, name);
    if (given === "widget") return given;
    if (given === "cursor") sign ??= given;
    else if (given && sign !== "handler" && (given === "handler" || sign !== "focusable")) sign = given;
  }
  return sign ?? (tag === "canvas" ? "canvas" : tag === "a" && !element.matches("[name],:empty") ? "cursor" : undefined);
}

function signOfAttribute(element: Element, tag: string, name: string): Sign | undefined {
  switch (name) {
    case "role": {
      const role = explicitRole(element) ?? "";
      return WIDGETS.has(role) ? "widget" : role === "gridcell" ? "item" : undefined;
    }
    case "class":
      return BUTTON_CLASS.test(element.getAttribute(name)!) ? "cursor" : undefined;
    case "jsaction":
    case "hx-get":
      return /click/.test(element.getAttribute(name === "jsaction" ? name : "hx-trigger") ?? "click") ? "handler" : undefined;
    case "contenteditable":
      return isEditingHost(element) ? "widget" : undefined;
    case "xlink:href":
      return tag === "a" ? "widget" : undefined;
    case "controls":
      return element instanceof HTMLMediaElement ? "handler" : undefined;
    case "tabindex":
      return (element as HTMLElement).tabIndex >= 0 ? "focusable" : undefined;
    case "draggable":
      return (element as HTMLElement).draggable ? "handler" : undefined;
    default:
      return BY_ATTRIBUTE.get(name);
  }
}

/** A list that floats over the page, such as an autocomplete's. Its items are what one clicks. */
export function isPopupList(element: Element, tag: string, style: CSSStyleDeclaration, justAppeared: boolean, field?: DOMRect): boolean {
  if (!field && !justAppeared && !LISTS.has(tag) && !element.hasAttributes()) return false;
  const role = element.getAttribute("role");
  if (role === "listbox" || role === "menu") return true;
  const isNamed = POPUP_CLASS.test(`${element.getAttribute("class")} ${element.getAttribute("id")}`);
  const isList = LISTS.has(tag) || isNamed;
  const floats = (it: CSSStyleDeclaration) => it.position === "absolute" || it.position === "fixed";
  if (field && !role && floats(style) && hangsFrom(element, field) && hasUniformChildren(element, 1)) return true;
  if (!isList && (!justAppeared || element.matches("dialog,[role]"))) return false;
  if (justAppeared && tag === "ul" && style.listStyleType === "none" && !element.querySelector("p,a,button,input")) return true;
  const parent = element.parentElement;
  const isSoleContent = LISTS.has(tag) && parent?.childElementCount === 1 && floats(getComputedStyle(parent));
  const followsInput = isList && element.previousElementSibling?.localName === "input";
  return (followsInput || floats(style) || isSoleContent) && hasUniformChildren(element, isList ? 1 : 2);
}

/** The box of the text field that has the focus, from which a list of suggestions may hang. */
export function focusedFieldBox(): DOMRect | undefined {
  const focused = focusedElement();
  return isTextField(focused) ? focused.getBoundingClientRect() : undefined;
}

function hangsFrom(element: Element, field: DOMRect): boolean {
  const { left, top } = element.getBoundingClientRect();
  return Math.abs(left - field.left) <= 40 && top >= field.bottom - 4 && top <= field.bottom + 24;
}

/** A container that listens on behalf of its children. */
export function delegatesToChildren(element: Element, tag: string): boolean {
  if (LISTS.has(tag) || tag === "table" || isRowOfChoices(element, tag)) return true;
  const className = element.firstElementChild?.getAttribute("class");
  const siblings = [element.previousElementSibling, element.nextElementSibling];
  const isOneOfMany = siblings.some((it) => it?.localName === tag && it.getAttribute("class") === element.getAttribute("class"));
  const isItem = (child: Element) => child.getAttribute("class")?.split(" ")[0] === className?.split(" ")[0];
  const areMarked = !!className || !!element.firstElementChild?.getAttributeNames().some((name) => name.startsWith("data-"));
  return areMarked && !isOneOfMany && hasUniformChildren(element, 2) && [...element.children].every(isItem) && !!element.textContent?.trim();
}

/** A child that carries the key by which its container's listener would know it. */
export function isKeyed(element: Element): boolean {
  return element.getAttributeNames().some((name) => ITEM_KEY.test(name)) && !!element.textContent?.trim();
}

/** A row whose cells are what one picks, as in a calendar, a seat map or a rating. */
export function isRowOfChoices(element: Element, tag: string): boolean {
  const first = element.firstElementChild;
  if (!first || element.childElementCount < 3 || element.childElementCount > 50) return false;
  const cells = [...element.children];
  const texts = cells.map((cell) => cell.textContent?.trim() ?? "");
  if (texts.some((text) => text.length > 3)) return false;
  if (tag === "tr") return true;
  if (cells.some((cell) => cell.localName !== first.localName)) return false;
  if (!texts.some(Boolean)) return first.matches(ICONS);
  return texts.every((text) => /^\d*$/.test(text)) || texts.every((text) => /^\p{S}$/u.test(text));
}

function hasUniformChildren(element: Element, least: number): boolean {
  const first = element.firstElementChild;
  if (!first || element.childElementCount < least || !/^(li|div|span|tr|a)$|-/.test(first.localName)) return false;
  for (let child: Element | null = first; child; child = child.nextElementSibling) if (child.localName !== first.localName) return false;
  return true;
}

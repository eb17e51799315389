// Accessible names, after the W3C's accname algorithm. Libraries that implement it cannot see
// into closed shadow roots, and put the value of a password field into the label around it.
import { MAX_DEPTH } from "../fault.ts";
import { childNodesOf, isCustom, probeShadow, referenced, shadowOf, tidy } from "../tree.ts";
import { labelsOf } from "./own-labels.ts";
import { once } from "./reading-once.ts";
import { FIELDS, ariaRole, isTextField, roleOf } from "./role.ts";
import { secretOf } from "./secret.ts";

export { labelsOf };

export const MAX_NAME = 120;
const SILENT = new Set(["script", "style", "template", "noscript", "desc", "iframe"]);
const NOT_FROM_CONTENT = new Set([
  "combobox", "document", "frame", "listbox", "searchbox", "slider", "spinbutton", "textbox",
  "application", "dialog", "alertdialog", "grid", "menu", "menubar", "tablist", "tabpanel", "tree", "region", "log",
]);
const BUTTON_DEFAULTS: Record<string, string | undefined> = { submit: "Submit", reset: "Reset", image: "Submit" };

interface Walk {
  /** The element being named, which adds nothing to its own label. */
  subject: Element;
  followsReferences: boolean;
  /** A hidden element that is referred to is read whole. */
  includesHidden: boolean;
  /** Ignores `aria-hidden`, to get the text that a person sees. */
  bySight: boolean;
  /** Reads as release 0.1 did, to which a label that is `aria-hidden` was empty. */
  isFormer?: boolean;
  /** Inside a label that shows although it is `aria-hidden`. */
  inMutedLabel?: boolean;
}

const walkFor = (subject: Element): Walk => ({ subject, followsReferences: true, includesHidden: false, bySight: false });

/** The accessible name, else the element's own text. */
export function nameOf(element: Element, role = roleOf(element), isFormer = false): string {
  const [known, key] = [namesOf(element), `${role} ${isFormer}`];
  return (known[key] ??= computeName(element, role, isFormer));
}

const namesOf = once((): Record<string, string | undefined> => ({}));

function computeName(element: Element, role: string, isFormer: boolean): string {
  const walk = { ...walkFor(element), isFormer };
  const name = (text: string | null | undefined) => tidy(text, MAX_NAME);
  const fromContent = !NOT_FROM_CONTENT.has(role);
  return (
    name(authored(element, walk, 0)) ||
    name(native(element, walk)) ||
    (fromContent && name(content(element, walk, 0))) ||
    name(element.getAttribute("title")) ||
    name(element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder")) ||
    (fromContent && name(content(element, { ...walk, bySight: true }, 0))) ||
    (role === "frame" ? name(element.getAttribute("name")) : "")
  );
}

/** The name that an author gave to a group, without falling back on its content. */
export function labelOf(element: Element): string {
  const walk = walkFor(element);
  return tidy(authored(element, walk, 0), 80) || tidy(native(element, walk), 80);
}

/** The text that shows in an element. */
export function textOf(element: Element, most = MAX_NAME): string {
  return tidy(content(element, { ...walkFor(element), bySight: true }, 0), most);
}

function authored(element: Element, walk: Walk, depth: number): string {
  if (walk.bySight) return "";
  if (walk.followsReferences && element.hasAttribute("aria-labelledby")) {
    const read = (source: Element) => {
      const inMutedLabel = !walk.isFormer && !!source.closest("[aria-hidden=true]");
      const inner = { ...walk, followsReferences: false, inMutedLabel, includesHidden: !source.checkVisibility({ visibilityProperty: true }) };
      return source === element ? authored(source, inner, depth) || content(source, inner, depth) : part(source, inner, depth + 1);
    };
    const text = (element.ariaLabelledByElements ?? referenced(element, "aria-labelledby")).map(read).join(" ");
    if (text.trim()) return text;
  }
  return element.getAttribute("aria-label")?.trim() ?? "";
}

function native(element: Element, walk: Walk): string {
  const labels = labelsOf(element).map((label) => {
    const inner = { ...walk, includesHidden: !label.checkVisibility() };
    return authored(label, inner, 0) || content(label, inner, 0);
  });
  if (labels.join("").trim()) return labels.join(" ");
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return "Choose File";
    if (!["button", "submit", "reset", "image"].includes(element.type)) return "";
    const own = (element.type === "image" && (element.alt || element.title)) || element.getAttribute("value");
    return own ?? BUTTON_DEFAULTS[element.type] ?? "";
  }
  const caption = element.localName === "fieldset" && element.querySelector(":scope > legend");
  return caption ? content(caption, walk, 0) : alternative(element);
}

function alternative(element: Element): string {
  if (element instanceof SVGElement) return element.querySelector(":scope > title")?.textContent ?? "";
  return element.localName === "img" || element.localName === "area" ? (element.getAttribute("alt") ?? "") : "";
}

function content(element: Element, walk: Walk, depth: number): string {
  if (isTextField(element) || element.localName === "select" || depth > MAX_DEPTH) return "";
  const root = isCustom(element) || !element.firstChild ? probeShadow(element) : shadowOf(element);
  let text = generated(element, "::before");
  for (const node of childNodesOf(element, root)) {
    if (node instanceof Text) text += node.data.slice(0, 2_000).replace(/\s+/g, " ");
    else if (node instanceof Element && node !== walk.subject) text += part(node, walk, depth + 1);
    if (text.length > MAX_NAME * 4 && text.trim().length > MAX_NAME) return text;
  }
  return text + generated(element, "::after");
}

/** What an element adds to the name of one around it. */
function part(element: Element, walk: Walk, depth: number): string {
  const tag = element.localName;
  if (SILENT.has(tag) || tag === "title") return "";
  if (tag === "br") return " ";
  const { display, visibility } = getComputedStyle(element);
  if (!walk.includesHidden) {
    if (display === "none" || visibility !== "visible") return "";
    if (!walk.bySight && !walk.inMutedLabel && element.getAttribute("aria-hidden") === "true") return "";
  }
  const role = ariaRole(element) ?? "";
  // A tree item or a menu item is not named for the branch that hangs from it.
  if (walk.followsReferences && ["group", "menu", "tree"].includes(role) && /item/.test(ariaRole(walk.subject) ?? "")) return "";
  if (FIELDS.has(role) && !/^(checkbox|radio|switch)$/.test(role)) return ` ${embeddedValue(element, walk, depth)} `;
  const given = authored(element, walk, depth) || (walk.bySight || element.matches("[role=presentation],[role=none]") ? "" : alternative(element));
  if (given) return ` ${given} `;
  if (element instanceof HTMLInputElement) return role === "button" ? ` ${element.getAttribute("value") ?? ""} ` : "";
  const text = content(element, walk, depth);
  if (!text.trim() && !walk.bySight && element.hasAttribute("title")) return ` ${element.getAttribute("title")} `;
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

function embeddedValue(field: Element, walk: Walk, depth: number): string {
  if (walk.bySight || secretOf(field)) return "";
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((option) => option.label).join(" ");
  if (isTextField(field)) return field.value;
  return field.getAttribute("aria-valuetext") ?? field.getAttribute("aria-valuenow") ?? content(field, walk, depth);
}

/** The text of a pseudo-element, or its alternative after a slash. Icon fonts' glyphs are dropped. */
function generated(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  const value = style.content;
  if (!value.includes('"') || style.display === "none") return "";
  const tokens = value.replace(/url\("(?:[^"\\]|\\.)*"\)/g, "").match(/"(?:[^"\\]|\\.)*"|\//g) ?? ([] as string[]);
  const strings = tokens.slice(tokens.indexOf("/") + 1).map((token) => token.slice(1, -1));
  const text = strings.join("").replace(/\\[\da-f]+ ?/g, " ").replace(/\\(.)/g, "$1").replace(/\p{Co}/gu, "");
  return style.display === "inline" ? text : ` ${text} `;
}

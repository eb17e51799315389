// ARIA roles, as the browser maps HTML to them.
import { isFrame } from "../frames.ts";
import { closest, isCustom } from "../tree.ts";
import { once } from "./reading-once.ts";

const set = (words: string) => new Set(words.split(" "));

/** Roles that a person operates. */
export const WIDGETS = set(
  "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem",
);
/** Roles that hold a value. */
export const FIELDS = set("checkbox combobox listbox radio searchbox slider spinbutton switch textbox");
export const TOGGLES = set("checkbox menuitemcheckbox menuitemradio radio switch");
/** Roles whose name tells the controls inside from others. */
export const GROUPS = set("alertdialog dialog form group menu navigation radiogroup region search tabpanel toolbar");

const OTHERS = set(
  "alert application article banner cell columnheader complementary contentinfo document figure grid gridcell heading img list listitem log main menubar meter progressbar row rowheader scrollbar separator status table tablist tooltip tree treegrid",
);

const INPUT_ROLES: Record<string, string | undefined> = {
  button: "button", checkbox: "checkbox", file: "button", image: "button", number: "spinbutton",
  radio: "radio", range: "slider", reset: "button", search: "searchbox", submit: "button",
};

const TAG_ROLES = new Map(Object.entries({
  button: "button", summary: "button", textarea: "textbox", option: "option", dialog: "dialog",
  fieldset: "group", form: "form", nav: "navigation", section: "region", search: "search",
  h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
}));

/** The first token of `role` that is a role. `presentation` and `generic` say nothing. */
export function explicitRole(element: Element): string | undefined {
  const tokens = element.getAttribute("role")?.toLowerCase().split(/\s+/);
  return tokens?.find((token) => WIDGETS.has(token) || GROUPS.has(token) || OTHERS.has(token));
}

export const ariaRole = once((element: Element): string | undefined => explicitRole(element) ?? implicitRole(element));

function implicitRole(element: Element): string | undefined {
  const tag = element.localName;
  switch (tag) {
    case "a":
    case "area":
      if (element.hasAttribute("href") || element.hasAttribute("xlink:href")) return "link";
      break;
    case "input": {
      const { type, list } = element as HTMLInputElement;
      const suggests = list && ["text", "search", "email", "tel", "url"].includes(type);
      return suggests ? "combobox" : (INPUT_ROLES[type] ?? "textbox");
    }
    case "select": {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? "listbox" : "combobox";
    }
  }
  return isEditingHost(element) ? "textbox" : TAG_ROLES.get(tag);
}

export function isEditingHost(element: Element): boolean {
  if (element.localName === "body" && document.designMode === "on") return true;
  if (!element.hasAttribute("contenteditable") || !(element as HTMLElement).isContentEditable) return false;
  return !element.parentElement?.isContentEditable;
}

/** The role under which a control is listed. */
export function roleOf(element: Element): string {
  if (isFrame(element)) return "frame";
  const role = ariaRole(element);
  if (role && (WIDGETS.has(role) || explicitRole(element))) return role;
  if (element === document.body || element === document.documentElement) return "document";
  if (element.localName === "td" && closest(element, "[role=grid],[role=treegrid]")) return "gridcell";
  return "clickable";
}

export function isDisabled(element: Element): boolean {
  if (element.matches(":disabled") || (isCustom(element) && element.hasAttribute("disabled"))) return true;
  return closest(element, saysIfDisabled)?.getAttribute("aria-disabled") === "true";
}

const saysIfDisabled = once((element) => element.hasAttribute("aria-disabled"));

export function isReadOnly(element: Element): boolean {
  return element.hasAttribute("readonly") || element.getAttribute("aria-readonly") === "true";
}

export function checkedState(element: Element): boolean | "mixed" | undefined {
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio")) {
    return element.indeterminate ? "mixed" : element.checked;
  }
  const state = element.getAttribute("aria-checked");
  if (state === null) return TOGGLES.has(ariaRole(element) ?? "") ? false : undefined;
  return state === "mixed" ? state : state === "true";
}

/** An `input` or `textarea` that holds text, a number, a date or a colour. */
export function isTextField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  if (element instanceof HTMLTextAreaElement) return true;
  return element instanceof HTMLInputElement && !["button", "checkbox", "file", "hidden", "image", "radio", "reset", "submit"].includes(element.type);
}

// What kind of value a control takes, whatever it is made of.
import type { Nature } from "../protocol.ts";
import { lineage, matches } from "../tree.ts";
import { describe, identify } from "./entry.ts";
import { faceOf, isRendered } from "./face.ts";
import { kindOf } from "./item.ts";
import { once } from "./reading-once.ts";
import { ariaRole, isReadOnly, isTextField } from "./role.ts";
import { choicesAround, toggleState } from "./state.ts";

const ARROW = /[▾▼⌄∨˅▿▽⏷]\s*$/;
const DROPDOWN_CLASS = /(?:^|[\s_-])(?:select|dropdown|picker|combo(?:box)?)(?:$|[\s_-])/i;
const MAX_PEERS = 60;

export function natureOf(element: Element, labelsIn: (list: Element) => string[]): Nature {
  const peers = (group: Element[]) => group.filter((it) => it !== element && isRendered(faceOf(it))).map(describe);
  if (toggleState(element) !== undefined) return { kind: "toggle", peers: peers(groupOf(element)) };
  if (isDropdown(element)) return { kind: "dropdown", labels: labelsIn(element) };
  return isChoice(element) ? { kind: "choice", peers: peers(choicesAround(element)) } : { kind: "other" };
}

/** An option, a tab or a menu's item, among others. */
export function isChoice(element: Element): boolean {
  // Paragraphs that give no sign of being controls are only prose.
  if (element.localName === "p" && identify(element).role === "text") return false;
  return /^(option|tab|menuitem|treeitem|)$/.test(ariaRole(element) ?? "") && !isDropdown(element) && choicesAround(element).length > 1;
}

/** Whether it opens a list of values, and takes no typing. */
export function isDropdown(element: Element): boolean {
  const role = ariaRole(element);
  if (role === "combobox" || role === "listbox") return !(isTextField(element) || (element as HTMLElement).isContentEditable) || isReadOnly(element);
  if (role && role !== "button") return false;
  if (matches(element, "[aria-haspopup=listbox],[aria-haspopup=menu],[aria-haspopup=true]") || ARROW.test(element.textContent ?? "")) return true;
  const classes = `${element.getAttribute("class")} ${element.previousElementSibling ? "" : element.parentElement?.getAttribute("class")}`;
  if (DROPDOWN_CLASS.test(classes) && !/item|option|menu|list|[\s_-]all/i.test(classes)) return true;
  const next = element.nextElementSibling;
  return !!next && next.childElementCount > 1 && !next.checkVisibility() && !next.querySelector("input,p,form") && new Set([...next.children].map(kindOf)).size === 1;
}

const radiosByName = once((root: ParentNode) => Map.groupBy(root.querySelectorAll<HTMLInputElement>("input[type=radio]"), (radio) => radio.name));

/** The toggles that answer the same question as this one, itself included, in the page's order. */
export function groupOf(toggle: Element): Element[] {
  const name = toggle instanceof HTMLInputElement && toggle.type === "radio" ? toggle.name : "";
  if (name) {
    const named = radiosByName(toggle.getRootNode() as ParentNode).get(name) ?? [];
    return named.filter((it) => it.form === (toggle as HTMLInputElement).form).slice(0, MAX_PEERS);
  }
  const role = ariaRole(toggle);
  for (const around of [...lineage(toggle)].slice(1, 5)) {
    if (around.getElementsByTagName("*")[10 * MAX_PEERS]) break;
    const isPeer = (it: Element) => ariaRole(it) === role && (!!role || kindOf(it) === kindOf(toggle)) && toggleState(it) !== undefined;
    const peers = [...around.querySelectorAll(CSS.escape(toggle.localName))].filter(isPeer);
    if (peers.length > 1) return peers.slice(0, MAX_PEERS);
    if (matches(around, "fieldset,form,tr,[role=row],[role=group],[role=radiogroup]")) break;
  }
  return [toggle];
}

// What a form holds, for the card that asks before it is sent.
import { fail } from "../fault.ts";
import type { Form, FormField, Held } from "../protocol.ts";
import { contextOf } from "../see/context.ts";
import { identify } from "../see/entry.ts";
import { faceOf, isRendered } from "../see/face.ts";
import { HEADINGS, ROWS, readingRowsOnce } from "../see/item.ts";
import { captionBefore } from "../see/label.ts";
import { labelOf, textOf } from "../see/name.ts";
import { groupOf } from "../see/nature.ts";
import { knownNumber } from "../see/registry.ts";
import { FIELDS, ariaRole, checkedState, isDisabled, isEditingHost } from "../see/role.ts";
import { secretOf } from "../see/secret.ts";
import { rawValue } from "../see/value.ts";
import { closest, descendants, lineage, matches } from "../tree.ts";
import { activatedBy, factsOf, formOf } from "./facts.ts";

const MAX_FIELDS = 200;
const MAX_TEXT = 20_000;
const MAX_HIDDEN_TEXT = 300;
/** A script's form is looked for in no more of the page than this. */
const MAX_ELEMENTS = 3_000;
const NATIVE = "input:not([type=submit],[type=button],[type=reset],[type=image]),select,textarea";
const GROUPS = "fieldset,[role=group],[role=radiogroup]";
const BOUNDS = `${ROWS},dialog,[role$=dialog],[role=form],article,main,aside,nav,header,body`;
/** In a hidden field, these prove who the user is. */
const PROOF_NAME = /[cx]srf|nonce|session|signature|captcha|viewstate|token|auth(?!or)/i;
const PROOF = /^(?=.*\d)(?=.*[a-z])[\w+/=.-]{24,}$/i;

/** What each field held before the agent first came to it. A number follows its field through a redraw. */
const originals = new WeakMap<Element, string>();
const originalsByNumber = new Map<number | undefined, string>();
/** What each field held when its form was last read for a card. */
let onCard = new Map<Element, string>();
/** Hidden fields that have changed under a card once. A clock in one must not block its form for good. */
const restless = new WeakSet<Element>();

const isField = (it: Element) => matches(it, NATIVE) || (it.hasAttribute("role") && FIELDS.has(ariaRole(it) ?? "") && !it.querySelector(NATIVE)) || isEditingHost(it);
const isHidden = (field: Element) => matches(field, "[type=hidden]") || !isRendered(faceOf(field));
const isRadio = (field: Element) => ariaRole(field) === "radio";

function stateOf(field: Element): string {
  const checked = checkedState(field);
  if (checked !== undefined) return `${checked}`;
  if (field instanceof HTMLInputElement && field.type === "hidden") return field.value;
  return rawValue(field) ?? [...field.querySelectorAll("[aria-selected=true]")].map((it) => textOf(it)).join(", ");
}

/** What the user has changed by hand counts as changed too, but not what the page's script filled in. */
function originalOf(field: Element): string {
  const known = originals.get(field) ?? originalsByNumber.get(knownNumber(field));
  if (known !== undefined) return known;
  if (!field.matches(":user-valid,:user-invalid")) return stateOf(field);
  if (field instanceof HTMLSelectElement) {
    const preset = [...field.options].filter((it) => it.defaultSelected);
    return (preset.length || field.multiple ? preset : [...field.options].slice(0, 1)).map((it) => it.label).join(", ");
  }
  const input = field as HTMLInputElement;
  return checkedState(field) === undefined ? input.defaultValue : `${input.defaultChecked}`;
}

/** To be called before anything is done to a control. */
export function noteOriginals(control: Element): void {
  const own = activatedBy(control) ?? control;
  if (originals.has(own)) return;
  const inForm = [...(formOf(own)?.elements ?? [])].slice(0, MAX_FIELDS);
  for (const field of [...(isRadio(own) ? groupOf(own) : [own]), ...inForm].filter(isField)) {
    const [original, number] = [originalOf(field), knownNumber(field)];
    originals.set(field, original);
    if (number !== undefined) originalsByNumber.set(number, original);
  }
}

/** The fields of a control's form, each with the heading that it is under. */
function fieldsAround(control: Element): Map<Element, string> {
  const form = formOf(activatedBy(control) ?? control);
  if (form) {
    const fields = fieldsIn(form);
    for (const field of form.elements) if (!fields.has(field) && isField(field)) fields.set(field, "");
    return new Map([...fields].filter(([it]) => !it.matches(":disabled") && (!it.hasAttribute("form") || formOf(it) === form)));
  }
  let found = new Map<Element, string>();
  for (const around of lineage(control)) {
    if (around.getElementsByTagName("*")[MAX_ELEMENTS]) break;
    found = new Map([...fieldsIn(around)].filter(([it]) => !formOf(it) && !isHidden(it) && !isDisabled(it)));
    if (found.size > (found.has(control) ? 1 : 0) || matches(around, BOUNDS)) break;
  }
  return found;
}

function fieldsIn(root: Element): Map<Element, string> {
  const fields = new Map<Element, string>();
  let heading = "";
  for (const element of descendants(root)) {
    if (matches(element, HEADINGS)) heading = textOf(element, 80);
    else if (isField(element)) fields.set(element, heading);
  }
  return fields;
}

export function formAround(control: Element): Form | null {
  const found = fieldsAround(control);
  onCard = new Map([...found.keys()].map((field) => [field, stateOf(field)]));
  const isChanged = (field: Element) => onCard.get(field) !== originalOf(field);
  const listed = [...found.keys()].filter((field) => (isHidden(field) ? isSentUnseen(field) : !isRadio(field) || standsForGroup(field)));
  const { submits, field } = factsOf(control);
  const isSubmitted = (submits || field) && !!formOf(activatedBy(control) ?? control);
  // Beside a button such as Delete, fields that nobody has touched are no part of what it does.
  if (!listed.length || !(isSubmitted || field || listed.some(isChanged))) return null;
  const kept = new Set([...new Set([...listed.filter((it) => it === control || isChanged(it)), ...listed])].slice(0, MAX_FIELDS));
  const shown = listed.filter((it) => kept.has(it));
  const fields = readingRowsOnce(() => {
    const names = shown.map(nameOfField);
    return shown.map((it, at): FormField => ({
      name: names[at],
      place: names.indexOf(names[at]) === names.lastIndexOf(names[at]) ? "" : placeOf(it, found.get(it) ?? ""),
      value: heldBy(it),
      is_changed: isChanged(it),
      is_hidden: isHidden(it),
      is_target: it === control,
    }));
  });
  return { fields, unlisted: listed.length - shown.length, is_submitted: isSubmitted };
}

function isSentUnseen(field: Element): boolean {
  return !!field.getAttribute("name") && checkedState(field) !== false && !!stateOf(field);
}

/** A group of radio buttons is one line: that of the chosen one, or else of the first. */
function standsForGroup(radio: Element): boolean {
  if (checkedState(radio)) return true;
  const group = groupOf(radio);
  return group[0] === radio && !group.some(checkedState);
}

function groupName(field: Element): string {
  const group = closest(field, (it) => matches(it, GROUPS) && labelOf(it));
  return group ? labelOf(group) : "";
}

function nameOfField(field: Element): string {
  const label = matches(field, "[type=hidden]") ? "" : isRadio(field) ? groupName(field) || captionBefore(groupOf(field)[0] ?? field, true) : identify(field).name;
  return label || (field.getAttribute("name") ?? "").slice(0, 120);
}

function placeOf(field: Element, heading: string): string {
  const { role, name } = identify(field);
  const row = closest(field, ROWS) ? contextOf(field, role, name, undefined).text : "";
  return [(!isRadio(field) && groupName(field)) || heading, row].filter(Boolean).join(" · ");
}

function heldBy(field: Element): Held {
  const checked = checkedState(field);
  if (isRadio(field)) return { text: checked ? identify(field).name || (field.getAttribute("value") ?? "") : "" };
  if (checked !== undefined) return { ticked: checked === true };
  const text = stateOf(field);
  const isProof = isHidden(field) && (PROOF_NAME.test(field.getAttribute("name") ?? "") || PROOF.test(text));
  if (text && (secretOf(field) || isProof)) return "secret";
  const most = isHidden(field) ? MAX_HIDDEN_TEXT : MAX_TEXT;
  return { text: text.length > most ? `${text.slice(0, most)}…` : text };
}

export function requireSameForm(control: Element): void {
  const now = fieldsAround(control);
  const differs = (field: Element) => (onCard.get(field) ?? "") !== (now.has(field) ? stateOf(field) : "");
  // A page may keep its own proof fresh, such as a captcha's answer, and the card showed none of that.
  const mayChange = (field: Element) => isHidden(field) && (restless.has(field) || heldBy(field) === "secret");
  const changed = [...new Set([...onCard.keys(), ...now.keys()])].filter((field) => differs(field) && !mayChange(field));
  for (const field of changed) restless.add(field);
  if (changed.length) fail({ kind: "target_changed" });
}

// The facts about one control from which Rust writes its line of the outline.
import { frameOrigin } from "../frames.ts";
import type { Entry, Former } from "../protocol.ts";
import { closest, matches, tidy } from "../tree.ts";
import { contextOf, isOwnRow } from "./context.ts";
import { faceOf } from "./face.ts";
import { ROWS, TABLE_ROWS, abridged, cellsOf } from "./item.ts";
import { fieldLabel, toggleLabel } from "./label.ts";
import { MAX_NAME, labelOf, nameOf, textOf } from "./name.ts";
import { isDropdown } from "./nature.ts";
import { keepPortrait, knownNumber, numberOf } from "./registry.ts";
import { FIELDS, ariaRole, checkedState, explicitRole, isDisabled, isReadOnly, roleOf } from "./role.ts";
import { keyedRow, nearbyText, rowOf, rowText } from "./row.ts";
import type { Control, Section } from "./scan.ts";
import { secretOf } from "./secret.ts";
import type { Sign } from "./signs.ts";
import { sliderReadout } from "./slider.ts";
import { drawnToggleState, isDrawnAsChosen, toggleState } from "./state.ts";
import { portraitOf } from "./succession.ts";
import { swatchColour } from "./swatch.ts";
import { reportedValue } from "./value.ts";

interface Identity {
  role: string;
  name: string;
}

const FORMATTED = new Set(["color", "date", "datetime-local", "file", "month", "time", "week"]);
/** Within the 200 characters that an outline shows. */
const MAX_VALUE = 196;
const FLAGS = ["selected", "pressed", "required", "invalid", "current"].map((flag) => [flag, `aria-${flag}`]);
const FLAGGED = `[required],${FLAGS.map(([, attribute]) => `[${attribute}]`)}`;

/** How each element was last listed, which decides the role and name of a few. */
const listings = new WeakMap<Element, Pick<Control, "sign" | "section">>();

export function remember({ element, sign, section }: Control): void {
  listings.set(element, { sign, section });
}

/** The browser's role and name, but for a field that only a label's place names, and a long row. */
export function identify(element: Element, sign = listings.get(element)?.sign): Identity {
  return completed(element, sign, computed(element, sign));
}

export function identityOf(element: Element, sign?: Sign): string {
  return JSON.stringify(identify(element, sign));
}

function computed(element: Element, sign: Sign | undefined, isFormer = false): Identity {
  const role = roleOf(element);
  if (sign === "scroller") return { role: explicitRole(element) ?? "region", name: labelOf(element) };
  if (sign === "drop") return { role, name: labelOf(element) || dropZoneName(element) };
  return { role: sign === "text" && role === "clickable" ? "text" : role, name: nameOf(element, role, isFormer) };
}

function completed(element: Element, sign: Sign | undefined, { role, name }: Identity): Identity {
  if (sign === "scroller" || sign === "drop" || sign === "text") return { role, name };
  if (name) {
    // A row's buttons have lines of their own.
    const isRow = (role === "clickable" || role === "row") && (matches(element, TABLE_ROWS) || !!element.querySelector("button"));
    const isByCells = (isRow || name.length > MAX_NAME) && !FIELDS.has(role) && !matches(element, "[aria-label],[aria-labelledby]");
    return { role, name: (isByCells && abridged(cellsOf(element))) || name };
  }
  if (toggleState(element) !== undefined) return { role, name: toggleLabel(element) };
  return { role, name: FIELDS.has(role) ? fieldLabel(element) : "" };
}

/** A column is known by its heading, not by the cards that pass through it. */
function dropZoneName(zone: Element): string {
  const heading = zone.querySelector("h1,h2,h3,h4,h5,h6,header,[class*=title]:not([draggable] *)");
  const own = [...zone.childNodes].filter((node) => node instanceof Text).map((node) => node.data);
  if (heading) return textOf(heading);
  return tidy(own.join(" ")) || (zone.querySelector("[draggable=true],[class*=drag]") ? "" : textOf(zone, 60));
}

export function describe(element: Element): Entry {
  const { sign, section } = listings.get(element) ?? {};
  const own = computed(element, sign);
  const { role, name } = completed(element, sign, own);
  const twinned = rowOf(element, own.name);
  const isApart = !twinned && (sign === "scroller" || role === "frame" || role === "document");
  const context = isApart ? undefined : contextOf(element, role, name, twinned && isOwnRow(twinned, own.name ? undefined : name) ? twinned : undefined);
  const sections = sectionsOf(section, element);
  // A page that reuses its rows may give this one, with the same button, to another item.
  const id = numberOf(element, twinned ?? (context?.row && !FIELDS.has(role) ? keyedRow(context.row, element) : undefined));
  keepPortrait(id, role === "frame" ? undefined : portraitOf(element, JSON.stringify({ role, name }), sections.at(-1)?.name ?? "", context?.row, FIELDS.has(role) && !!name));
  return {
    id,
    role,
    name,
    value: inWholeWords(reportedValue(element, Infinity)) || undefined,
    secret: secretOf(element),
    states: [...statesOf(element, sign), ...(role === "clickable" && isDropdown(element) ? ["dropdown"] : []), ...(name || role === "frame" ? [] : hintsOf(element))],
    href: role === "link" || element.localName === "a" ? hrefOf(element) : undefined,
    sections,
    row: context?.text || undefined,
    in_row: (!!context?.text && context.isShared) || undefined,
    holder: context?.row && listings.get(context.row)?.sign !== "drop" ? knownNumber(context.row) : undefined,
    frame: role === "frame" ? frameOrigin(element) : undefined,
  };
}

/** A piece of a word beside the cut would read as a word. */
function inWholeWords(value: string): string {
  if (value.length <= MAX_VALUE) return value;
  const half = MAX_VALUE / 2;
  return `${value.slice(0, half).replace(/(?<=\s)\S{1,20}$/, "")}…${value.slice(-half).replace(/^\S{1,20}(?=\s)/, "")}`.toWellFormed();
}

export function describeAsFormerly({ element, sign, preceding }: Control): Former {
  const { role, name } = computed(element, sign, true);
  const row = rowOf(element, computed(element, sign).name);
  const context = row ? rowText(row.element, element) : name || sign === "scroller" || role === "frame" ? "" : nearbyText(element);
  const in_record = closest(element, ROWS)?.parentElement?.querySelector("label,textarea,input:not([type=checkbox],[type=hidden],[type=submit],[type=button])") === null;
  return { name, context, section: sectionsOf(preceding, element).at(-1)?.name ?? "", in_record };
}

export function sectionNameOf({ element, section }: Control): string {
  return sectionsOf(section, element).at(-1)?.name ?? "";
}

/** Everything that a line shows of a control's own state, to tell whether an action changed it. */
export function signatureOf({ element, sign }: Control, identity: Identity): string {
  return JSON.stringify([identity, reportedValue(element, 300), statesOf(element, sign)]);
}

export function hrefOf(element: Element): string | undefined {
  const link = element.localName === "area" ? element : (closest(faceOf(element), (it) => it.localName === "a") ?? element);
  const written = link.getAttribute("href") ?? link.getAttribute("xlink:href");
  if (written === null || written === "#") return;
  const url = link instanceof HTMLAnchorElement ? link.href : URL.parse(written, element.baseURI)?.href;
  return url && /^(https?|mailto|tel):/.test(url) ? url.slice(0, 4_000) : undefined;
}

function statesOf(element: Element, sign: Sign | undefined): string[] {
  const states: string[] = [];
  const checked = checkedState(element);
  if (checked) states.push(checked === true ? "checked" : "mixed");
  const drawn = checked !== undefined || sign === "scroller" || sign === "drop" ? undefined : drawnToggleState(element);
  if (drawn !== undefined) states.push(drawn ? "checked" : "unchecked");
  else if (sign !== "scroller" && sign !== "drop" && isDrawnAsChosen(element)) states.push("selected");
  if (element instanceof HTMLSelectElement) {
    states.push(`options=${element.length}`);
    if (element.multiple) states.push("multiple");
  }
  const isOpen = element.localName === "summary" ? `${!!element.parentElement?.hasAttribute("open")}` : element.getAttribute("aria-expanded");
  if (isOpen) states.push(isOpen === "true" ? "expanded" : "collapsed");
  for (const [flag, attribute] of element.matches(FLAGGED) ? FLAGS : []) {
    const state = element.getAttribute(attribute);
    if ((state && state !== "false") || (flag === "required" && element.hasAttribute(flag))) states.push(flag);
  }
  if (element instanceof HTMLTextAreaElement || element.getAttribute("aria-multiline") === "true") states.push("multiline");
  if (isReadOnly(element)) states.push("readonly");
  if (isDisabled(element)) states.push("disabled");
  if (element instanceof HTMLInputElement && FORMATTED.has(element.type)) states.push(`type=${element.type}`);
  for (const bound of ariaRole(element) === "slider" ? ["min", "max"] : []) {
    const limit = Number.parseFloat(element.getAttribute(bound) ?? element.getAttribute(`aria-value${bound}`) ?? "");
    if (!Number.isNaN(limit)) states.push(`${bound}=${limit}`);
  }
  if (sliderReadout(element)) states.push("slider");
  if (element.getAttribute("draggable") === "true") states.push("draggable");
  if (sign === "scroller") states.push("scrollable");
  if (sign === "drop") states.push("drop-zone");
  if (element.localName === "canvas") states.push("canvas");
  return states;
}

/** For a control with no name, the word that its author knew it by, such as an icon's class. */
function hintsOf(element: Element): string[] {
  const colour = swatchColour(element);
  if (colour) return [`hint=${colour}`];
  const icon = element.querySelector("use,img,i,svg,[class*=icon]");
  const file = (icon?.getAttribute("href") ?? (icon ?? element).getAttribute("src"))?.match(/([\w-]+)(\.\w+)?$/)?.[1];
  const sources = [element.getAttribute("name"), element.getAttribute("id"), file, icon?.getAttribute("class"), element.getAttribute("class")];
  const words = sources.find(Boolean)?.match(/[a-z][\w-]*/gi)?.slice(0, 3).join(".");
  return words ? [`hint=${words.slice(0, 34)}`] : [];
}

const sectionNames = new WeakMap<Section, string>();

function sectionsOf(innermost: Section | undefined, control: Element): Entry["sections"] {
  const sections: Entry["sections"] = [];
  for (let section = innermost; section && sections.length < 5; section = section.outer) {
    const { element, level } = section;
    const name = sectionNames.get(section) ?? (level ? tidy(nameOf(element, "heading"), 80) : labelOf(element));
    sectionNames.set(section, name);
    // A heading that is only the control's own text would say the same thing twice.
    const isRepeat = level > 0 && element.contains(control) && element.textContent?.trim() === control.textContent?.trim();
    if (!isRepeat && (name || !level)) sections.unshift({ role: ariaRole(element) ?? "group", name });
  }
  return sections;
}

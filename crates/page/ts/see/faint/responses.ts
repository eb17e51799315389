// The elements that a style sheet restyles under the pointer, while pressed, or with the focus.
import { HINT, NONE, SURE, type Weight } from "./words.ts";

export interface Response {
  /** A class, id or tag that the element must have, by which the rule is filed. */
  key: string;
  /** Most of a framework's rules are for classes that a page never uses, so each is read on demand. */
  weigh: (element: Element) => Weight;
  /** It would apply to a table's row by its tag alone, which is mostly an aid to reading. */
  isStripe: boolean;
}

export const STATE = /(?<!\\):(?:hover|active|focus-visible|focus)(?![\w-])/;
const RESTYLES = /^(?:background|color|border|text-decoration|box-shadow|outline|opacity|transform|translate|scale|filter|font-weight|fill|stroke)/;
const REVEALS = /^(?:display|visibility|opacity|max-height)$/;
/** A framework's own sheet is often on another origin, but its classes say the same. */
const UTILITY = /(?:^|\s)(?:hover|active|focus):(?:bg|text|border|underline|shadow|opacity|scale|ring|brightness)/;

/** `part` is one selector of a rule. */
export function responseOf(part: string, style: CSSStyleDeclaration): Response | undefined {
  const state = STATE.exec(part);
  const lead = part.slice(0, state?.index).trimStart();
  if (!state || lead.split("(").length !== lead.split(")").length) return;
  const compound = lead.replace(/\([^()]*\)|\[[^\]]*\]/g, (it) => it[0]).split(/[\s>+~]/).at(-1)!;
  const key = /[.#](?:\\.|[\w-])+/.exec(compound)?.[0].replaceAll("\\", "") ?? /^[a-z][\w-]*/.exec(compound)?.[0] ?? (/\[|:(?:is|where)\(/.test(compound) ? "*" : "");
  if (!key) return;
  let read: [selector: string, Weight] | undefined;
  const weigh = (element: Element): Weight => {
    const [selector, weight] = (read ??= meaningOf(lead, part.slice(state.index + state[0].length), style));
    return weight && element.matches(selector) ? weight : NONE;
  };
  return { key, weigh, isStripe: state[0] === ":hover" && /^t[rd]$|^\*$|^\.hover:/.test(key) };
}

/** `lead` and `rest` are the selector before and after the state. */
function meaningOf(lead: string, rest: string, style: CSSStyleDeclaration): [selector: string, Weight] {
  const [, qualifiers, inner] = /^((?:[^\s>+~(]|\([^)]*\))*)(.*)$/s.exec(rest)!;
  const selector = lead + qualifiers.replace(/::?(?:before|after)|::.*/, "").replace(new RegExp(STATE, "g"), "");
  // A reset takes an outline away, or the underline from a separator.
  const isReset = (name: string) => (name.startsWith("outline") && (style.outlineStyle === "none" || style.outlineWidth === "0px")) || (name.startsWith("text-decoration") && qualifiers.includes("::"));
  const declared = [...style].filter((name) => !isReset(name));
  const reveals = !!inner.trim() && declared.some((name) => REVEALS.test(name));
  if (!(reveals || declared.some((name) => RESTYLES.test(name))) || !CSS.supports(`selector(${selector})`)) return [selector, NONE];
  // What shows under the pointer is more often a tip or a row's buttons than a menu.
  return [selector, reveals && !/menu|dropdown|\bul\b/i.test(inner) ? HINT : SURE];
}

/** `filed` has the responses of the element's style sheets, by their keys. */
export function weightOfResponses(element: Element, tag: string, filed: Map<string, Response[]>): Weight {
  const classes = element.getAttribute("class");
  const isInTable = tag === "tr" || tag === "td" || tag === "th";
  let weight = classes?.includes(":") && UTILITY.test(classes) ? (isInTable ? HINT : SURE) : NONE;
  if (!filed.size) return weight;
  const id = element.getAttribute("id");
  for (const key of [tag, "*", ...(id ? [`#${id}`] : []), ...(classes?.split(/\s+/).map((it) => `.${it}`) ?? [])]) {
    for (const response of filed.get(key) ?? []) {
      if (weight < SURE) weight = Math.max(weight, Math.min(response.weigh(element), response.isStripe && isInTable ? HINT : SURE));
    }
  }
  return weight;
}

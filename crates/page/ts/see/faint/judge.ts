// A bare `addEventListener` leaves no trace on its element, so such a control is known by what a
// person would go by. One sure sign lists it, and so do two hints.
import { textIn } from "../../tree.ts";
import { responsesIn } from "../hover-rules.ts";
import { isItem, kindOf } from "../item.ts";
import { once } from "../reading-once.ts";
import { knobSide } from "../state.ts";
import { isAmongChoices, isOfOneKind, sortsColumn, weightAmongCommands, weightAmongKeyed, weightAsFold } from "./company.ts";
import { isIcon, weightAsIcon } from "./icons.ts";
import { weightOfLooks } from "./looks.ts";
import { weightOfResponses } from "./responses.ts";
import { mentionsInScripts } from "./scripts.ts";
import { HINT, NONE, SURE, type Weight, isNamedAsControl, onlyTells, weightOfMarkup, weightOfText } from "./words.ts";

/** A control has no more elements in it than this. */
export const MAX_PARTS = 40;
const MAX_TEXT = 400;
const MAX_INNER = 6;
const NEVER = new Set("html body main nav form fieldset legend table thead tbody tfoot caption ul ol dl menu details dialog pre code kbd hr slot input textarea video audio".split(" "));
const PROSE = /^(?:p|h[1-6]|dt|dd|b|strong|em|u|small|sup|sub|blockquote|figcaption|cite|time|abbr|label)$/;
const PLAIN = /^(?:p|td|b|i|em|strong)$/;
const RUNS = /^(?:td|span|b|i|em|strong|u|small|sup|sub)$/;
const CURSORS = /^(?:copy|zoom-out|context-menu)$/;

const filedIn = once(responsesIn);

export interface Candidate {
  element: Element;
  tag: string;
  style: CSSStyleDeclaration;
  /** The page was seen to add a listener to it. */
  isHeard: boolean;
  /** The control that it is inside. */
  owner?: Element;
}

/** Judges the elements of one scan. */
export class Judge {
  private readonly mentioned = mentionsInScripts();

  /** For an element with no control in it. */
  isControl(candidate: Candidate): boolean {
    const { element, tag, owner } = candidate;
    if (NEVER.has(tag)) return false;
    // The shapes of a chart light up under the pointer too.
    const isShape = tag !== "svg" && element instanceof SVGElement;
    let weight = this.listening(candidate) + Math.min(this.responding(candidate), isShape ? HINT : SURE);
    const text = textIn(element).replace(/\s+/g, " ");
    if (text.length > MAX_TEXT) return false;
    if (weight < SURE) weight += isShape ? weightOfMarkup(element, text, true) : this.appearance(candidate, text);
    if (weight < SURE && this.isDelegated(element, tag)) weight = SURE;
    return weight >= SURE && !(owner && textIn(owner) === textIn(element)) && isFit(element, 0.6);
  }

  /** For an element with controls in it, which is one more only as a row with words of its own. */
  isRow(candidate: Candidate, inner: Element[], faint: Set<Element>): boolean {
    const { element, tag, owner } = candidate;
    if (NEVER.has(tag) || owner || inner.length > MAX_INNER) return false;
    // What is not one of a list more likely listens on behalf of the controls in it.
    const listening = this.listening(candidate);
    let weight = (listening && isItem(element) ? listening : NONE) + (isAmongChoices(element) ? SURE : NONE);
    const responding = weight < SURE ? this.responding(candidate) : NONE;
    // A card lights up for the sake of its link, and often of its buttons. A page that marks those would mark the card too.
    if (responding && !inner.some((it) => it.matches("a[href]"))) {
      weight += inner.every((it) => faint.has(it) || it.matches("[type=checkbox]")) ? responding : HINT;
      weight += Math.min(weightOfMarkup(element, "row", true), HINT);
    }
    if (weight < SURE) return false;
    const own = inner.reduce((rest, it) => rest.replace(textIn(it), ""), textIn(element));
    return own.length <= MAX_TEXT && /[\p{L}\d]/u.test(own) && !element.querySelector("label") && isFit(element, 1 / 3);
  }

  private listening({ element, isHeard }: Candidate): Weight {
    return isHeard ? SURE : (this.mentioned?.(element) ?? NONE);
  }

  private responding({ element, tag }: Candidate): Weight {
    return weightOfResponses(element, tag, filedIn(element.getRootNode()));
  }

  /** An item of a list that listens for all of them. */
  private isDelegated(element: Element, tag: string): boolean {
    const list = this.mentioned && tag !== "td" && tag !== "th" ? element.parentElement : null;
    const holder = list?.localName === "tbody" && !this.mentioned!(list) ? list.parentElement : list;
    if (!holder || holder === document.body || this.mentioned!(holder) < SURE) return false;
    if (tag === "li" || tag === "tr") return !element.querySelector("th");
    const isOneOfMany = [holder.previousElementSibling, holder.nextElementSibling].some((it) => it && kindOf(it) === kindOf(holder) && this.mentioned!(it));
    return !isOneOfMany && element.hasAttributes() && isOfOneKind(holder);
  }

  private appearance({ element, tag, style, owner }: Candidate, text: string): Weight {
    const hasAttributes = element.hasAttributes();
    // With nothing to select it by, a paragraph, a cell or an emphasis is text, unless it is a glyph.
    if (!hasAttributes && text.length > 3 && PLAIN.test(tag) && !isAmongChoices(element)) return NONE;
    const isProse = PROSE.test(tag) || /^h[1-6]$/.test(element.parentElement?.localName ?? "");
    if ((tag === "th" || (hasAttributes && element.getAttribute("role") === "columnheader")) && sortsColumn(element, text)) return SURE;
    if (isAmongChoices(element) || (tag.includes("-") && isNamedAsControl(tag))) return SURE;
    let weight = hasAttributes ? weightOfMarkup(element, text, isProse) : NONE;
    if (hasAttributes && !isProse && !onlyTells(element)) weight += weightAmongKeyed(element, tag, text);
    if (text.length <= 30) weight += weightAsIcon(element, tag, text);
    if (!text) return weight + (element.firstElementChild && knobSide(element) ? SURE : NONE) + (hasAttributes && CURSORS.test(style.cursor) ? SURE : NONE);
    if (!RUNS.test(tag)) weight += weightAsFold(element, text);
    // The parts of a small control share its look and its words.
    if (weight >= SURE || (!hasAttributes && (isProse || tag === "td")) || (owner && owner.clientHeight < innerHeight / 3)) return weight;
    weight += weightOfLooks(element, tag, style, text) + (hasAttributes && CURSORS.test(style.cursor) ? SURE : NONE);
    const worded = isProse || tag === "th" ? NONE : weightOfText(text);
    if (!worded) return weight;
    const first = element.firstElementChild;
    return weight + worded + (first && tag !== "li" && isIcon(first, first.localName) ? HINT : weightAmongCommands(element, tag, text));
  }
}

/** `share` is of the view's height. What is higher is a pane or a backdrop. */
function isFit(element: Element, share: number): boolean {
  return element.getBoundingClientRect().height <= Math.max(innerHeight * share, 100) && !element.closest("pre,code");
}

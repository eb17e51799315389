// What an element's own style makes of it: a button, a link, or something that is not for selecting.
import { parentOf } from "../../tree.ts";
import { kindOf } from "../item.ts";
import { channels } from "../legibility.ts";
import { isOfOneKind } from "./company.ts";
import { HINT, NONE, SURE, type Weight, isCommand, onlyTells } from "./words.ts";

const MAX_LABEL = 40;
/** A badge is lower than this, and a card higher. */
const [MIN_HEIGHT, MAX_HEIGHT] = [26, 64];
const MAX_WIDTH = 320;
const TITLE_BARS = "[class*=head i],[class*=title i],[class*=footer i],:has(> :is(h1,h2,h3,h4,h5,h6))";

export function weightOfLooks(element: Element, tag: string, style: CSSStyleDeclaration, text: string): Weight {
  if (!text || text.length > 2 * MAX_LABEL) return NONE;
  const unselectable = style.userSelect === "none" ? weightAsUnselectable(element, text) : NONE;
  // A badge's class is cheaper to read than its style.
  if (onlyTells(element)) return NONE;
  const isLabel = text.length <= MAX_LABEL && /^(div|span|li)$|-/.test(tag) && element.childElementCount <= 2;
  const weight = unselectable + (isLabel ? weightAsButton(element, style, text) || weightAsLink(element, style, text) : NONE);
  const wrapper = element.previousElementSibling || element.nextElementSibling ? element : (element.parentElement ?? element);
  return weight && !onlyTells(wrapper) ? weight : NONE;
}

/** A page keeps a control's text from being selected by a double click. It does so for line numbers too. */
function weightAsUnselectable(element: Element, text: string): Weight {
  const isBeside = (it: Element | null) => !!it && kindOf(it) === kindOf(element) && it.getBoundingClientRect().top === element.getBoundingClientRect().top;
  const isKey = /^\d+$/.test(text) && !element.matches("td") && (isBeside(element.previousElementSibling) || isBeside(element.nextElementSibling));
  if (!isKey && !/\p{L}|\p{So}/u.test(text)) return NONE;
  const isUnselectable = (it: Element | null) => !!it && getComputedStyle(it).userSelect === "none";
  const parent = parentOf(element);
  if (!isUnselectable(parent)) return SURE;
  if (parent === document.body || isUnselectable(parentOf(parent!))) return NONE;
  // A bar of tabs says it once for all of them.
  return isOfOneKind(parent!) ? SURE : NONE;
}

function weightAsButton(element: Element, style: CSSStyleDeclaration, text: string): Weight {
  const { offsetHeight: height = 0 } = element as HTMLElement;
  if (height < 20 || height > MAX_HEIGHT) return NONE;
  const isFilled = !!channels(style.backgroundColor)?.[3] || style.backgroundImage.includes("gradient");
  if (!isFilled && (style.borderLeftStyle === "none" || style.borderTopStyle === "none")) return NONE;
  const isCentred = style.textAlign === "center" || style.justifyContent === "center";
  const [width, padding] = [(element as HTMLElement).offsetWidth, Number.parseFloat(style.paddingLeft)];
  if (padding < 4 && !isCentred) return NONE;
  const fitsItsText = isCentred || width <= 2 * padding + (text.length + 4) * Number.parseFloat(style.fontSize) * 0.7;
  // "Open" is also what a ticket is.
  if (isCommand(text) && (height >= MIN_HEIGHT || !/^open$/i.test(text))) return SURE;
  const isShaped = style.borderTopLeftRadius !== "0px" || style.boxShadow !== "none" || style.borderTopStyle === "outset" || style.display.startsWith("inline-") || isVivid(style.backgroundColor);
  const isFigure = !/\p{L}{2}|\p{Lo}/u.test(text) || /[:.!]$|: /.test(text) || (width <= height * 1.2 && /^\p{Lu}{2}$/u.test(text));
  if (!fitsItsText || width > MAX_WIDTH || isFigure || height < MIN_HEIGHT || Number.parseFloat(style.fontSize) < 13) return NONE;
  if (element.matches(TITLE_BARS)) return NONE;
  const isRoomy = Number.parseFloat(style.paddingTop) >= 5 || height >= 32;
  return isShaped && isRoomy && !element.closest("td,p") ? SURE : HINT;
}

function weightAsLink(element: Element, style: CSSStyleDeclaration, text: string): Weight {
  const isUnderlined = style.textDecorationLine === "underline" && style.textDecorationStyle === "solid";
  if (!isUnderlined && !isCommand(text)) return NONE;
  const parent = parentOf(element);
  const isColoured = !!parent && getComputedStyle(parent).color !== style.color && isVivid(style.color);
  return (isUnderlined ? HINT : NONE) + (isColoured && !/^open$/i.test(text) ? HINT : NONE);
}

function isVivid(colour: string): boolean {
  const [red, green, blue, alpha] = channels(colour) ?? [0, 0, 0, 0];
  return alpha * (Math.max(red, green, blue) - Math.min(red, green, blue)) > 60;
}

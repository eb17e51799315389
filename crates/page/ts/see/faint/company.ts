// What an element's neighbours make of it: one of several choices, a column to sort by, or the head of a fold.
import { textIn } from "../../tree.ts";
import { kindOf } from "../item.ts";
import { once } from "../reading-once.ts";
import { isMarked } from "../state.ts";
import { HINT, NONE, SURE, type Weight, isCommand, keyOf } from "./words.ts";

const MAX_CHOICES = 60;
const MAY_BE_MARKED = "[class*=activ i],[class*=select i],[class*=current i],[class*=chosen i],[class*=check i],[class$=on],[aria-current],[data-state],[data-active],[data-selected]";
/** Things of which one is current, though nobody chose it. */
const SHOWS_PROGRESS = /step|crumb|progress|timeline|slide\b|carousel-item|pane|status|badge|star|rating|line\b/i;
const OPERATED = "a[href],button,select,textarea,summary";
const SORT_GLYPH = /[▲▼△▽▴▾↑↓⇅↕⬍⇵⏶⏷]/;
const SORT_WORD = /sort|\b(?:asc|desc)\b/i;
const UNSORTED = /no-?sort|un-?sortable|not-sortable|sort\w*(?:-|=")(?:false|disabled)|sorting_disabled/i;
const FOLD_GLYPH = /^[▸▶►▹▾▼▿›⌄+]|[▸▶►▹▾▼▿›⌄+]$/;
const FOLD_WORD = /accordion|collaps|faq|question|expand|fold|toggle|spoiler|disclos/i;

/** The children that are choices, since they are alike and one of them is marked as chosen. */
const choicesIn = once((parent): Set<Element> | undefined => {
  if (!parent.firstElementChild?.nextElementSibling || parent.childElementCount > MAX_CHOICES) return;
  const marked: Element[] = [];
  for (let child: Element | null = parent.firstElementChild; child; child = child.nextElementSibling) {
    if (child.matches(MAY_BE_MARKED) && (isMarked(child) || (child.getAttribute("aria-current") ?? "false") !== "false")) marked.push(child);
  }
  const [chosen] = marked;
  if (!chosen || SHOWS_PROGRESS.test(`${parent.getAttribute("class")} ${parent.getAttribute("aria-label")} ${chosen.getAttribute("class")}`)) return;
  if (marked.length > 1 && !/select|check|chosen/i.test(chosen.getAttribute("class") ?? "")) return;
  const isAlike = (it: Element) => it.localName === chosen.localName && (it.classList.length ? chosen.classList.contains(it.classList[0]) : chosen.classList.length <= 1);
  const alike = [...parent.children].filter((it) => isAlike(it) && it.checkVisibility());
  // Among links, the one that is marked is the page that is showing.
  const isMenu = alike.some((it) => it.matches(OPERATED) || [...it.querySelectorAll(OPERATED)].some((inner) => textIn(inner) === textIn(it)));
  return alike.length > marked.length && !isMenu ? new Set(alike) : undefined;
});

/** Whether an element has several children, all alike. */
export const isOfOneKind = once((parent): boolean => parent.childElementCount > 1 && new Set([...parent.children].slice(0, MAX_CHOICES).map(kindOf)).size === 1);

export function isAmongChoices(element: Element): boolean {
  const parent = element.parentElement;
  return !!parent && !!choicesIn(parent)?.has(element);
}

function hasSortMark(head: Element): boolean {
  const markup = (head.cloneNode() as Element).outerHTML;
  if (UNSORTED.test(markup)) return false;
  const drawn = ["::before", "::after"].map((pseudo) => getComputedStyle(head, pseudo).content);
  return SORT_WORD.test(markup) || SORT_GLYPH.test(`${head.textContent}${drawn}`) || !!head.querySelector("[class*=sort i],[class*=caret i],[class*=arrow i]");
}

const sortersIn = once((row): Set<Element> => {
  const heads = [...row.children].slice(0, MAX_CHOICES);
  if (!heads.every((it) => it.matches("th,[role=columnheader],:empty"))) return new Set();
  const marked = heads.filter(hasSortMark);
  // One mark shows the present order, which any column may take over. Several show which columns can.
  const isEach = marked.length === 1 || (!marked.length && /sort/i.test(row.closest("table")?.getAttribute("class") ?? ""));
  const hasOwnControl = (it: Element) => !!it.querySelector(OPERATED);
  return new Set(isEach && !heads.some(hasOwnControl) ? heads.filter((it) => !UNSORTED.test((it.cloneNode() as Element).outerHTML)) : marked);
});

export function sortsColumn(head: Element, text: string): boolean {
  return !!text && !!head.parentElement && sortersIn(head.parentElement).has(head);
}

function isFoldedAway(element: Element | null): boolean {
  if (!element || !/^(div|p|ul|ol|dd|section|tr)$/.test(element.localName) || (element as HTMLElement).offsetHeight > 1) return false;
  return !!textIn(element) && getComputedStyle(element).display !== "contents" && !element.matches("[role$=dialog],[role=alert],[role=tooltip],[class*=error i],[class*=modal i]");
}

/** The short text before something that is folded away, if there is more to go by than that. */
export function weightAsFold(element: Element, text: string): Weight {
  if (!/\p{L}/u.test(text) || text.length > 150) return NONE;
  const parent = element.parentElement;
  const isShut = isFoldedAway(element.nextElementSibling);
  // The one that is open is known by the others.
  if (!parent || (!isShut && !(element.nextElementSibling && element.hasAttribute("class") && foldsBeside(element, parent)))) return NONE;
  const isSaidToFold = FOLD_GLYPH.test(text) || FOLD_WORD.test(`${element.getAttribute("class")} ${parent.getAttribute("class")}`) || !!element.querySelector("[class*=chevron i],[class*=caret i]");
  const isHead = element.matches("h1,h2,h3,h4,h5,h6,dt,[class*=head i],[class*=title i]");
  return isSaidToFold || (isShut && isHead && foldsBeside(element, parent)) ? SURE : NONE;
}

/** Whether a like head, beside this one or in the item beside its own, is shut. */
function foldsBeside(head: Element, item: Element): boolean {
  const others = [head.nextElementSibling?.nextElementSibling, head.previousElementSibling?.previousElementSibling];
  if (item.firstElementChild === head) others.push(item.nextElementSibling?.firstElementChild, item.previousElementSibling?.firstElementChild);
  return others.some((it) => it && kindOf(it) === kindOf(head) && isFoldedAway(it.nextElementSibling));
}

/** One of a row of short items that each carry a key for a listener, or among which the focus roves. */
export function weightAmongKeyed(element: Element, tag: string, text: string): Weight {
  const isShort = tag === "td" ? /^\d{1,2}$/.test(text) : tag !== "tr" && text.length <= 40;
  const others = isShort ? [element.previousElementSibling, element.nextElementSibling].filter((it) => it && kindOf(it) === kindOf(element)) : [];
  if (!others.length) return NONE;
  if (element.getAttribute("tabindex") === "-1" && others.some((it) => it!.hasAttribute("tabindex"))) return SURE;
  const key = keyOf(element);
  // A virtual list numbers its rows for its own sake.
  return key && !key.endsWith("index") && others.every((it) => it!.hasAttribute(key)) ? HINT : NONE;
}

/** A command next to another, as in "Edit Delete". */
export function weightAmongCommands(element: Element, tag: string, text: string): Weight {
  const isOneToo = (it: Element | null) => it?.localName === tag && textIn(it) !== text && textIn(it).split(" ").length <= 2 && isCommand(textIn(it));
  return (tag === "span" || tag === "div") && !SHOWS_PROGRESS.test(element.getAttribute("class") ?? "") && text.split(" ").length <= 2 && (isOneToo(element.previousElementSibling) || isOneToo(element.nextElementSibling)) ? HINT : NONE;
}

// Where something could be dropped. A listener for that seldom leaves a trace, so this goes by looks.
import { lineage } from "../tree.ts";

const DROP_CLASS = /drop(?!down|-down|-?shadow|cap)|sortable|kanban|lane\b|column|bucket|zone|trash|target|\bbin\b/i;
const FILE_ZONE = /drop[-_]?(zone|area)|file[-_]?drop|upload[-_]?(zone|area)/i;
const INVITATION = /^\W*(or )?(drag|drop)\b.{0,40}\b(files?|images?|photos?|documents?|attachments?|pdf|csv|here|upload)\b|拖.{0,12}(文件|图片|上传|此处|这里)/i;
const MAX_INVITATION = 160;
const MAX_ALIKE = 12;

/** On a page with something to drag, a box whose class, label or outline suggests that it takes drops. */
export function looksLikeDropZone(element: Element, style: CSSStyleDeclaration): boolean {
  const hasAttributes = element.hasAttributes();
  if (hasAttributes && DROP_CLASS.test(`${element.getAttribute("class")} ${element.getAttribute("id")}`)) return true;
  if (!element.firstElementChild && /\bdrop\b|拖/i.test(element.textContent ?? "")) return true;
  // Without an attribute to select it by, a box is seldom styled apart from its neighbours.
  return hasAttributes && /^(div|ul|ol|section)$/.test(element.localName) && style.borderLeftStyle === "dashed";
}

/** Files come from outside, so a zone for them needs nothing on the page to drag. A drop on its words reaches it. */
export function invitesFiles(element: Element, tag: string): boolean {
  if (tag === "div" && isMarkedForFiles(element)) return !isMarkedForFiles(element.parentElement);
  const first = element.firstChild;
  if (!(first instanceof Text) || first.length > MAX_INVITATION || !INVITATION.test(first.data)) return false;
  return ![...lineage(element)].slice(1, 4).some(isMarkedForFiles);
}

function isMarkedForFiles(element: Element | null): boolean {
  return !!element?.hasAttributes() && FILE_ZONE.test(`${element.getAttribute("class")} ${element.id}`);
}

/** The columns of the board that a card is on, and the nearly empty boxes near it. */
export function placesFor(card: Element, cards: Set<Element>): Element[] {
  const near = [...lineage(card)].slice(0, 3).filter((it) => it !== document.body && it !== document.documentElement);
  const neighbours = near.map((it) => [...(it.parentElement?.children ?? [])]).map((all) => (all.length > 2 * MAX_ALIKE ? [] : all));
  const cardsIn = (box: Element) => [...cards].filter((it) => box.contains(it)).length;
  const kind = (it: Element) => `${it.localName} ${it.getAttribute("class")?.split(" ")[0]}`;
  const likenesses = near.map((own, at) => (at ? neighbours[at].filter((it) => kind(it) === kind(own)) : []));
  // Like boxes with one card in each are the rows of a list, and the card is their handle.
  const isBoard = (alike: Element[]) => alike.length > 1 && alike.length <= MAX_ALIKE && alike.some((it) => cardsIn(it) !== 1 || it.querySelector("h2,h3,h4"));
  return [...(likenesses.find(isBoard) ?? []), ...neighbours.flat().filter((it) => isEmptyBox(it) && !cardsIn(it))];
}

function isEmptyBox(element: Element): boolean {
  if (!element.matches("div,ul,ol,section,td") || element.querySelector("a,button,input,select,textarea")) return false;
  const { borderLeftWidth, backgroundColor } = getComputedStyle(element);
  const isDrawn = borderLeftWidth !== "0px" || backgroundColor !== "rgba(0, 0, 0, 0)";
  return isDrawn && element.clientHeight >= 30 && (element.textContent?.trim().length ?? 0) <= 60;
}

// The words that stand for a picture, such as a status that a table shows as a dot.
import { matches, textIn, tidy } from "../tree.ts";

const MAX_WORDS = 60;

/** What an element with no text of its own is called. One with no size counts only in a table's cell. */
export function iconText(element: Element, inCell: boolean): string {
  if (!element.hasAttributes() && element.localName !== "svg") return "";
  const isVector = element instanceof SVGSVGElement;
  const drawn = isVector ? element.querySelector(":scope > title")?.textContent : element.localName === "img" ? element.getAttribute("alt") : null;
  const given = element.getAttribute("aria-label") || drawn || element.getAttribute("title");
  if (!given || element.querySelector("input,select,textarea,button,a,text,iframe,img[alt]")) return "";
  const own = isVector ? "" : textIn(element).replace(/[\p{Co}\s]/gu, "");
  if (own || matches(element, "input,select,textarea,iframe") || !element.checkVisibility({ visibilityProperty: true })) return "";
  const { width, height } = element.getBoundingClientRect();
  return inCell || (width > 2 && height > 2 && height <= 64) ? tidy(given, MAX_WORDS) : "";
}

// How far a heading reaches. The controls after a card or a column are not under its title.
import { matches } from "../tree.ts";
import { HEADINGS, kindOf } from "./item.ts";

export const SECTIONING = "section,article,aside,nav,main,form,dialog,fieldset,details,li,td,[role$=dialog],[role=tabpanel],[role=region]";
const TITLE_BARS = "header,hgroup,summary,legend,caption,thead,[class*=head i],[class*=title i],[class*=toolbar i]";

/** Whether a heading that is inside an element ends with it, rather than being the title of what follows. */
export function endsSection(element: Element, heading: Element, hasControls: boolean): boolean {
  if (matches(element, SECTIONING)) return true;
  if (matches(element, TITLE_BARS) || matches(element, "html,body")) return false;
  const isCard = [element.previousElementSibling, element.nextElementSibling].some((it) => it && kindOf(it) === kindOf(element) && it.querySelector(HEADINGS)?.localName === heading.localName);
  if (!hasControls) return isCard && !!element.getAttribute("class") && element.childElementCount > 1;
  // A title with its buttons beside it is a bar above the content.
  const [outer, own] = [element, heading].map((it) => it.getBoundingClientRect());
  const isBar = /flex|grid/.test(getComputedStyle(element).display) ? outer.height <= own.height * 2 + 48 : outer.bottom - own.bottom < 12;
  return isCard || !isBar;
}

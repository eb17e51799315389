// Icons and glyphs that do something, unlike those that adorn a label or report a state.
import { childCountOf, once } from "../reading-once.ts";
import { HINT, NONE, SURE, type Weight, captionIn, isCommand, onlyTells } from "./words.ts";

const CROSS = /^[×✕✖╳⨯❌xX]$/u;
const TOOL = /^(?:[☰≡⋮⋯✎✏🖉🗑⚙🔍🔎↻⟳↺🔄📋]|•••|···)$/u;
const FAVOURITE = /^[☆♡🤍]$/u;
const PAIRS = ["‹›", "«»", "<>", "◀▶", "◄►", "◂▸", "←→", "❮❯", "〈〉", "⟨⟩", "-+", "−+", "–+", "➖➕", "▲▼", "↑↓"];
const TOOL_NAME = /(?:^|[\s_/#-])(?:trash|bin|delete|remove|edit|pencil|pen|bars|menu|ellipsis|more|dots|kebab|cog|gear|settings|copy|download|share|refresh|reload|add|plus|minus|reply|print|search|filter|play|pause)(?:$|[\s_.-])/i;
const CROSS_NAME = /(?:^|[\s_/#-])(?:close|times|xmark|cancel|clear)(?:$|[\s_.-])|(?:bi|lucide|feather|icon|fa|ti|ph)-x(?:$|[\s-])/i;
const PAGER_NAME = /(?:chevron|angle|arrow|caret)[_-](left|right)/;
const ICON_CLASS = /icon|material-symbols|(?:^|\s)(?:fa|bi|mdi|ti|ph|ri|bx)-/i;
const STATUS = /\d|ed$|^(?:on|off)line|^(?:in)?active|^(?:ok|yes|no|new|open|error|warning|info|success|pending|busy|away|done|high|medium|low|loading|unread|required|private|public)\b|已/i;
const MAX_SIZE = 64;

/** Whether a cross in this table or list means "no". */
const hasTicks = once((list) => /[✓✔✅☑]/.test(list.textContent ?? "") || !!list.querySelector(":is(i,svg)[class*=check]"));

export function isIcon(element: Element, tag: string): boolean {
  return tag === "svg" || tag === "img" || ICON_CLASS.test(element.getAttribute("class") ?? "") || tag.endsWith("-icon");
}

export function weightAsIcon(element: Element, tag: string, text: string): Weight {
  const glyph = text.replace("\ufe0f", "");
  const isDrawn = isIcon(element, tag);
  // An icon font's ligature is a word, and a vector's text is its title.
  if (isDrawn ? tag !== "svg" && !/^[a-z_]*$|^[^\p{L}\d]{1,2}$/u.test(glyph) : element.firstElementChild || !/^(?:[^\p{L}\d]{0,3}|x|X)$/u.test(glyph)) return NONE;
  const name = isDrawn ? nameOf(element, text) : "";
  const isCross = CROSS.test(glyph) || CROSS_NAME.test(name);
  const isTool = TOOL.test(glyph) || TOOL_NAME.test(name);
  const caption = tag === "img" || element.matches("[role=img],abbr") ? "" : captionIn(element);
  const isPaired = hasOpposite(element, glyph, name);
  if (!(isCross || isTool || isPaired || caption || FAVOURITE.test(glyph)) || onlyTells(element)) return NONE;
  const { width, height } = element.getBoundingClientRect();
  if (height > MAX_SIZE || height < 8 || (!text && width > MAX_SIZE)) return NONE;
  if (isPaired) return SURE;
  // Several in a row are a rating, which is mostly only shown.
  if (FAVOURITE.test(glyph)) return [element.previousSibling, element.nextSibling, element.previousElementSibling, element.nextElementSibling].some((it) => /^\s*[★☆♥♡]+\s*$/u.test(it?.textContent ?? "")) ? HINT : SURE;
  const place = placeOf(element);
  if (isCross) {
    const list = element.closest("table,ul,ol");
    if ((list && hasTicks(list)) || tag === "td" || tag === "th") return NONE;
    if (/x/i.test(glyph)) return place === "afloat" || (place === "apart" && tag === "span" && element.hasAttribute("class")) ? SURE : NONE;
  }
  if (place === "adorning") return NONE;
  if (isCross || isTool) return SURE;
  return STATUS.test(caption) ? NONE : element.closest("td,p") ? HINT : SURE;
}

function nameOf(icon: Element, ligature: string): string {
  const file = (icon.querySelector("use")?.getAttribute("href") ?? icon.getAttribute("src") ?? "").match(/[#/]?[\w-]+(?:\.\w+)?$/)?.[0];
  return [icon.getAttribute("class"), icon.getAttribute("data-icon"), icon.getAttribute("data-lucide"), file, icon.getAttribute("alt"), ligature].join(" ");
}

/** An arrow or a plus alone is a separator or a mark. With its opposite it steps through something. */
function hasOpposite(element: Element, glyph: string, name: string): boolean {
  const opposites = glyph.length === 1 ? PAIRS.filter((pair) => pair.includes(glyph)).map((pair) => pair.replace(glyph, "")) : [];
  const side = PAGER_NAME.exec(name)?.[1];
  const parent = element.parentElement;
  if ((!opposites.length && !side) || !parent || childCountOf(parent) > 12 || parent.closest("th,p") || element.matches("td,kbd")) return false;
  const isOpposite = (it: Element) => (side ? (PAGER_NAME.exec(it.getAttribute("class") ?? it.textContent ?? "")?.[1] ?? side) !== side : opposites.includes(it.textContent?.trim() ?? ""));
  return [...parent.children].some(isOpposite);
}

/** Where an icon stands with respect to the words around it. */
function placeOf(icon: Element): "afloat" | "apart" | "adorning" {
  let unit = icon;
  for (let left = 2; left-- && unit.parentElement && childCountOf(unit.parentElement) === 1 && unit.parentElement.textContent?.trim() === unit.textContent?.trim(); ) unit = unit.parentElement;
  const { float, position } = getComputedStyle(unit);
  if (float === "right" || position === "absolute" || position === "fixed") return "afloat";
  if (unit.matches("td") || unit.parentElement === document.body) return "apart";
  const [before, after] = [wordsBeside(unit, "previousSibling"), wordsBeside(unit, "nextSibling")];
  if (before && after) return before instanceof Text || after instanceof Text || /^\W?\d/.test(after.textContent!.trim()) ? "adorning" : "apart";
  // A menu's icon leads the title of its bar.
  if (after) return /[☰≡]|bars|menu/.test(`${icon.textContent} ${icon.getAttribute("class")}`) ? "apart" : "adorning";
  const words = before?.textContent?.trim() ?? "";
  return (before instanceof Text && /^\d+$/.test(words)) || (isCommand(words) && !words.includes(" ")) ? "adorning" : "apart";
}

function wordsBeside(unit: Element, side: "previousSibling" | "nextSibling"): Node | undefined {
  for (let node = unit[side], left = 8; node && left--; node = node[side]) {
    const isWorded = node instanceof Element ? !isIcon(node, node.localName) && !node.matches("script,style,button,a") : node instanceof Text;
    if (isWorded && /[\p{L}\d]/u.test(node.textContent ?? "")) return node;
  }
}

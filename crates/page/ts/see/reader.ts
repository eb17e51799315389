// The visible text of a document as blocks, from which Rust writes Markdown.
import { MAX_DEPTH, checkSize } from "../fault.ts";
import { shieldForms } from "../forms.ts";
import { frameOrigin, isFrame } from "../frames.ts";
import type { Block, Content, TextRun } from "../protocol.ts";
import { childNodesOf, childrenOf, closest, probeShadow, tidy, withoutTags } from "../tree.ts";
import { hrefOf } from "./entry.ts";
import { iconText } from "./icon.ts";
import { type Aperture, apertureIn, forgetBackgrounds, hidesAll, isCutOff, showsOwnText } from "./legibility.ts";
import { nameOf } from "./name.ts";
import { numberOf } from "./registry.ts";
import { checkedState, explicitRole } from "./role.ts";
import { secretOf } from "./secret.ts";
import { reportedValue } from "./value.ts";

/** What the walk is inside. */
interface Setting {
  /** Blocks are read out in the order of this: a modal, the main content, the rest, page furniture. */
  rank: number;
  quotes: number;
  depth: number;
  level?: number;
  href?: string;
  code?: boolean;
  preformatted?: boolean;
  inScroller?: boolean;
  inCell?: boolean;
  aperture?: Aperture;
  /** That of the element and those around it, multiplied. */
  opacity: number;
  list?: { next?: number; step: number };
}

const MAX_CHARACTERS = 5_000_000;
const SKIPPED = new Set(["head", "script", "style", "template", "noscript", "defs", "title", "desc", "datalist", "video", "audio", "canvas", "annotation", "symbol", "progress", "meter"]);
const START: Setting = { rank: 2, quotes: 0, depth: 0, opacity: 1 };

export function readPage(): Block[] {
  // Chrome draws a PDF in a viewer of its own, and the document around that holds no text.
  if (document.contentType === "application/pdf") return [];
  checkSize(document.getElementsByTagName("*").length);
  forgetBackgrounds();
  const reader = new Reader({ characters: MAX_CHARACTERS, elements: 0 });
  const blocks = reader.read(document.documentElement, START);
  const note = `(The rest of this page is past the limit of ${MAX_CHARACTERS.toLocaleString("en")} characters.)`;
  return reader.budget.characters < 0 ? [...blocks, { kind: "paragraph", runs: [{ text: note }] }] : blocks;
}

function runsOf(block: Block): TextRun[] {
  if (block.kind === "table") return block.rows.flat().flatMap((cell) => [...cell, { text: " " }]);
  return block.kind === "code" ? [{ text: block.text, code: true }] : block.kind === "frame" ? [] : block.runs;
}

class Reader {
  private ranks: Block[][] = [[], [], [], []];
  private runs: TextRun[] = [];
  private marker?: Block["marker"];

  constructor(readonly budget: { characters: number; elements: number }) {}

  read(element: Element, setting: Setting, nesting = 0): Block[] {
    this.visit(element, setting, nesting);
    this.flush(setting);
    return this.ranks.flat();
  }

  private visit(element: Element, around: Setting, nesting: number): void {
    const tag = element.localName;
    if (SKIPPED.has(tag) || nesting > MAX_DEPTH || this.budget.characters < 0) return;
    checkSize(++this.budget.elements);
    const style = getComputedStyle(element);
    if (around.opacity * Number(style.opacity) < 0.05 || hidesAll(element, style, !!around.inScroller)) return;
    if (tag === "br") return this.write("\n", around);
    const display = style.display;
    const isInline = /^(inline|contents|ruby|math)/.test(display);
    if (this.visitReplaced(element, tag, style, around)) return;
    const setting = this.settingIn(element, tag, style, around);
    const isBlock = (!isInline && !around.preformatted) || setting.rank !== around.rank;
    if (isBlock) this.flush(around);
    else if (display.startsWith("inline-") && !around.preformatted) this.write(" ", around, true);

    if (tag === "li" || explicitRole(element) === "listitem") this.startItem(element, around);
    if (!this.visitTable(element, tag, setting, nesting)) this.visitChildren(element, style, setting, nesting);

    if (isBlock) this.flush(setting);
    else if (!isInline && !this.runs.at(-1)?.text.endsWith("\n")) this.write("\n", around);
    else if (display.startsWith("inline-") && !around.preformatted) this.write(" ", around, true);
    if (setting.depth > around.depth) this.marker = undefined;
  }

  private visitChildren(element: Element, style: CSSStyleDeclaration, setting: Setting, nesting: number): void {
    const isFolded = element.localName === "details" && !element.hasAttribute("open");
    let shows: boolean | undefined;
    const root = probeShadow(element);
    if (root) shieldForms(root);
    for (const node of childNodesOf(element, root)) {
      if (isFolded && (node as Element).localName !== "summary") continue;
      if (node instanceof Element) this.visit(node, setting, nesting + 1);
      else if (!(node instanceof Text)) continue;
      else if (!setting.preformatted && !node.data.trim()) this.write(" ", setting, true);
      else if ((shows ??= showsOwnText(element, style)) && !(setting.aperture && isCutOff(node, setting.aperture))) {
        const collapse = style.whiteSpaceCollapse;
        const spaces = collapse === "collapse" ? /[ \t\r\n\f]+/g : /[ \t\r\f]+/g;
        this.write(setting.preformatted ? node.data : node.data.replace(spaces, " "), setting, !setting.preformatted);
      }
    }
  }

  /** Elements that show something other than their children. */
  private visitReplaced(element: Element, tag: string, style: CSSStyleDeclaration, setting: Setting): boolean {
    const isField = tag === "input" || tag === "textarea" || tag === "select" || (element.hasAttribute("contenteditable") && !!secretOf(element));
    const isPicture = tag === "img" && !!element.getAttribute("alt");
    const icon = isField || isPicture ? "" : iconText(element, !!setting.inCell);
    // Outside a table, an icon that can be clicked is a control, which the outline names.
    if (icon && (setting.inCell || !closest(element, "a,button,[role=button]"))) {
      this.write(` ${icon} `, setting, true);
      return true;
    }
    if (!isField && tag !== "img" && !isFrame(element)) return false;
    const { width, height } = element.getBoundingClientRect();
    if (style.visibility !== "visible" || width <= 2 || height <= 2) return true;
    if (isFrame(element)) {
      this.flush(setting);
      this.push({ kind: "frame", id: numberOf(element), name: nameOf(element), origin: frameOrigin(element) }, setting);
    } else {
      const text = isField ? fieldText(element) : tidy(element.getAttribute("alt"), 200);
      if (text) this.write(isField || setting.href ? ` ${text} ` : ` (image: ${text}) `, setting, true);
    }
    return true;
  }

  private settingIn(element: Element, tag: string, style: CSSStyleDeclaration, around: Setting): Setting {
    const setting = { ...around, aperture: apertureIn(element, style, around.aperture), opacity: around.opacity * Number(style.opacity) };
    const role = explicitRole(element);
    if (/^h[1-6]$/.test(tag) || role === "heading") setting.level = Number(element.getAttribute("aria-level")) >>> 0 || Number(tag[1]) || 2;
    else if (tag === "a") setting.href = hrefOf(element);
    else if (tag === "pre") setting.preformatted = true;
    else if (tag === "code") setting.code = true;
    else if (tag === "blockquote") setting.quotes++;
    else if (tag === "li" || role === "listitem") setting.depth++;
    else if (tag === "ul" || role === "list") setting.list = { step: 0 };
    else if (element instanceof HTMLOListElement) {
      const first = element.reversed && !element.hasAttribute("start") ? element.childElementCount : element.start;
      setting.list = { next: first, step: element.reversed ? -1 : 1 };
    }
    if (style.overflow !== "visible" && (element.scrollTop || element.scrollLeft)) setting.inScroller = true;
    if ((tag === "dialog" || role?.endsWith("dialog")) && element.matches(":modal,[aria-modal=true]")) setting.rank = 0;
    else if (around.rank > 1 && (tag === "main" || role === "main" || (tag === "article" && around.rank === 2))) setting.rank = 1;
    else if (around.rank === 2 && (/^(nav|aside|footer)$/.test(tag) || /^(navigation|complementary|contentinfo)$/.test(role ?? ""))) setting.rank = 3;
    return setting;
  }

  private startItem(item: Element, { list }: Setting): void {
    const number = list?.next === undefined ? undefined : item.hasAttribute("value") ? (item as HTMLLIElement).value : list.next;
    if (list && number !== undefined) list.next = number + list.step;
    this.marker = { number };
  }

  /** Reads a table of data. One that only lays out the page is left to be read as blocks. */
  private visitTable(table: Element, tag: string, setting: Setting, nesting: number): boolean {
    if (tag !== "table" && !/^(table|grid|treegrid)$/.test(explicitRole(table) ?? "")) return false;
    if (table.matches("[role=presentation],[role=none]") || table.querySelector("table,h1,h2,h3,pre")) return false;
    const isShown = (it: Element) => !hidesAll(it, getComputedStyle(it), true);
    const within = (outer: Element, selector: string): Element[] =>
      childrenOf(outer).filter(isShown).flatMap((child) => (child.matches(selector) ? [child] : within(child, selector)));
    const cellsOf = (row: Element) => within(row, "td,th,[role$=cell],[role$=header]");
    const grid = within(table, "tr,[role=row]").map(cellsOf).filter((cells) => cells.length);
    if (!grid.some((cells) => cells.length > 1)) return false;

    for (const caption of childrenOf(table).filter((child) => child.localName === "caption")) this.visit(caption, setting, nesting + 1);
    const frames: Block[] = [];
    const rowsSpanned: number[] = [];
    const rows = grid.map((cells) => {
      const row: TextRun[][] = [];
      for (const cell of cells) {
        while (rowsSpanned[row.length] > 0) rowsSpanned[row.push([]) - 1]--;
        const blocks = new Reader(this.budget).read(cell, { ...START, inScroller: true, inCell: true }, nesting + 1);
        frames.push(...blocks.filter((block) => block.kind === "frame"));
        const { colSpan = 1, rowSpan = 1 } = cell as HTMLTableCellElement;
        const runs = blocks.flatMap((block) => [...runsOf(block), { text: " " }]);
        for (let column = 0; column < Math.min(colSpan, 20); column++) rowsSpanned[row.push(column ? [] : runs) - 1] = rowSpan - 1;
      }
      return row;
    });
    for (const content of [{ kind: "table", rows } as const, ...frames]) this.push(content, setting);
    return true;
  }

  private write(text: string, { href, code }: Setting, collapses = false): void {
    const last = this.runs.at(-1);
    const fresh = collapses && (!last || /[ \n]$/.test(last.text)) ? text.replace(/^ /, "") : text;
    const piece = withoutTags(fresh.slice(0, Math.max(this.budget.characters, 0)));
    this.budget.characters -= fresh.length;
    if (!piece) return;
    if (last && last.href === href && last.code === code && last.text.length < 2_000) last.text += piece;
    else this.runs.push({ text: piece, href, code });
  }

  private flush(setting: Setting): void {
    const runs = this.runs;
    this.runs = [];
    if (!runs.some((run) => run.text.trim())) return;
    if (setting.preformatted) this.push({ kind: "code", text: runs.map((run) => run.text).join("") }, setting);
    else this.push(setting.level ? { kind: "heading", level: setting.level, runs } : { kind: "paragraph", runs }, setting);
  }

  private push(content: Content, { rank, quotes, depth }: Setting): void {
    this.ranks[rank].push({ ...content, quotes: quotes || undefined, depth: depth || undefined, marker: this.marker });
    this.marker = undefined;
  }
}

function fieldText(field: Element): string {
  const checked = checkedState(field);
  if (checked !== undefined) return checked ? "[x]" : "[ ]";
  if (field instanceof HTMLSelectElement && (field.multiple || field.size > 1)) return [...field.options].map((option) => option.label).join(", ");
  if (field.matches("[type=button],[type=submit],[type=reset]")) return nameOf(field);
  return reportedValue(field, MAX_CHARACTERS);
}

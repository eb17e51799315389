// A document's legible text and its controls as one sequence of lines, in reading order.
import { MAX_DEPTH } from "../fault.ts";
import { isFrame } from "../frames.ts";
import { childNodesOf, matches, parentOf, textIn, tidy } from "../tree.ts";
import { standIn } from "./face.ts";
import { iconText } from "./icon.ts";
import { TABLE_CELLS, TABLE_ROWS, isItem, readingRowsOnce } from "./item.ts";
import { type Aperture, apertureIn, hidesAll, isCutOff, showsOwnText } from "./legibility.ts";
import { type Line, isSaidBy, joinRow, joinTableRow, markRow, withoutLabels } from "./lines.ts";
import { labelOf } from "./name.ts";
import { type Clip, type Placement, VIEWPORT, narrowed } from "./placement.ts";
import { ariaRole, isEditingHost, isTextField } from "./role.ts";
import type { Control, Scan } from "./scan.ts";
import { secretOf } from "./secret.ts";

export interface Flow {
  lines: Line[];
  /** On a large page, what is far from the view was passed over. */
  isPartial: boolean;
}

/** What the walk is inside. */
interface Setting {
  clip: Clip;
  opacity: number;
  aperture?: Aperture;
  /** Nothing here can be read, and the walk is only looking for controls. */
  isMute?: boolean;
  owner?: Line;
  isHeading?: boolean;
  inLabel?: boolean;
  inCell?: boolean;
  isNotice?: boolean;
  isFurniture?: boolean;
}

/** Up to this many elements, a page is read whole. */
const SMALL_PAGE = 1_500;
/** On a larger one, how many screens above and below the view are read. */
const [SCREENS_ABOVE, SCREENS_BELOW] = [1, 3];
const MAX_VISITED = 8_000;
const MAX_LINE = 900;
const MAX_TEXT = 20_000;
const SKIPPED = new Set("head script style template noscript defs title desc datalist video audio canvas annotation symbol progress meter select textarea input object".split(" "));
const NAMED_GROUPS = /^(dialog|alertdialog|group|radiogroup)$/;
const NOTICES = "[role=alert],[role=status],[aria-live=assertive],[aria-live=polite],output,[class*=toast i],[class*=snack i],[class*=error i],[class*=alert i]";
const FURNITURE = "nav,aside,footer,[role=navigation],[role=complementary],[role=contentinfo]";

/** `wanted` elements are read wherever they are. */
export function flowOf({ controls }: Pick<Scan, "controls">, wanted: Element[] = []): Flow {
  return readingRowsOnce(() => {
    const walk = new Walk(controls, wanted);
    if (document.documentElement) walk.visit(document.documentElement, { clip: VIEWPORT, opacity: 1 }, 0);
    return { lines: withoutLabels(walk.lines), isPartial: walk.isPartial };
  });
}

function withAncestors(elements: Iterable<Element>): Set<Element> {
  const all = new Set<Element>();
  for (const element of elements) for (let at: Element | null = element; at && !all.has(at); at = parentOf(at)) all.add(at);
  return all;
}

class Walk {
  readonly lines: Line[] = [];
  isPartial = false;
  private readonly byFace: Map<Element, Control[]>;
  private readonly holdsControls: Set<Element>;
  private readonly pinned: Set<Element>;
  private readonly isLarge = document.getElementsByTagName("*").length > SMALL_PAGE;
  private visited = 0;
  private pending?: { text: string; first: Node; sources: Element[]; setting: Setting };

  constructor(controls: Control[], wanted: Element[]) {
    this.byFace = Map.groupBy(controls, ({ element }) => standIn(element) ?? element);
    this.holdsControls = withAncestors(this.byFace.keys());
    this.pinned = withAncestors([...wanted, ...controls.filter((it) => it.placement === "view").map((it) => it.element)]);
  }

  visit(element: Element, around: Setting, depth: number): void {
    const tag = element.localName;
    const holdsControls = this.holdsControls.has(element);
    if ((!holdsControls && (around.isMute || SKIPPED.has(tag))) || depth > MAX_DEPTH || this.passesOver(element)) return;
    if (tag === "br") return this.flush();
    const style = getComputedStyle(element);
    const opacity = around.opacity * Number(style.opacity);
    const isMute = around.isMute || opacity < 0.05 || hidesAll(element, style, !!around.clip.scroller);
    if (isMute && !holdsControls) return;
    const setting = this.settingIn(element, tag, style, { ...around, opacity, isMute });
    const controls = this.byFace.get(element);
    const isApart = !!controls || tag === "label" || !/^(inline|contents|ruby|math)/.test(style.display);
    if (isApart) this.flush();
    else if (style.display !== "inline" || Number.parseFloat(style.marginLeft) > 0) this.space();

    const start = this.lines.length;
    const isOpaque = controls ? this.addControls(controls, setting) : element.hasAttribute("contenteditable") && !!secretOf(element);
    if (isOpaque || SKIPPED.has(tag)) return;
    const icon = isMute || setting.owner || holdsControls ? "" : iconText(element, !!setting.inCell);
    if (icon) this.write(` ${icon} `, element, element, setting);
    else {
      if (!isMute && holdsControls) this.addGroup(element, setting);
      const cells = this.visitChildren(element, style, setting, depth);
      if (isApart) this.flush();
      if (controls && controls[0].sign !== "widget" && this.isOwnRow(start, element)) markRow(this.lines, start, element);
      else if (cells) joinTableRow(this.lines, start, cells, element);
      else if (isApart && this.lines.length > start + 1) joinRow(this.lines, start, element, style);
    }
    if (isApart) this.flush();
    else if (style.display !== "inline" || Number.parseFloat(style.marginRight) > 0) this.space();
  }

  /** Whether the control at `start` is a row, whose name says all its text. */
  private isOwnRow(start: number, element: Element): boolean {
    return this.lines.slice(start).every((line) => line.control && !line.row) && isItem(element);
  }

  private passesOver(element: Element): boolean {
    if (!this.isLarge || this.pinned.has(element)) return false;
    const { top, bottom, height } = element.getBoundingClientRect();
    const isFar = height > 0 && (bottom < -SCREENS_ABOVE * innerHeight || top > (1 + SCREENS_BELOW) * innerHeight);
    const passes = isFar || ++this.visited > MAX_VISITED;
    this.isPartial ||= passes;
    return passes;
  }

  private settingIn(element: Element, tag: string, style: CSSStyleDeclaration, setting: Setting): Setting {
    setting.aperture = apertureIn(element, style, setting.aperture);
    if (style.position === "fixed") setting.clip = VIEWPORT;
    if (style.overflow !== "visible" && style.display !== "inline" && tag !== "html" && tag !== "body") setting.clip = narrowed(setting.clip, element, style.overflow);
    setting.isHeading ||= /^h[1-6]$/.test(tag) || element.getAttribute("role") === "heading";
    setting.inLabel ||= tag === "label";
    setting.inCell ||= matches(element, TABLE_CELLS);
    setting.isFurniture ||= matches(element, FURNITURE);
    setting.isNotice ||= (style.position === "fixed" || matches(element, NOTICES)) && textIn(element).length < 400;
    return setting;
  }

  /** Returns whether the controls' own lines say all that is in their face. */
  private addControls(controls: Control[], setting: Setting): boolean {
    for (const control of controls) {
      const { element, placement } = control;
      this.lines.push({ element, control, placement, isNotice: setting.isNotice, isFurniture: setting.isFurniture });
    }
    const [{ element, sign }] = controls;
    if (sign !== "scroller" || labelOf(element)) setting.owner = this.lines.at(-1);
    return isTextField(element) || isEditingHost(element) || isFrame(element) || /^(textbox|searchbox)$/.test(ariaRole(element) ?? "");
  }

  private addGroup(element: Element, { isFurniture }: Setting): void {
    const role = matches(element, "fieldset,dialog,[role]") ? (ariaRole(element) ?? "") : "";
    const text = NAMED_GROUPS.test(role) ? labelOf(element) : "";
    if (!text && !role.endsWith("dialog")) return;
    this.flush();
    this.lines.push({ element, role, text, placement: placementIn(element.getBoundingClientRect(), VIEWPORT), isFurniture });
  }

  /** For a table's row, returns where in the lines each of its cells ends. */
  private visitChildren(element: Element, style: CSSStyleDeclaration, setting: Setting, depth: number): number[] | undefined {
    const isFolded = element.localName === "details" && !element.hasAttribute("open");
    const cells: number[] | undefined = matches(element, TABLE_ROWS) ? [] : undefined;
    let shows: boolean | undefined;
    for (const node of childNodesOf(element)) {
      if (isFolded && (node as Element).localName !== "summary") continue;
      if (node instanceof Element) {
        this.visit(node, setting, depth + 1);
        if (!cells || !node.checkVisibility()) continue;
        this.flush();
        cells.push(this.lines.length);
      } else if (!(node instanceof Text) || setting.isMute) continue;
      else if (!node.data.trim()) this.space();
      else if ((shows ??= showsOwnText(element, style)) && !(setting.aperture && isCutOff(node, setting.aperture))) {
        // A control's name leaves out the ligature of an icon font, and so does this.
        if (!setting.owner || element.getAttribute("aria-hidden") !== "true") this.write(node.data, node, element, setting);
      }
    }
    return cells && cells.length > 1 ? cells : undefined;
  }

  private write(text: string, node: Node, source: Element, setting: Setting): void {
    this.pending ??= { text: "", first: node, sources: [], setting };
    if (this.pending.text.length > MAX_TEXT) return void (this.isPartial = true);
    this.pending.text += text;
    this.pending.sources.push(source);
  }

  private space(): void {
    if (this.pending) this.pending.text += " ";
  }

  private flush(): void {
    if (!this.pending) return;
    const { first, sources, setting } = this.pending;
    const text = tidy(this.pending.text.replace(/\p{Co}/gu, ""), MAX_TEXT);
    this.pending = undefined;
    if (!(setting.inCell ? /\S/ : /[\p{L}\p{N}\p{So}\p{Sc}]/u).test(text) || (setting.owner && isSaidBy(setting.owner, text))) return;
    const range = new Range();
    range.selectNode(first);
    const { isHeading, inLabel, isNotice, isFurniture, clip } = setting;
    const line = { element: sources[0], sources, role: isHeading ? "heading" : "text", placement: placementIn(range.getBoundingClientRect(), clip), inLabel, isNotice, isFurniture };
    for (const part of partsOf(text)) this.lines.push({ ...line, text: part });
  }
}

/** A long text in parts that end between words, so that a result can hold some of it. */
function partsOf(text: string): string[] {
  const parts = [];
  while (text.length > MAX_LINE) {
    const space = text.lastIndexOf(" ", MAX_LINE);
    const end = space > MAX_LINE / 2 ? space : MAX_LINE;
    parts.push(text.slice(0, end));
    text = text.slice(end).trimStart();
  }
  return [...parts, text];
}

function placementIn({ top, bottom }: DOMRect, clip: Clip): Placement {
  if (bottom <= Math.max(0, clip.top) && clip.top < innerHeight) return "above";
  return top >= Math.min(innerHeight, clip.bottom) ? "below" : "view";
}

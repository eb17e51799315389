// One walk over the flat tree that finds every control, each once.
import { MAX_DEPTH, checkSize } from "../fault.ts";
import { shieldForms } from "../forms.ts";
import { closest, probeShadow, shadowOf, textIn } from "../tree.ts";
import { invitesFiles, looksLikeDropZone, placesFor } from "./drop-zones.ts";
import { assignedFaces, isSpareInput, standIn } from "./face.ts";
import { type Candidate, Judge, MAX_PARTS } from "./faint/judge.ts";
import { HandlerSurvey } from "./handlers.ts";
import { pointingOnHover } from "./hover-rules.ts";
import { SECTIONING, endsSection } from "./heading.ts";
import { drawnControls } from "./item.ts";
import { labelOf, textOf } from "./name.ts";
import { type Clip, type Placement, VIEWPORT, narrowed, placementOf } from "./placement.ts";
import { readingOnce } from "./reading-once.ts";
import { FIELDS, GROUPS, ariaRole, explicitRole, isEditingHost } from "./role.ts";
import { ICONS, type Sign, delegatesToChildren, focusedFieldBox, isKeyed, isPointing, isPopupList, isRowOfChoices, signOf } from "./signs.ts";
import { Siblings, Skimming } from "./skimming.ts";
import { swatchColour } from "./swatch.ts";

/** A heading or a named group, with those that it is under. */
export interface Section {
  element: Element;
  /** A heading's level; 0 for a group. */
  level: number;
  outer?: Section;
}

export interface Control {
  element: Element;
  sign: Sign;
  placement: Placement;
  section?: Section;
  /** The last heading or open group before it, which release 0.1 took for its section. */
  preceding?: Section;
}

export interface Scan {
  controls: Control[];
  /** Open dialogs, in document order. */
  dialogs: Element[];
  roots: (Document | ShadowRoot)[];
  /** The tops of the parts that are not displayed. */
  hidden: Set<Element>;
  /** For a skimmed page, about how many controls were passed over. */
  unscanned?: [below: number, above: number];
}

/** On a large page, `skim` passes over rows out of view, and only `thorough` finds every closed root. */
export type Depth = "skim" | "whole" | "thorough";

interface Surroundings {
  pointing: boolean;
  /** The innermost control, or label of one, that the walk is inside. */
  owner?: { element: Element; sign: Sign };
  clip: Clip;
  /** The parent's children are the items of a list. */
  items?: boolean;
}

/** Up to this size, every scan is thorough. */
const SMALL_PAGE = 5_000;
const SKIPPED = new Set(["head", "script", "style", "template", "noscript", "br", "wbr", "defs", "option", "optgroup"]);
const DRAGGABLE = "[draggable=true],[class*=drag],[aria-roledescription*=ort],[aria-roledescription*=drag]";
const MAX_PLACES = 24;
/** An element with no children is looked at for a scrollbar if its text is as long as this. */
const LONG_TEXT = 200;
const GROUP_TAGS = new Set(["fieldset", "dialog", "form", "nav", "section"]);

/** Elements that an action made appear, which is a sign of a pop-up. */
export const appeared = new WeakSet<Element>();

export function scan(depth: Depth = "whole"): Scan {
  const size = document.getElementsByTagName("*").length;
  checkSize(size);
  const walk = size <= SMALL_PAGE ? new Walk(true) : new Walk(depth !== "whole", depth === "skim" ? new Skimming() : undefined);
  if (document.documentElement) readingOnce(() => walk.visit(document.documentElement, { pointing: false, clip: VIEWPORT }, 0));
  return walk.result();
}

class Walk {
  private controls: Control[] = [];
  private dialogs: Element[] = [];
  private roots: Scan["roots"] = [];
  private pointsOnHover = new Set<Element>();
  private hidden = new Set<Element>();
  private handlers = new HandlerSurvey();
  private section?: Section;
  private preceding?: Section;
  private visited = 0;
  /** Grows with each element, and by more than any control has with each that is passed over. */
  private parts = 0;
  private judge = new Judge();
  private faint = new Set<Element>();
  private hasDraggable?: boolean;
  private cards = new Set<Element>();
  private focusedField = focusedFieldBox();

  constructor(private thorough: boolean, private skimming?: Skimming) {
    this.enter(document);
  }

  result(): Scan {
    this.addPlaces();
    for (const { element, sign } of this.controls) if (/^(handler|cursor|item|focusable)$/.test(sign) && element.childElementCount < 3) drawnControls.add(element);
    return { controls: this.controls, dialogs: this.dialogs, roots: this.roots, hidden: this.hidden, unscanned: this.skimming?.estimate() };
  }

  private enter(root: Document | ShadowRoot): void {
    if (root !== document) shieldForms(root);
    this.roots.push(root);
    for (const element of pointingOnHover(root)) this.pointsOnHover.add(element);
  }

  visit(element: Element, around: Surroundings, depth: number): void {
    const tag = element.localName;
    if (SKIPPED.has(tag) || depth > MAX_DEPTH) return;
    checkSize(++this.visited);
    this.skimming?.noteVisit(element);
    const partsBefore = ++this.parts;
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none" || element.hasAttribute("inert")) return this.visitHidden(element, tag, around);

    const cursor = style.cursor;
    const pointing = isPointing(cursor) || (this.pointsOnHover.size > 0 && this.pointsOnHover.has(element));
    if (cursor === "grab" || cursor === "move") this.hasDraggable = true;
    const inside: Surroundings = { pointing, owner: around.owner, clip: around.clip };
    let sign = this.sign(element, tag, style, pointing, around);

    const root = (this.thorough && this.skimming?.isInView() !== false) || tag.includes("-") || !element.firstChild ? probeShadow(element) : shadowOf(element);
    const isContainer = !!root || !!element.firstElementChild;
    if ((display !== "inline" || sign === "cursor") && (isContainer || tag === "div" || tag === "pre" || ((element.firstChild as Text | null)?.length ?? 0) > LONG_TEXT) && tag !== "html" && tag !== "body") {
      const overflow = style.overflow;
      if (overflow !== "visible" && display !== "inline") {
        inside.clip = narrowed(around.clip, element, overflow);
        if (!sign && inside.clip.scroller === element) sign = "scroller";
      }
      const isPageMade = sign === "handler" || sign === "cursor";
      if (isContainer && (around.items ? tag === "tbody" || tag === "ul" || isRowOfChoices(element, tag) : isPageMade && delegatesToChildren(element, tag))) {
        inside.items = true;
        sign = undefined;
      } else if (isContainer && isPopupList(element, tag, style, appeared.has(element), this.focusedField)) inside.items = true;
    }
    const labelled = tag === "label" && (element as HTMLLabelElement).control;
    if (labelled) {
      inside.owner = { element, sign: "widget" };
      this.visitLabelled(labelled, element, around);
    } else if (sign && sign !== "scroller" && sign !== "drop") inside.owner = { element, sign };

    const [outerSection, outerPreceding] = [this.section, this.preceding];
    if (tag === "footer" && !element.parentElement?.closest(SECTIONING)) this.section = undefined;
    const opensGroup = this.noteSection(element, tag);
    const start = this.controls.length;
    const isListed = !!sign && this.add(element, sign, around.clip, outerSection, outerPreceding);
    if (isListed && (cursor === "grab" || cursor === "move" || (sign === "handler" && (element as HTMLElement).draggable))) this.cards.add(element);
    if (tag !== "select" && !(sign === "widget" && isEditingHost(element))) this.visitChildren(element, tag, root, inside, depth + 1);
    if (isListed && this.controls.length > start + 1) this.merge(start, pointing);
    if (!sign && !labelled && !inside.items && around.owner?.sign !== "widget" && this.parts - partsBefore <= MAX_PARTS) {
      const candidate = { element, tag, style, isHeard: this.handlers.of(element) === "heard", owner: around.owner?.element };
      this.addIfFaint(candidate, start, () => this.add(element, "cursor", around.clip, outerSection, outerPreceding));
    }
    if (!sign) this.skimming?.countRow(element, this.controls.length - start);
    if (opensGroup) this.preceding = outerPreceding;
    const heading = this.section === outerSection || this.section?.element === element ? undefined : this.section?.element;
    if (opensGroup || (heading && endsSection(element, heading, this.controls.length > start))) this.section = outerSection;
  }

  private visitChildren(element: Element, tag: string, root: ShadowRoot | undefined, inside: Surroundings, depth: number): void {
    if (root) this.enter(root);
    if (root || tag === "slot") this.skimming?.text.exclude(element);
    if (tag === "slot" && element instanceof HTMLSlotElement && element.assignedNodes().length) {
      for (const child of element.assignedElements()) this.visit(child, inside, depth);
      return;
    }
    const isFolded = tag === "details" && !element.hasAttribute("open");
    let siblings: Siblings | undefined;
    for (let child = (root ?? element).firstElementChild, next; child; child = next) {
      next = child.nextElementSibling;
      const isShut = isFolded && child.localName !== "summary";
      const skipped = !isShut && this.skimming?.maySkip() && this.skimming.skips(child, !next, (siblings ??= new Siblings(element)));
      if (skipped) this.parts += MAX_PARTS;
      if (isShut) this.hidden.add(child);
      else if (!skipped) this.visit(child, inside, depth);
      // The heading that applies from here on may be in what was passed over.
      else if (skipped === "row") {
        while (this.section?.level) this.section = this.section.outer;
        while (this.preceding?.level) this.preceding = this.preceding.outer;
      }
    }
  }

  /** An input that is not displayed may still be operated through its label, wherever the input is. */
  private visitLabelled(input: Element, label: Element, around: Surroundings): void {
    if (!input.checkVisibility() && standIn(input) === label && !closest(input, "[inert]")) this.add(input, "widget", around.clip, this.section);
  }

  private visitHidden(element: Element, tag: string, around: Surroundings): void {
    this.hidden.add(element);
    if (tag === "area" && standIn(element)) this.add(element, "widget", around.clip, this.section);
  }

  private sign(element: Element, tag: string, style: CSSStyleDeclaration, pointing: boolean, { owner, items, pointing: inherited }: Surroundings): Sign | undefined {
    const own = tag === "area" ? "widget" : signOf(element, tag, this.handlers.of(element));
    if (own === "widget") return tag === "textarea" && isSpareInput(element) ? undefined : own;
    if (tag === "html" || tag === "body" || (tag === "label" && (element as HTMLLabelElement).control)) return;
    if (own === "handler" || own === "focusable") return own;
    if (items && pointing && swatchColour(element)) return "item";
    if (items) return element.matches("[role=separator],[role=group],hr") || !(element.textContent?.trim() || element.matches(ICONS)) ? own : "item";
    const isInWidget = owner?.sign === "widget" && !/^(treeitem|listbox|combobox)$/.test(ariaRole(owner.element) ?? "");
    if (isInWidget) return;
    if (pointing && !inherited) return "cursor";
    // An icon with a name of its own, inside a clickable row.
    if (pointing && owner && !element.textContent && element.matches("[aria-label],[title]:not(img)")) return "cursor";
    if (own || owner) return own ?? (owner?.sign === "handler" && !pointing && isKeyed(element) ? "cursor" : undefined);
    if (invitesFiles(element, tag)) return "drop";
    if (this.hasDraggable === false || !looksLikeDropZone(element, style)) return;
    this.hasDraggable ??= !!document.querySelector(DRAGGABLE);
    return this.hasDraggable ? "drop" : undefined;
  }

  /** Faint signs are weighed once it is known what is inside, which is the controls from `start` on. */
  private addIfFaint(candidate: Candidate, start: number, add: () => boolean): void {
    const { element } = candidate;
    const only = this.controls.length === start + 1 ? this.controls[start].element : undefined;
    // The state and the name of a control are more often on the outer of its elements.
    const wraps = !!only && this.faint.has(only) && textIn(only) === textIn(element);
    const isControl = wraps || this.controls.length === start ? this.judge.isControl(candidate) : this.judge.isRow(candidate, this.controls.slice(start).map((it) => it.element), this.faint);
    if (!isControl || !add()) return;
    this.faint.add(element);
    const outer = this.controls.pop()!;
    this.controls.splice(start, 0, outer);
    if (wraps) this.absorb(outer, this.controls[start + 1]);
  }

  /** Adds the places for cards that gave no sign of their own, after the last card. */
  private addPlaces(): void {
    if (!this.cards.size) return;
    const oneOfEach = new Map([...this.cards].map((card) => [card.parentElement, card]));
    const places = new Set([...oneOfEach.values()].slice(0, MAX_PLACES).flatMap((card) => placesFor(card, this.cards)));
    const isListed = (place: Element) => this.controls.some(({ element, sign }) => element === place || (sign === "drop" && place.contains(element)));
    const added = [...places].slice(0, MAX_PLACES).filter((it) => !isListed(it)).flatMap((element): Control[] => {
      const placement = placementOf(element, VIEWPORT);
      return placement ? [{ element, sign: "drop", placement }] : [];
    });
    this.controls.splice(this.controls.findLastIndex(({ element }) => this.cards.has(element)) + 1, 0, ...added);
  }

  private add(element: Element, sign: Sign, clip: Clip, section: Section | undefined, preceding = this.preceding): boolean {
    assignedFaces.delete(element);
    if (sign !== "widget" || this.skimming?.text.isLong) this.skimming?.text.exclude(element);
    const placement = placementOf(element, clip);
    if (!placement) this.hidden.add(element);
    if (!placement || this.skimming?.defers(placement)) return false;
    this.controls.push({ element, sign, placement, section, preceding });
    this.skimming?.count(element, placement);
    if (section && section !== this.controls.at(-2)?.section) this.skimming?.count(section.element, placement);
    return true;
  }

  /** Lists a control that has others inside it only if it is something more than their wrapper. */
  private merge(at: number, pointing: boolean): void {
    const outer = this.controls[at];
    if (outer.sign === "scroller" || outer.sign === "drop") return;
    const rest = this.controls.slice(at + 1);
    // A guess about its parts does not unlist a control, unless they are all that there is to it.
    if (rest.every((it) => this.faint.has(it.element)) && (rest.length < 2 || rest.length < outer.element.childElementCount)) return;
    const inner = this.controls.length === at + 2 ? this.controls[at + 1] : undefined;
    const isSame = !!inner && textOf(inner.element) === textOf(outer.element);
    if (outer.sign !== "widget") {
      const isRow = (pointing && outer.sign !== "hover") || (outer.element as HTMLElement).draggable || this.isOwnTarget(at);
      if (isSame && inner.sign !== "widget" && (inner.sign === "cursor" || inner.sign === "hover") && outer.sign !== "item" && outer.sign !== "hover") this.absorb(outer, inner);
      else if (isSame || !isRow) this.controls.splice(at, 1);
      return;
    }
    const outerRole = ariaRole(outer.element) ?? "";
    if (!inner || outerRole === "listbox") return;
    if (FIELDS.has(outerRole) && inner.element.matches("input,textarea")) this.controls.splice(at, 1);
    else if (isSame && !inner.element.matches("input,textarea,select,iframe")) this.absorb(outer, inner);
  }

  private absorb(outer: Control, inner: Control): void {
    assignedFaces.set(outer.element, assignedFaces.get(inner.element) ?? inner.element);
    this.controls.pop();
  }

  /** A row that listens for itself, unlike a container that listens for what is in it. */
  private isOwnTarget(at: number): boolean {
    const { element, sign } = this.controls[at];
    const isSmall = this.controls.length - at <= 6 && element.getBoundingClientRect().height < innerHeight / 3;
    const inner = this.controls.slice(at + 1);
    const isList = inner.length > 1 && inner.length === element.childElementCount && inner.every((it) => it.sign === "cursor" && it.element.parentElement === element);
    return (sign === "handler" || sign === "hover") && isSmall && !isList && !!textOf(element);
  }

  /** Returns whether the element opens a group, which ends where the element does. */
  private noteSection(element: Element, tag: string): boolean {
    const isHeadingTag = tag.length === 2 && tag >= "h1" && tag <= "h6";
    if (!isHeadingTag && !GROUP_TAGS.has(tag) && !element.hasAttribute("role")) return false;
    const role = ariaRole(element) ?? "";
    if (role === "heading") {
      if (this.skimming?.text.isLong) this.skimming.text.exclude(element);
      const level = Number(element.getAttribute("aria-level")) || (isHeadingTag ? Number(tag[1]) : 2);
      let outer = this.section;
      while (outer && outer.level >= level) outer = outer.outer;
      if (!element.checkVisibility({ visibilityProperty: true })) return false;
      this.section = this.preceding = { element, level, outer };
      return false;
    }
    const isDialog = role.endsWith("dialog");
    if (!isDialog && !(GROUPS.has(role) && (tag !== "form" || explicitRole(element) || element.hasAttribute("aria-label")) && labelOf(element))) return false;
    if (isDialog) this.dialogs.push(element);
    this.section = this.preceding = { element, level: 0, outer: isDialog ? undefined : this.section };
    return true;
  }
}

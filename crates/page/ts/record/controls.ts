// Finds the control that the user has touched, and describes it as a replay will look for it.
import type { Handled } from "../protocol.ts";
import { describe, identify, remember, sectionNameOf } from "../see/entry.ts";
import { faceOf } from "../see/face.ts";
import { flowOf } from "../see/flow.ts";
import { CELLS, readingRowsOnce } from "../see/item.ts";
import { FIELDS } from "../see/role.ts";
import { nearbyText } from "../see/row.ts";
import { type Control, scan } from "../see/scan.ts";
import { contains, lineage, parentOf, referenced, textIn } from "../tree.ts";

const MAX_TEXTS = 200;
const MAX_TEXT = 200;
const MAX_PLAIN_TEXT = 80;
/** A pop-up that has more controls beside it belongs to none of them. */
const MAX_BESIDE = 3;
const MAX_DEPTH = 4;

/** The page at the moment of a gesture, before it has had its say. */
export class Stage {
  private readonly found = scan();
  private readonly controls = this.found.controls.filter(({ sign }) => sign !== "scroller");

  constructor() {
    this.controls.forEach(remember);
  }

  /** The innermost control that an element is a part of. */
  controlAt(hit: Element): Element | undefined {
    const byPart = new Map(this.controls.flatMap(({ element }) => [[faceOf(element), element], [element, element]] as [Element, Element][]));
    for (const at of lineage(hit)) {
      const control = byPart.get(at) ?? (at instanceof HTMLLabelElement && at.control ? byPart.get(at.control) : undefined);
      if (control) return control;
    }
  }

  /** Words that give no sign of being a control, which a replay finds by searching for them. */
  plainTextAt(hit: Element): Handled | undefined {
    if (!textIn(hit) || textIn(hit).length > MAX_PLAIN_TEXT || hit.childElementCount > 4 || hit === document.body) return;
    return this.describe(hit, { element: hit, sign: "text", placement: "view" });
  }

  /** The controls whose pop-ups this one is in, outermost first. */
  openersOf(element: Element, depth = 0): Element[] {
    const opens = (opener: Element, popup: Element) => opener.getAttribute("aria-expanded") === "true" && referenced(opener, "aria-controls").includes(popup);
    for (const popup of lineage(parentOf(element))) {
      const around = getComputedStyle(popup).position === "absolute" ? popup.parentElement : null;
      const outside = around || popup.id ? this.controls.map((it) => it.element).filter((it) => !contains(popup, it)) : [];
      const beside = around ? outside.filter((it) => contains(around, it)) : [];
      const opener = outside.find((it) => opens(it, popup)) ?? (beside.length <= MAX_BESIDE ? (beside.find((it) => !contains(it, popup)) ?? beside[0]) : undefined);
      if (opener) return [...(depth < MAX_DEPTH ? this.openersOf(opener, depth + 1) : []), opener];
    }
    return [];
  }

  describe(element: Element, control: Control | undefined = this.controls.find((it) => it.element === element)): Handled | undefined {
    if (!control) return;
    remember(control);
    return readingRowsOnce(() => {
      const { id, role, name, row, href, secret } = describe(element);
      const identities = new Map(this.controls.map((it) => [it, identify(it.element)]));
      const namesakes = this.controls.filter((it) => it !== control && identities.get(it)!.role === role && identities.get(it)!.name === name);
      const section = sectionNameOf(control);
      const isToldBySection = !namesakes.some((it) => sectionNameOf(it) === section);
      const own = (row ?? (isToldBySection || href ? "" : nearbyText(element))).replaceAll(CELLS, " ");
      // A row that is a whole titled section has all its labels as its text. The title is what lasts.
      const context = own && !(namesakes.length && isToldBySection && section && own.startsWith(section)) ? own : section;
      const lines = flowOf(this.found).lines.filter((line) => !line.control && line.text!.length <= MAX_TEXT);
      const fields = [...identities.values()].filter((it) => FIELDS.has(it.role)).map((it) => it.name);
      return { id, role, name, context, unique: !!name && !namesakes.length, secret: !!secret, texts: lines.slice(0, MAX_TEXTS).map((line) => line.text!), fields: fields.slice(0, MAX_TEXTS) };
    });
  }
}

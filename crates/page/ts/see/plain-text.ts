// A long text has too few controls to end a scan early. But it is made of a few kinds of element,
// and once each has often turned out to be no control, a row of nothing else need not be looked at.

/** Nothing is learnt before this many elements, so that a page with enough controls pays nothing. */
const LEARN_AFTER = 1_000;
const OFTEN = 20;
const MAX_ROW = 60;

export class PlainText {
  private visited = 0;
  /** How often each kind was visited. One that was ever a control or a heading is never plain. */
  private readonly counts = new Map<string, number>();

  get isLong(): boolean {
    return this.visited > LEARN_AFTER;
  }

  noteVisit(element: Element): void {
    if (++this.visited <= LEARN_AFTER) return;
    const kind = kindOf(element);
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
  }

  exclude(element: Element): void {
    this.counts.set(kindOf(element), -Infinity);
  }

  isAllOf(row: Element): boolean {
    let left = MAX_ROW;
    const isPlain = (element: Element): boolean => {
      if (!left-- || (this.counts.get(kindOf(element)) ?? 0) < OFTEN || element.shadowRoot) return false;
      for (let child = element.firstElementChild; child; child = child.nextElementSibling) if (!isPlain(child)) return false;
      return true;
    };
    return this.isLong && isPlain(row);
  }
}

function kindOf(element: Element): string {
  if (!element.hasAttributes()) return element.localName;
  return `${element.localName} ${element.getAttributeNames()} ${element.getAttribute("class")} ${element.getAttribute("style")} ${element.getAttribute("role")}`;
}

// Asks the helper in the page's own world which elements have listeners. It is asked about a
// stretch of elements at a time, so that what a scan passes over costs nothing.
import { FIND_HANDLERS, HANDLERS, type Handlers, emit, stretchFrom } from "../channel.ts";

export type Handler = keyof Handlers;

let surveys = 0;

/** What is known of the page's listeners during one scan. */
export class HandlerSurvey {
  private readonly number = ++surveys;
  private readonly known = new Map<Element, Handler | null>();

  of(element: Element): Handler | undefined {
    const known = this.known.get(element);
    if (known !== undefined) return known ?? undefined;
    const stretch = stretchFrom(element);
    for (const it of stretch) this.known.set(it, null);
    // The page could have sent the answer, so it is searched for numbers rather than trusted to be JSON.
    for (const [, kind, positions] of this.ask(element).matchAll(/"(press|hover|drop|heard)":\[([\d,]+)\]/g)) {
      for (const at of positions.split(",")) this.known.set(stretch[Number(at)], kind as Handler);
    }
    return this.known.get(element) ?? undefined;
  }

  private ask(first: Element): string {
    // The page's world is not shown into a closed root, which may be another extension's.
    for (let root = first.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
      if (root.mode === "closed") return "";
    }
    let answer = "";
    const note = (event: Event) => (answer = String((event as CustomEvent).detail));
    addEventListener(HANDLERS, note, true);
    emit(first, FIND_HANDLERS, `${this.number}`);
    removeEventListener(HANDLERS, note, true);
    return answer;
  }
}

// A few calls silently do nothing unless real input led to them. For the length of one action
// they are wrapped, so that the isolated script can make up for them or tell the user.
import { CAPTURED, DROPPED_ELSEWHERE, POPUP_BLOCKED, emit } from "../channel.ts";
import type { Patches } from "./patches.ts";
import { noticeReadingOfDrops, standInForPickers } from "./pickers.ts";
import { unshadowed } from "./unshadowed.ts";

export function standInForRealInput(patches: Patches): void {
  const wrap = patches.wrap.bind(patches);

  let capturer: Element | undefined;
  wrap(Element.prototype, "setPointerCapture", (call, self) => {
    capturer = self;
    emit(self, CAPTURED);
    return call();
  });
  wrap(Element.prototype, "hasPointerCapture", (call, self) => self === capturer || call());
  wrap(Element.prototype, "releasePointerCapture", (call, self) => {
    if (self === capturer) {
      capturer = undefined;
      emit(window, CAPTURED);
    }
    return call();
  });

  wrap(window, "open", (call, _, [url]) => {
    const opened = call();
    if (!opened) emit(window, POPUP_BLOCKED, url ? URL.parse(String(url), unshadowed(document, "baseURI"))?.href : "");
    return opened;
  });

  keepDragEffects(patches);

  wrap(HTMLElement.prototype, "click", (call, self) => {
    const isNewTab = self instanceof HTMLAnchorElement && self.target === "_blank" && !self.hasAttribute("download");
    if (isNewTab && !navigator.userActivation.isActive) emit(window, POPUP_BLOCKED, self.href);
    return call();
  });
  standInForPickers(patches);
  noticeReadingOfDrops(patches);
}

/** The effects of a `DataTransfer` that a script made cannot be set, and always read as "none". */
function keepDragEffects(patches: Patches): void {
  let [allowed, hasDropped] = ["uninitialized", false];
  let chosen: string | undefined;
  const effect = () => chosen ?? /move|link|none/.exec(allowed.startsWith("copy") ? "" : allowed.toLowerCase())?.[0] ?? "copy";
  patches.listen("drop", () => (hasDropped = true));
  patches.listen(DROPPED_ELSEWHERE, () => (hasDropped = true));
  patches.redefine(DataTransfer.prototype, "effectAllowed", { get: () => allowed, set: (value) => (allowed = `${value}`) });
  patches.redefine(DataTransfer.prototype, "dropEffect", {
    get: () => (window.event?.type === "dragend" && !hasDropped ? "none" : effect()),
    set: (value) => (chosen = `${value}`),
  });
}

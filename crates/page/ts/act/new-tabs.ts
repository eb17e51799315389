// Which links and forms lead to a new tab, which Chrome opens only for real input.

/** Where a link leads, unless it is a download. */
export function addressOf(link: Element | undefined): string | undefined {
  const isLink = link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement;
  return isLink && !link.hasAttribute("download") ? link.href : undefined;
}

export function newTabOf(link: Element | undefined): string | undefined {
  return link && isNewTab(link.getAttribute("target")) ? addressOf(link) : undefined;
}

export function submitsToNewTab({ target, submitter }: SubmitEvent): boolean {
  return isNewTab(submitter?.getAttribute("formtarget") ?? (target as Element).getAttribute("target"));
}

/** In a frame, a name may be that of a neighbour which cannot be seen from here. */
function isNewTab(given: string | null): boolean {
  const target = given || document.querySelector("base[target]")?.getAttribute("target") || "_self";
  if (target.startsWith("_")) return !/^_(self|top|parent)$/i.test(target);
  return window === top && target !== window.name && !document.querySelector(`:is(iframe,frame,object)[name="${CSS.escape(target)}"]`);
}

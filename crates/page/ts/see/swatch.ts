// A swatch of a colour picker, which has nothing but its colour to be known by.

/** As `#rrggbb`, for an empty element whose own markup gives it an opaque colour. */
export function swatchColour(element: Element): string | undefined {
  if (element.firstChild || !(element instanceof HTMLElement) || !element.style.backgroundColor) return;
  const channels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(getComputedStyle(element).backgroundColor)?.slice(1);
  return channels && `#${channels.map((it) => Number(it).toString(16).padStart(2, "0")).join("")}`;
}

/** Makes an element. Strings among its children become text nodes. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A table in a frame that scrolls, by keyboard too. */
export function scrollingTable(label: string, header: Node[], body: Node): HTMLElement {
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...header)), body);
  const frame = { class: "md-table", role: "group", "aria-label": label, tabindex: "0" };
  return element("div", frame, table);
}

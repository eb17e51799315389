// Replies of a scripted model that finds its controls in the outline, as a real one must.

export const LOOK = { tool: "browser_get_elements" };

/** The index of the `nth` control whose line matches, in the latest outline that has so many. */
export function indexOf({ messages }, pattern, nth = 0) {
  const lines = ({ content }) => String(content).replaceAll("\\n", "\n").split("\n").filter((line) => pattern.test(line));
  return Number(/\[(\d+)\]/.exec(messages.map(lines).findLast((found) => found.length > nth)[nth])[1]);
}

export const click = (pattern, nth) => (request) => ({ tool: "browser_click", args: { index: indexOf(request, pattern, nth) } });
export const type = (pattern, text) => (request) => ({ tool: "browser_type", args: { index: indexOf(request, pattern), text } });

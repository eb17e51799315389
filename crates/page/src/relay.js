/** The function that Chrome copies into a page for each call. It gives null until the script is in. */
export function relay() {
  return (request) => globalThis[Symbol.for("greenhouse-bridge")]?.(request) ?? null;
}

/** The function that Chrome copies into a page for each call. It gives null until the script is in. */
export function relay() {
  return (request) => globalThis[Symbol.for("greenhouse-bridge")]?.(request) ?? null;
}

/** The function that takes away what `selection.js` has left. */
export function takeSelection() {
  return () => {
    const key = Symbol.for("greenhouse-bridge:selection");
    const text = globalThis[key]?.pop() ?? null;
    if (!globalThis[key]?.length) delete globalThis[key];
    return text;
  };
}

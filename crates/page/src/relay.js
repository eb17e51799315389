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
    return { url: location.href, origin, text };
  };
}

/**
 * The ids of the tab's documents that answer in time, with spaces between. A call into all frames
 * gives no result while one hangs, so each sends back a random word, and Chrome names the sender.
 */
export async function rollCall(tabId, milliseconds) {
  const [word, present] = [crypto.randomUUID(), new Set()];
  const note = (message, { tab, documentId }) => {
    if (message === word && tab?.id === tabId) present.add(documentId);
  };
  const func = (word, until) => void (Date.now() < until && chrome.runtime.sendMessage(word).catch(() => {}));
  chrome.runtime.onMessage.addListener(note);
  const call = { target: { tabId, allFrames: true }, injectImmediately: true, func, args: [word, Date.now() + milliseconds] };
  chrome.scripting.executeScript(call).catch(() => {});
  await new Promise((over) => setTimeout(over, milliseconds));
  chrome.runtime.onMessage.removeListener(note);
  return [...present].join(" ");
}

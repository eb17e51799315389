// A long conversation asks for hundreds of drawings at once; none may hold up the page.

/** Resumes in a task of its own, or rejects if `signal` aborts first. */
export function ownTask(signal: AbortSignal): Promise<void> {
  return scheduler.postTask(() => {}, { signal });
}

const waiting = new WeakMap<Element, () => void>();
let observer: IntersectionObserver | undefined;

/** Resumes once `element` is on screen or close to it, or rejects if `signal` aborts first. */
export async function nearlyVisible(element: Element, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  observer ??= new IntersectionObserver(
    (entries) => {
      for (const entry of entries) if (entry.isIntersecting) waiting.get(entry.target)?.();
    },
    { rootMargin: "600px", scrollMargin: "600px" },
  );
  const { promise, resolve } = Promise.withResolvers<void>();
  const stop = () => resolve();
  waiting.set(element, stop);
  signal.addEventListener("abort", stop);
  observer.observe(element);
  await promise;
  observer.unobserve(element);
  signal.removeEventListener("abort", stop);
  signal.throwIfAborted();
}

const LONGEST_WAIT_FOR_TEXT_MS = 250;

/** In an answer that is streaming, resumes as more text is added, so that one frame shows both. */
export async function withNextText(element: Element): Promise<void> {
  const answer = element.closest(".markdown[data-streaming]");
  if (!answer) return;
  const { promise, resolve } = Promise.withResolvers();
  const changes = new MutationObserver(resolve);
  changes.observe(answer, { childList: true, characterData: true, subtree: true });
  const timer = setTimeout(resolve, LONGEST_WAIT_FOR_TEXT_MS);
  await promise;
  clearTimeout(timer);
  changes.disconnect();
}

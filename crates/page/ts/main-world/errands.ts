// For the length of a workflow's step, tells the isolated script of the timers and requests that the page begins.
import { type Errand, WORK, emit } from "../channel.ts";
import type { Patches } from "./patches.ts";

let requests = 0;

const tell = (errand: Errand) => emit(window, WORK, JSON.stringify(errand));

/** Gives the function that tells of the request's end. */
function begin(method: unknown, url: unknown): (status: number) => void {
  const request = { id: ++requests, method: String(method).toUpperCase(), url: String(url) };
  tell(request);
  return (status) => tell({ ...request, status });
}

export function reportErrands(patches: Patches): void {
  patches.wrap(window, "setTimeout", (call, _, [, delay]) => (tell({ delay: Number(delay) || 0 }), call()));

  patches.wrap(window, "fetch", (call, _, [resource, options]) => {
    const request = resource instanceof Request ? resource : undefined;
    const end = begin(options?.method ?? request?.method ?? "GET", request?.url ?? resource);
    return Promise.resolve(call() as Response).then(
      (response) => (end(response?.status || 200), response),
      (error) => {
        end(error?.name === "AbortError" ? -1 : 0);
        throw error;
      },
    );
  });

  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  patches.wrap(XMLHttpRequest.prototype, "open", (call, self, parameters) => (opened.set(self, parameters), call()));
  patches.wrap(XMLHttpRequest.prototype, "send", (call, self: XMLHttpRequest) => {
    const [method = "GET", url = ""] = opened.get(self) ?? [];
    const end = begin(method, url);
    for (const type of ["load", "error", "timeout", "abort"]) self.addEventListener(type, () => end(type === "abort" ? -1 : self.status), { once: true });
    return call();
  });
}

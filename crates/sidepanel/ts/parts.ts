// Starts the panel's wasm, which a release build has split in two (`xtask/src/wasm/split.rs`).
// The first part holds what opening and asking run. It reaches every other function through a table
// that the second part fills, and calls `load` if it finds that table empty.

const FIRST = "sidepanel_bg.wasm";
const REST = "sidepanel_rest.wasm";

const waiting = Promise.withResolvers<void>();
/** It ends even if the part fails to come, so that a call then tries again. */
export const secondPart = waiting.promise;

type Start = (instance: WebAssembly.Instance, module: WebAssembly.Module) => void;

/** `imports` and `start` are wasm-bindgen's. */
export async function startInParts(imports: WebAssembly.Imports, start: Start): Promise<void> {
  let isJoined = false;
  // For `boot.rs`.
  Object.assign(window, { secondPart });

  function join(rest: WebAssembly.Module): void {
    if (isJoined) return;
    (instance.exports.lend as () => void)();
    const table = instance.exports.lent as WebAssembly.Table;
    const lent = new Proxy<WebAssembly.ModuleImports>({}, { get: (_, place: string) => table.get(Number(place)) });
    void new WebAssembly.Instance(rest, { primary: instance.exports, lent });
    isJoined = true;
    waiting.resolve();
  }

  const rest = { load: () => join(compileAtOnce(REST)) };
  const { instance, module } = await WebAssembly.instantiateStreaming(fetch(FIRST), { ...imports, rest });
  start(instance, module);
  // A build that is not split lends nothing.
  if (!instance.exports.lent) return waiting.resolve();
  await firstView();
  if (!isJoined) await WebAssembly.compileStreaming(fetch(REST)).then(join).finally(waiting.resolve);
}

/** For a call that comes before the second part has: wasm cannot wait, so the page does. */
function compileAtOnce(file: string): WebAssembly.Module {
  const request = new XMLHttpRequest();
  request.open("GET", file, false);
  // A page may read only text synchronously, and this encoding keeps each byte.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  const text = request.responseText;
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new WebAssembly.Module(bytes);
}

function firstView(): Promise<void> {
  const app = document.getElementById("app");
  return new Promise((resolve) => {
    if (!app || app.firstElementChild) return resolve();
    new MutationObserver((_, observer) => {
      if (!app.firstElementChild) return;
      observer.disconnect();
      setTimeout(resolve);
    }).observe(app, { childList: true });
  });
}

// Starts the panel's wasm, which a release build has split in two (`xtask/src/wasm/split.rs`).
// The first part holds what opening and asking run. In place of each other function it imports a
// stub, and the second part writes the real ones over those stubs in a table that they share.

const FIRST = "sidepanel_bg.wasm";
const REST = "sidepanel_rest.wasm";

type Start = (instance: WebAssembly.Instance, module: WebAssembly.Module) => void;

/** `imports` and `start` are wasm-bindgen's. */
export async function startInParts(imports: WebAssembly.Imports, start: Start): Promise<void> {
  let isSplit = false;
  let shared: WebAssembly.Table | undefined;

  function join(rest: WebAssembly.Module): WebAssembly.Table | undefined {
    const tables = Object.values(instance.exports).filter((it) => it instanceof WebAssembly.Table);
    const before = tables.map((table) => table.get(0));
    void new WebAssembly.Instance(rest, { primary: instance.exports });
    return tables.find((table, at) => table.get(0) !== before[at]);
  }
  function stub(_: unknown, slot: string) {
    isSplit = true;
    return (...values: unknown[]) => (shared ??= join(compileAtOnce(REST)))?.get(Number(slot))(...values);
  }

  const placeholder = new Proxy<WebAssembly.ModuleImports>({}, { get: stub });
  const { instance, module } = await WebAssembly.instantiateStreaming(fetch(FIRST), { ...imports, placeholder });
  start(instance, module);
  if (!isSplit) return;
  await firstView();
  if (shared) return;
  const rest = await WebAssembly.compileStreaming(fetch(REST));
  shared ??= join(rest);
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

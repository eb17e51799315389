// Finds the listeners that can be seen without the debugger: `on…` properties, and the records
// that frameworks keep on elements. A bare `addEventListener` leaves no trace, and is known only
// if the page calls it during an action, as when it builds a menu or draws a list anew.
import { type Handlers, stretchFrom } from "../channel.ts";
import type { Patches } from "./patches.ts";
import { unshadowed } from "./unshadowed.ts";

type Expandos = Record<string, any>;

const MAX_FIELDS = 300;

const KINDS: [keyof Handlers, RegExp][] = [
  ["press", /^(on|__on|__|\$\$)?(click|dblclick|doubleclick|mousedown|mouseup|pointerdown|pointerup)(false|true|\..*)?$/i],
  ["drop", /^(on|__on|\$\$)?(drop|dragover)(false|true)?$/i],
  ["hover", /^(on|__on|\$\$)?(mouseenter|mouseover|pointerenter|pointerover)(false|true)?$/i],
];

/** What jQuery delegates, gathered once in a survey from each holder that it meets. */
let delegations = { survey: "", holders: new WeakSet<object>(), types: new WeakMap<Element, string[]>() };

const heard = new WeakSet<object>();

export function noteListeners(patches: Patches): void {
  // A listener for the capturing phase is there for what is inside.
  patches.wrap(EventTarget.prototype, "addEventListener", (call, self, [type, , options]) => {
    if ((type === "click" || type === "dblclick") && self instanceof Element && options !== true && !options?.capture) heard.add(self);
    return call();
  });
}

export function findHandlers(first: Element, survey: string): Handlers {
  if (delegations.survey !== survey) delegations = { survey, holders: new WeakSet(), types: new WeakMap() };
  if (!delegations.holders.has(window)) jQueryEvents(window);
  for (let holder = unshadowed(first, "parentNode"); holder; holder = unshadowed(holder, "parentNode")) if (!delegations.holders.has(holder)) jQueryEvents(holder);
  const found: Handlers = { press: [], hover: [], drop: [], heard: [] };
  stretchFrom(first).forEach((element, at) => {
    const types = eventTypes(element as HTMLElement);
    const kind = types && KINDS.find(([, pattern]) => types.some((type) => pattern.test(type)));
    if (kind) found[kind[0]].push(at);
    else if (heard.has(element)) found.heard.push(at);
  });
  return found;
}

function eventTypes(element: HTMLElement): string[] | undefined {
  let types = delegations.types.get(element)?.slice();
  const keys = keysOf(element);
  for (const key of keys) (types ??= []).push(...recordedUnder(key, element));
  // React sets an empty `onclick` on its containers, for Safari's sake.
  if (keys.length && keys.some((key) => /^_+react/.test(key))) return types;
  const own = element instanceof HTMLFormElement ? new Proxy(element as HTMLElement, { get: (form, key: keyof HTMLElement) => unshadowed(form, key) }) : element;
  if (own.onclick || own.onmousedown || own.onpointerdown || own.onmouseup || own.onpointerup) return ["click"];
  if (own.ondrop) (types ??= []).push("drop");
  else if (own.onmouseenter || own.onmouseover) (types ??= []).push("mouseover");
  return types;
}

/** A form has a key for each of its fields, and Chrome's time to list them grows with their square. */
function keysOf(holder: object): string[] {
  return holder instanceof HTMLFormElement && unshadowed(holder, "length") > MAX_FIELDS ? [] : Object.keys(holder);
}

function recordedUnder(key: string, element: Expandos): string[] {
  const record = element[key];
  if (!record) return [];
  if (key.startsWith("jQuery")) return jQueryEvents(element);
  // d3 from version 4.
  if (key === "__on" && Array.isArray(record)) return record.map((listener) => String(listener?.type));
  // React's props, then Vue's and Preact's listeners.
  if (/^(__reactProps\$|__reactEventHandlers\$|_vei$|_listeners$|l$)/.test(key)) {
    return Object.keys(record).filter((name) => typeof record[name] === "function");
  }
  // Svelte, Solid and older d3 put the listener itself under the event's name.
  return [key];
}

/** The types that jQuery has bound to `holder`. Those it delegates are noted for their targets. */
function jQueryEvents(holder: Expandos): string[] {
  const own: string[] = [];
  const { holders, types } = delegations;
  const isNew = !holders.has(holder);
  holders.add(holder);
  try {
    const data = keysOf(holder).filter((key) => /^jQuery\d/.test(key));
    const events = data.map((key) => holder[key]?.events).find(Boolean) ?? (window as Expandos).jQuery?._data?.(holder, "events");
    for (const [type, bindings] of Object.entries<{ selector?: string }[]>(events ?? {})) {
      for (const { selector } of bindings) {
        if (!selector) own.push(type);
        else if (isNew) for (const target of matching(holder instanceof Element ? holder : document, selector)) {
          types.set(target, [...(types.get(target) ?? []), type]);
        }
      }
    }
  } catch {
    // The page's `jQuery` is something else; its elements are judged by their other signs.
  }
  return own;
}

function matching(scope: ParentNode, selector: string): Iterable<Element> {
  const standard = selector.replace(/^\s*>/, ":scope >");
  return CSS.supports(`selector(:is(${standard}))`) ? unshadowed(scope, "querySelectorAll").call(scope, `:is(${standard})`) : [];
}

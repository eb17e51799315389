// The elements that a page's inline scripts listen on, as far as their text shows. Nothing is run or fetched.
import { HINT, NONE, SURE, type Weight } from "./words.ts";

/** A longer script is a bundle, whose names say nothing. */
const MAX_SCRIPT = 100_000;
const MAX_SELECTORS = 200;
/** How far a variable is followed to the one that it came from. */
const MAX_HOPS = 2;

const NAME = "[\\w$]+";
const LOOKUP = `(?:(${NAME})\\??\\.)?(${NAME})\\(\\s*["'\`]([^"'\`$\\n]{1,120})["'\`]\\s*\\)`;
const SOURCE = `(?:${LOOKUP}|(?<![\\w$.])(${NAME}))`;
const LISTENS = /\??\.addEventListener\(\s*["'`](?:click|dblclick|mousedown|pointerdown)["'`]/g;
const RECEIVER = new RegExp(`${SOURCE}\\s*$`);
const DELEGATES = /(?<![!\w$.])(?:[\w$]+\.)?target\??\.(closest|matches|classList\.contains)\(\s*["'`]([^"'`$\n]{1,120})["'`]/g;

interface Mentions {
  exact: string[];
  /** Those that are only a tag, of something that was made or found inside another element. */
  vague: string[];
}

const read = new WeakMap<HTMLScriptElement, Mentions>();

/** Returns how surely the document's scripts listen on an element, or nothing if they name none. */
export function mentionsInScripts(): ((element: Element) => Weight) | undefined {
  const all = [...document.scripts].filter((it) => !it.src && /^(|module|text\/javascript)$/.test(it.type)).map((script) => {
    if (!read.has(script)) read.set(script, mentionsIn(script.text));
    return read.get(script)!;
  });
  const [exact, vague] = (["exact", "vague"] as const).map((kind) => [...new Set(all.flatMap((it) => it[kind]))].slice(0, MAX_SELECTORS).join());
  if (exact || vague) return (element) => (exact && element.matches(exact) ? SURE : vague && element.matches(vague) ? HINT : NONE);
}

function mentionsIn(code: string): Mentions {
  const mentions: Mentions = { exact: [], vague: [] };
  const listeners = code.length > MAX_SCRIPT ? [] : [...code.matchAll(LISTENS)].slice(0, MAX_SELECTORS);
  const note = (found: Found | undefined) => found && CSS.supports(`selector(:is(${found.selector}))`) && mentions[found.isVague ? "vague" : "exact"].push(`:is(${found.selector})`);
  for (const { index } of listeners) note(resolve(RECEIVER.exec(code.slice(Math.max(index - 200, 0), index)), code.slice(0, index), MAX_HOPS));
  for (const [, method, given] of listeners.length ? code.matchAll(DELEGATES) : []) {
    note({ selector: method.endsWith("contains") ? `.${CSS.escape(given)}` : given, isVague: isBareTag(given) && !method.endsWith("contains") });
  }
  return mentions;
}

interface Found {
  selector: string;
  isVague?: boolean;
}

const isBareTag = (selector: string): boolean => !/[.#[]/.test(selector);

/** `source` is a match of `SOURCE`, and `before` the code that leads up to its use. */
function resolve(source: RegExpExecArray | null | undefined, before: string, hops: number): Found | undefined {
  const [, owner, method, given, variable] = source ?? [];
  if (variable) return hops ? resolveVariable(variable, before, hops - 1) : undefined;
  if (!given) return;
  if (method === "getElementById") return { selector: `#${CSS.escape(given)}` };
  if (method === "getElementsByClassName") return { selector: `.${CSS.escape(given)}` };
  if (method === "createElement") return { selector: given, isVague: true };
  if (/^(querySelector|getElementsByTagName|closest)/.test(method)) return { selector: given, isVague: owner !== "document" && isBareTag(given) };
  // A page's own shorthand takes either an id or a selector.
  return { selector: /^[\w-]+$/.test(given) ? `#${CSS.escape(given)}` : given };
}

function resolveVariable(variable: string, before: string, hops: number): Found | undefined {
  const name = `(?<![\\w$.])${variable.replaceAll("$", "\\$")}(?![\\w$])`;
  const bindings = [`${name}\\s*(?:=(?![=>])|\\sof\\s)\\s*(?:\\[\\.\\.\\.|Array\\.from\\()?${SOURCE}`, `${SOURCE}[\\])]?\\s*\\.forEach\\(\\s*(?:function\\s*)?\\(?\\s*${name}`];
  // Only the lines that have the name are searched, since the second pattern may start anywhere.
  const uses = [...before.matchAll(new RegExp(name, "g"))].slice(-40).reverse();
  for (const { index } of uses) {
    const binding = new RegExp(`^${bindings[0]}`).exec(before.slice(index, index + 200)) ?? new RegExp(`${bindings[1]}$`).exec(before.slice(Math.max(index - 200, 0), index + variable.length));
    if (!binding) continue;
    const found = resolve(binding, before.slice(0, index), hops);
    const named = new RegExp(`${name}\\.(?:className\\s*=|classList\\.add\\()\\s*["'\`]([\\w-]+)`).exec(before.slice(index))?.[1];
    return found && named && binding[2] === "createElement" ? { selector: `${found.selector}.${CSS.escape(named)}` } : found;
  }
  // An element's id is a global.
  return uses.length > 0 && !document.getElementById(variable) ? undefined : { selector: `#${CSS.escape(variable)}` };
}

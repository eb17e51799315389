// A form's fields shadow its members: with `<input name="matches">`, `form.matches` is the input.
// No property that is defined on the form gets in front of that. So on a page with such a field,
// this world's DOM is made to hand out a stand-in for each form, and to take it back in the form's
// place. The page's world has prototypes of its own, and sees none of this.

type Method = (this: unknown, ...parameters: unknown[]) => unknown;

/** Fields that many pages have. The script reads a form's attributes instead of these members. */
const HARMLESS = new Set("id name title action method target role lang dir submit reset".split(" "));
/** The interfaces through which the script can get a form, or give one. */
const INTERFACES = /^(EventTarget|Node|(HTML\w*|SVG)?Element|CharacterData|Text|Document(Fragment)?|ShadowRoot|TreeWalker|(Abstract)?Range|Selection|KeyframeEffect|\w+Observer|MutationRecord|(Mouse|Focus)?Event)$/;
const WITH_RELATED_TARGET = ["MouseEvent", "PointerEvent", "DragEvent", "FocusEvent"];

const standIns = new WeakMap<object, object>();
const originals = new WeakMap<object, object>();
let members: Set<string> | undefined;
let isShielded = false;

/** To be called before a tree is read. It costs other pages one query, and changes nothing on them. */
export function shieldForms(root: Document | ShadowRoot): void {
  if (isShielded || !(root === document ? document.forms.length : root.querySelector("form"))) return;
  const names = (members ??= memberNames());
  const ids = [...names].filter((name) => root.getElementById(name));
  for (const field of root.querySelectorAll("[name]")) if (isField(field, names)) return shield();
  for (const id of ids) for (const field of root.querySelectorAll(`#${id}`)) if (isField(field, names)) return shield();
}

/** The script also asks any element for what only a field has, such as `labels`. */
function memberNames(): Set<string> {
  const names = new Set<string>();
  for (const prototype of [HTMLFormElement.prototype, HTMLInputElement.prototype]) for (const name in prototype) if (!HARMLESS.has(name)) names.add(name);
  return names;
}

function isField(element: Element, names: Set<string>): boolean {
  if (element instanceof HTMLFormElement || !(names.has(element.getAttribute("name")!) || names.has(element.id))) return false;
  return !!(element as HTMLInputElement).form || element.matches("form :is(img,[name])");
}

function shield(): void {
  isShielded = true;
  const world = globalThis as unknown as Record<string, Method>;
  for (const name of Object.getOwnPropertyNames(world).filter((it) => INTERFACES.test(it))) translateMembers(world[name].prototype);
  world.getComputedStyle = translated(world.getComputedStyle);
  for (const name of WITH_RELATED_TARGET) {
    world[name] = new Proxy(world[name], {
      construct: (event, [type, init]) => Reflect.construct(event, [type, { ...init, relatedTarget: inward(init?.relatedTarget) }]),
    });
  }
}

function translateMembers(prototype: object): void {
  for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (name === "constructor") continue;
    for (const part of ["value", "get", "set"] as const) if (typeof member[part] === "function") member[part] = translated(member[part]);
    Reflect.defineProperty(prototype, name, member);
  }
}

function translated(method: Method): Method {
  return function (...parameters) {
    return outward(method.apply(inward(this), parameters.map(inward)));
  };
}

function inward(value: unknown): unknown {
  return originals.get(value as object) ?? value;
}

function outward(value: unknown): unknown {
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(outward);
  if (!(value instanceof HTMLFormElement || value instanceof NodeList || value instanceof HTMLCollection)) return value;
  let standIn = standIns.get(value);
  if (!standIn) {
    standIn = value instanceof HTMLFormElement ? (Object.create(HTMLFormElement.prototype) as object) : new Proxy(value, { get: itemOf });
    standIns.set(value, standIn);
    originals.set(standIn, value);
  }
  return standIn;
}

/** A list borrows its iterators from `Array`, and they have to read it through its stand-in. */
function itemOf(list: object, key: string | symbol): unknown {
  const item = Reflect.get(list, key);
  return typeof item === "function" && !(key in Array.prototype) ? translated(item) : outward(item);
}

/** A real property. In the page's world, named elements shadow those of a form and of the document. */
export function unshadowed<Target extends object, Key extends keyof Target>(target: Target, key: Key): Target[Key] {
  return target instanceof HTMLFormElement || target instanceof Document ? Reflect.get(Object.getPrototypeOf(target), key, target) : target[key];
}

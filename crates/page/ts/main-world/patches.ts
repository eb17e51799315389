type Method = (this: any, ...parameters: any[]) => unknown;

/** Wrappers around the page's methods, which can all be taken off again. */
export class Patches {
  private readonly undo: (() => void)[] = [];

  wrap(owner: object, name: string, around: (call: () => unknown, self: any, parameters: any[]) => unknown): void {
    const methods = owner as Record<string, Method>;
    const original = methods[name];
    const wrapper: Method = function (...parameters) {
      return around(() => original.apply(this, parameters), this, parameters);
    };
    if (Reflect.set(methods, name, wrapper)) this.undo.push(() => methods[name] === wrapper && (methods[name] = original));
  }

  /** Has `note` told of each object that a constructor makes. */
  wrapConstructor(owner: object, name: string, note: (made: any, parameters: any[]) => void): void {
    const constructors = owner as Record<string, Method>;
    const original = constructors[name];
    const wrapper = new Proxy(original, {
      construct(target, parameters, derived) {
        const made = Reflect.construct(target, parameters, derived);
        note(made, parameters);
        return made;
      },
    });
    if (Reflect.set(constructors, name, wrapper)) this.onRemove(() => constructors[name] === wrapper && (constructors[name] = original));
  }

  /** Replaces an accessor's getter and setter. */
  redefine(owner: object, name: string, accessor: PropertyDescriptor): void {
    const original = Object.getOwnPropertyDescriptor(owner, name);
    if (original && Reflect.defineProperty(owner, name, { ...original, ...accessor })) this.undo.push(() => Reflect.defineProperty(owner, name, original));
  }

  listen(type: string, listener: (event: Event) => void): void {
    addEventListener(type, listener, true);
    this.undo.push(() => removeEventListener(type, listener, true));
  }

  onRemove(step: () => void): void {
    this.undo.push(step);
  }

  remove(): void {
    for (const step of this.undo.toReversed()) step();
  }
}

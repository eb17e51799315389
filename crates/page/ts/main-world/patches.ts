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

  /** Replaces an accessor's getter and setter. */
  redefine(owner: object, name: string, accessor: PropertyDescriptor): void {
    const original = Object.getOwnPropertyDescriptor(owner, name);
    if (original && Reflect.defineProperty(owner, name, { ...original, ...accessor })) this.undo.push(() => Reflect.defineProperty(owner, name, original));
  }

  listen(type: string, listener: (event: Event) => void): void {
    addEventListener(type, listener, true);
    this.undo.push(() => removeEventListener(type, listener, true));
  }

  remove(): void {
    for (const step of this.undo.toReversed()) step();
  }
}

// A few calls silently do nothing unless real input led to them. For the length of one action
// they are wrapped, so that the isolated script can make up for them or tell the user.
import { CAPTURED, FILE_PICKER, POPUP_BLOCKED, emit } from "../channel.ts";

type Method = (this: any, ...parameters: any[]) => unknown;

/** Returns the function that puts everything back. */
export function standInForRealInput(): () => void {
  const undo: (() => void)[] = [];
  function wrap(owner: object, name: string, around: (call: () => unknown, self: any, parameters: any[]) => unknown) {
    const methods = owner as Record<string, Method>;
    const original = methods[name];
    const wrapper: Method = function (...parameters) {
      return around(() => original.apply(this, parameters), this, parameters);
    };
    if (!Reflect.set(methods, name, wrapper)) return;
    undo.push(() => methods[name] === wrapper && (methods[name] = original));
  }

  let capturer: Element | undefined;
  wrap(Element.prototype, "setPointerCapture", (call, self) => {
    capturer = self;
    emit(self, CAPTURED);
    return call();
  });
  wrap(Element.prototype, "hasPointerCapture", (call, self) => self === capturer || call());
  wrap(Element.prototype, "releasePointerCapture", (call, self) => {
    if (self === capturer) {
      capturer = undefined;
      emit(window, CAPTURED);
    }
    return call();
  });

  wrap(window, "open", (call, _, [url]) => {
    const opened = call();
    if (!opened && url) emit(window, POPUP_BLOCKED, URL.parse(String(url), document.baseURI)?.href);
    return opened;
  });

  const noticePicker = (call: () => unknown, self: unknown) => {
    if (self instanceof HTMLInputElement && self.type === "file") emit(window, FILE_PICKER);
    return call();
  };
  wrap(HTMLElement.prototype, "click", noticePicker);
  wrap(HTMLInputElement.prototype, "showPicker", noticePicker);

  return () => undo.forEach((step) => step());
}

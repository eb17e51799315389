// A file picker opens only for real input, and would show the disk. For the length of one action
// the isolated script is asked for the files in its place.
import { FILES_READ, FILE_PICKER, type Picker, emit } from "../channel.ts";
import { choose, isFileInput } from "../file-input.ts";
import type { Patches } from "./patches.ts";

function ask({ accept, multiple }: Picker): FileList {
  const dataTransfer = new DataTransfer();
  dataTransfer.setData("text/plain", JSON.stringify({ accept, multiple }));
  dispatchEvent(new DragEvent(FILE_PICKER, { dataTransfer }));
  return dataTransfer.files;
}

function answer(input: HTMLInputElement): void {
  const files = input.matches(":disabled") ? undefined : ask(input);
  // A page may add its listener only after it has opened the picker.
  if (files?.length) queueMicrotask(() => choose(input, files));
}

export function standInForPickers(patches: Patches): void {
  const answered = new WeakSet<Event>();
  const onClick = (event: Event) => {
    const [input] = event.composedPath();
    if (event.isTrusted || !isFileInput(input) || answered.has(event)) return;
    answered.add(event);
    event.preventDefault();
    answer(input);
  };
  patches.listen("click", onClick);
  // The window does not hear of an input outside the document, or in a closed shadow root.
  const listenAt = (call: () => unknown, self: unknown) => {
    if (isFileInput(self)) self.addEventListener("click", onClick);
    try {
      return call();
    } finally {
      if (isFileInput(self)) self.removeEventListener("click", onClick);
    }
  };
  patches.wrap(HTMLElement.prototype, "click", listenAt);
  patches.wrap(EventTarget.prototype, "dispatchEvent", listenAt);
  patches.wrap(HTMLInputElement.prototype, "showPicker", (call, self) => (isFileInput(self) ? answer(self) : call()));
  if (!("showOpenFilePicker" in window)) return;
  patches.wrap(window, "showOpenFilePicker", async (_call, _self, [options]) => {
    const files = [...ask({ accept: "", multiple: !!options?.multiple })];
    if (!files.length) throw new DOMException("The user aborted a request.", "AbortError");
    return files.map((file) => ({ kind: "file", name: file.name, getFile: async () => file }));
  });
}

export function noticeReadingOfDrops(patches: Patches): void {
  for (const name of ["files", "items"]) {
    const read = Object.getOwnPropertyDescriptor(DataTransfer.prototype, name)?.get;
    patches.redefine(DataTransfer.prototype, name, {
      get() {
        emit(window, FILES_READ);
        return read?.call(this);
      },
    });
  }
}

// What a file picker does for its input. Both of a page's worlds use this.

export function isFileInput(target: unknown): target is HTMLInputElement {
  return target instanceof HTMLInputElement && target.type === "file";
}

export function choose(input: HTMLInputElement, files: FileList): void {
  input.files = files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

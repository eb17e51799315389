// When the user last pressed a button or a key in this document. The agent's own events are not trusted ones.
let touched = 0;

export function listenForTouch(): void {
  const note = (event: Event): void => void (event.isTrusted && (touched = Date.now()));
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, note, { capture: true, passive: true });
}

export function lastTouch(): number {
  return touched;
}

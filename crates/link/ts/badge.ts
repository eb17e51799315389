// The count on the toolbar icon: the cards that wait in the worker and in every panel. With none,
// a mark says that a scheduled run went wrong.
const counts = new Map<object, number>();
let isMarked = false;

export function mark(isOn: boolean): void {
  isMarked = isOn;
  draw();
}

export function count(source: object, waiting: number): void {
  if (waiting > 0) counts.set(source, waiting);
  else counts.delete(source);
  draw();
}

function draw(): void {
  const all = [...counts.values()].reduce((sum, it) => sum + it, 0);
  void chrome.action.setBadgeText({ text: all > 0 ? String(all) : isMarked ? "!" : "" });
}

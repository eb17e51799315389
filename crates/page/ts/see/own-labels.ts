// The `label` elements that the browser ties to a control.
import { isReadingOnce, once } from "./reading-once.ts";

const labelsByTarget = once((root: ParentNode) => Map.groupBy(root.querySelectorAll<HTMLLabelElement>("label[for]"), (label) => label.htmlFor));

export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!Reflect.has(element, "labels")) return [];
  const id = element.getAttribute("id");
  const around = element.closest("label");
  // `labels` searches the whole document for each control, so many controls share one search instead.
  if (id !== null && (around || !isReadingOnce())) return [...((element as HTMLInputElement).labels ?? [])];
  const named = id === null ? [around] : (labelsByTarget(element.getRootNode() as ParentNode).get(id) ?? []);
  return named.filter((label): label is HTMLLabelElement => label?.control === element);
}

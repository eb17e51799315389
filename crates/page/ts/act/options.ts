// Finds the option that a text means, or says which there are.
import { fail } from "../fault.ts";
import { nameOf } from "../see/name.ts";
import { isDisabled } from "../see/role.ts";
import { tidy } from "../tree.ts";

const MAX_OFFERED = 40;

export const labelOf = (option: Element): string => (option instanceof HTMLOptionElement ? tidy(option.label, 120) : nameOf(option));
const fold = (text: string | null) => tidy(text, 500).normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/[‘’]/g, "'").toLowerCase();

/** By label, then by value, then whatever the case and the accents. `loosely` also takes the one label that starts so. */
export function match<T extends Element>(options: T[], wanted: string, loosely: boolean): T | undefined {
  const valueOf = (option: Element) => option.getAttribute("value") ?? option.getAttribute("data-value");
  const tests = [
    (option: T) => labelOf(option) === tidy(wanted, 120),
    (option: T) => valueOf(option) === wanted,
    (option: T) => fold(labelOf(option)) === fold(wanted) || (!!wanted && fold(valueOf(option)) === fold(wanted)),
  ];
  for (const test of tests) {
    const found = options.filter(test);
    if (found.length) return found.find((option) => !isDisabled(option)) ?? found[0];
  }
  const words = (text: string) => ` ${fold(text).replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
  const partial = loosely && wanted.trim() ? options.filter((option) => words(labelOf(option)).includes(words(wanted))) : [];
  return partial.length === 1 ? partial[0] : undefined;
}

export function offered(options: Element[], near = ""): string[] {
  const labels = options.map(labelOf);
  const isNear = (label: string) => !!near && fold(label).includes(fold(near).slice(0, 3));
  const ranked = labels.length > MAX_OFFERED ? [...labels.filter(isNear), ...labels.filter((it) => !isNear(it))] : labels;
  return ranked.slice(0, MAX_OFFERED).map((label) => tidy(label, 60));
}

export function usable<T extends Element>(option: T | undefined, wanted: string, all: Element[]): T {
  if (!option) fail(all.length ? { kind: "no_such_option", wanted, offered: offered(all, wanted) } : { kind: "no_options" });
  if (isDisabled(option)) fail({ kind: "option_disabled", name: labelOf(option) });
  return option;
}

// Chooses an item under a menu's item, by its label or by a path such as "Share > Email".
import { fail } from "../fault.ts";
import { poll } from "../job.ts";
import { nameOf } from "../see/name.ts";
import { ariaRole } from "../see/role.ts";
import { scan } from "../see/scan.ts";
import { closest, contains, referenced } from "../tree.ts";
import { requireApproval } from "./approval.ts";
import { restOn } from "./css-hover.ts";
import { factsOf } from "./facts.ts";
import { match, usable } from "./options.ts";
import { click, hover } from "./pointer.ts";
import { noteAppearances, quiet } from "./watch.ts";

const SEPARATOR = /\s*(?:->|[>›»→])\s*/;
/** Menus wait for the pointer to rest. */
const OPENING_MS = 800;

/** Returns the path of labels that was followed. */
export async function chooseInMenu(top: Element, wanted: string, recheck: () => void): Promise<string> {
  const names = wanted.split(SEPARATOR);
  if (names.length > 1 && match([top], names[0], false)) names.shift();
  const labels: string[] = [];
  let item = top;
  while (names.length) {
    const items = await open(item, item === top ? recheck : undefined);
    // A label may itself hold a separator.
    const whole = match(items, labels.length ? names.join(" > ") : wanted, false);
    const [name] = names.splice(0, whole ? names.length : 1);
    item = usable(whole ?? match(items, name, true), name, items);
    labels.push(nameOf(item));
  }
  const path = labels.join(" > ");
  await requireApproval(top, wanted, path);
  await click(item, () => void (nameOf(item) === labels.at(-1) || fail({ kind: "target_changed" })));
  await quiet(600);
  return path;
}

/** A click runs an item that is a command, so it is made only on one that shows that it is not. */
async function open(item: Element, recheck?: () => void): Promise<Element[]> {
  const before = new Set(shownItems());
  const below = (): Element[] | undefined => {
    const items = shownItems().filter((it) => menuOf(it) !== menuOf(item) && (!before.has(it) || isUnder(it, item)));
    return items.length ? items.filter((it) => menuOf(it) === menuOf(items[0])) : undefined;
  };
  const [, hit] = await hover(item);
  restOn(hit);
  const hovered = await poll(OPENING_MS, below);
  if (hovered) return hovered;
  const { submits, link } = factsOf(item);
  const hasSubmenu = (item.ariaHasPopup ?? "false") !== "false" || item.ariaExpanded !== null || !!item.nextElementSibling?.matches("ul,[role=menu]");
  if (!hasSubmenu || submits || link) fail({ kind: "no_options" });
  await click(item, recheck);
  return (await poll(OPENING_MS, below)) ?? fail({ kind: "nothing_opened" });
}

function shownItems(): Element[] {
  noteAppearances();
  return scan().controls.map((it) => it.element).filter((it) => /^(menuitem|option)/.test(ariaRole(it) ?? ""));
}

function menuOf(item: Element): Element | undefined {
  return closest(item, "[role=menu],[role=menubar],[role=listbox]") ?? closest(item, "ul");
}

function isUnder(other: Element, item: Element): boolean {
  const places = [item, ...referenced(item, "aria-controls"), ...referenced(item, "aria-owns")];
  return menuOf(other) === item.nextElementSibling || places.some((place) => contains(place, other));
}

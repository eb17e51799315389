// The state of a switch, a tab or a choice that a page drew from plain elements, with no ARIA.
import { childrenOf, matches, textIn } from "../tree.ts";
import { kindOf } from "./item.ts";
import { channels } from "./legibility.ts";
import { childCountOf } from "./reading-once.ts";
import { ariaRole, checkedState } from "./role.ts";

const TOGGLE_CLASS = /(?:^|[\s_-])(?:switch|toggle|checkbox|radio)(?:$|[\s_])|(?:^|\s)(?:switch|toggle|checkbox|radio|check|tick)(?:$|\s|--)|(?:^|\s)(?:radio|checkbox)[_-]+(?:option|item|circle|dot|box|indicator)(?:$|\s)|[a-z](?:Switch|Toggle|Checkbox|Radio)(?:$|\s)/;
const NOT_TOGGLE_CLASS = /dropdown|menu|nav|sidebar|collapse|accordion|tree|group|label/i;
const ON_CLASS = /(?:^|[_-])(?:on|checked|active|selected|current|chosen|ticked)$/;
const NEGATED = /(?:^|[_-])(?:not|non|un|in)[_-]+[a-z]+$/;
const ON_DATA = ["data-checked", "data-selected", "data-active", "data-on"];
const SAYS_ITS_STATE = "[aria-selected],[aria-pressed],[aria-current],[aria-expanded],input,select,textarea,summary";
/** A button that does something is coloured to stand out, and not because it was chosen. */
export const COMMANDS = /^(?:ok|save|submit|send|cancel|close|delete|remove|confirm|apply|add|create|new|edit|next|back|continue|order|buy|pay|sign|log)\b|保存|提交|取消|删除|确定/i;
const MAX_CHOICES = 40;
/** How far apart two looks must be for the stronger to be the chosen one. */
const CLEARLY = 120;

/** Whether a checkbox, radio button or switch is on, be it native, ARIA or drawn. */
export function toggleState(element: Element): boolean | "mixed" | undefined {
  return checkedState(element) ?? drawnToggleState(element);
}

/** `undefined` for what is no drawn toggle. */
export function drawnToggleState(element: Element): boolean | undefined {
  if (!element.firstElementChild && !isNamedToggle(element)) return;
  if (matches(element, SAYS_ITS_STATE) || (ariaRole(element) ?? "button") !== "button" || element.getElementsByTagName("*").length > 12) return;
  const inputs = element.querySelectorAll<HTMLInputElement>("input");
  if (inputs.length) {
    const [input] = inputs;
    return inputs.length === 1 && /checkbox|radio/.test(input.type) && !input.checkVisibility() ? input.checked : undefined;
  }
  // A whole row may listen for the switch in it.
  const parts = [element, ...element.querySelectorAll("*")];
  const [named, pill] = [parts.filter(isNamedToggle), parts.find((it) => knobSide(it))];
  if (!named.length && !pill) return;
  if (named.some((it) => isMarked(it) || it.classList.contains("enabled"))) return true;
  return pill ? knobSide(pill) === "end" : isMarked(element) || /[✓✔☑●◉]/.test(textIn(named[0]));
}

function isNamedToggle(element: Element): boolean {
  const classes = element.getAttribute("class") ?? "";
  if (!TOGGLE_CLASS.test(classes) || NOT_TOGGLE_CLASS.test(classes)) return false;
  // A toggle with words on it more often opens something than switches it.
  return !/toggle/i.test(classes) || /^(on|off|yes|no)?$/i.test(textIn(element));
}

/** For a pill with a round knob in it, the end that the knob is at. */
export function knobSide(track: Element): "start" | "end" | undefined {
  const knob = track.childElementCount === 1 && !textIn(track) ? track.firstElementChild! : undefined;
  if (!knob || matches(knob, "svg,img")) return;
  const [outer, inner] = [track, knob].map((it) => it.getBoundingClientRect());
  const isPill = outer.height >= 10 && outer.height <= 44 && outer.width >= outer.height * 1.4 && outer.width <= outer.height * 3;
  if (!isPill || inner.width < 8 || Math.abs(inner.width - inner.height) > 2) return;
  const style = getComputedStyle(track);
  const offset = inner.left + inner.width / 2 - (outer.left + outer.width / 2);
  if (Number.parseFloat(style.borderTopLeftRadius) < outer.height / 3 || Math.abs(offset) < 2) return;
  return offset > 0 === (style.direction === "ltr") ? "end" : "start";
}

export function isMarked(element: Element): boolean {
  if (!element.hasAttributes()) return false;
  if (/^(on|checked|active|selected)$/.test(element.getAttribute("data-state") ?? "")) return true;
  if (ON_DATA.some((name) => /^(|true|1)$/.test(element.getAttribute(name) ?? "no"))) return true;
  const words = (element.getAttribute("class") ?? "").replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase().split(/\s+/);
  // A utility class such as `hover:bg-active` says nothing of the present.
  return words.some((word) => ON_CLASS.test(word) && !NEGATED.test(word) && !word.includes(":"));
}

/** Whether a tab or a choice is the chosen one, by its class or else by how it stands out. */
export function isDrawnAsChosen(element: Element): boolean {
  if (matches(element, SAYS_ITS_STATE) || checkedState(element) !== undefined) return false;
  const parent = element.parentElement;
  const choice = parent?.localName === "li" && parent.childElementCount === 1 ? parent : element;
  return isMarked(element) || isMarked(choice) || hasMark(element) || standsOut(choice);
}

/** A choice often starts with a dot or a box, which is what the page marks. */
function hasMark(choice: Element): boolean {
  const mark = choice.firstElementChild;
  return !!mark && !textIn(mark) && !!textIn(choice) && matches(mark, ".selected,.checked,.is-selected,.is-checked");
}

/** The like siblings among which a control is one choice, itself included. */
export function choicesAround(choice: Element): Element[] {
  const parent = choice.parentElement;
  if (!parent || childCountOf(parent) > MAX_CHOICES) return [choice];
  const cursor = getComputedStyle(choice).cursor;
  const alike = childrenOf(parent).filter((it) => it.localName === choice.localName && getComputedStyle(it).cursor === cursor && it.checkVisibility());
  const ofItsKind = alike.filter((it) => kindOf(it) === kindOf(choice));
  return ofItsKind.length > 1 && choice.classList.length > 1 ? ofItsKind : alike;
}

function standsOut(choice: Element): boolean {
  // Stripes and `:hover` come from a style sheet alone, and leave the markup the same.
  const markup = (it: Element) => `${it.getAttribute("class")} ${it.getAttribute("style")}`;
  const parent = choice.parentElement;
  if (!parent || childCountOf(parent) > MAX_CHOICES || childrenOf(parent).every((it) => it.localName !== choice.localName || markup(it) === markup(choice))) return false;
  const choices = choicesAround(choice);
  if (new Set(choices.map(markup)).size < 2) return false;
  const isCommand = (it: Element) => COMMANDS.test(textIn(it)) || /primary|danger|disabled|odd|even/.test(markup(it).replace(/\S*(?:bg|text|border|var)\S*/g, "")) || matches(it, ":disabled");
  if (choices.some((it) => isCommand(it) || isMarked(it) || !textIn(it) || textIn(it).length > 120)) return false;
  const looks = Map.groupBy(choices, lookOf);
  const own = looks.get(lookOf(choice));
  const other = [...looks.values()].find((it) => it !== own);
  if (looks.size !== 2 || !own || !other) return false;
  const lead = strengthOf(choice) - strengthOf(other[0]);
  if (Math.abs(lead) >= CLEARLY) return lead > 0;
  return own.length === 1 && (other.length > 1 || (lead > 0 && choice.localName !== "button"));
}

function lookOf(element: Element): string {
  const { backgroundColor, borderBottomWidth, borderBottomColor, fontWeight, boxShadow } = getComputedStyle(element);
  const line = Number.parseFloat(borderBottomWidth) >= 2 || getComputedStyle(element).borderTopWidth !== "0px" ? borderBottomColor : "";
  return [backgroundColor, line, fontWeight, boxShadow].join();
}

/** Roughly how much an element catches the eye: by colour, by contrast with the page, by a line or by bold type. */
function strengthOf(element: Element): number {
  const { backgroundColor, borderBottomWidth, borderBottomColor, fontWeight } = getComputedStyle(element);
  const ink = channels(getComputedStyle(document.body ?? element).color) ?? [0];
  const paper = ink[0] > 128 ? 0 : 255;
  const vividness = (colour: string) => {
    const [red, green, blue, alpha] = channels(colour) ?? [0, 0, 0, 0];
    return alpha * (Math.max(red, green, blue) - Math.min(red, green, blue) + Math.abs(paper - (red + green + blue) / 3));
  };
  const line = Number.parseFloat(borderBottomWidth) > 0 ? vividness(borderBottomColor) : 0;
  return 2 * vividness(backgroundColor) + line / 2 + (Number(fontWeight) >= 600 ? CLEARLY : 0);
}

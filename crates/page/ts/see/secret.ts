// Which fields' values must never leave the page. This is decided here, not in Rust, because by
// the time that Rust could look, the value would have left.
import type { Secret } from "../protocol.ts";
import { SECRET_WORDS } from "../secret-words.ts";
import { referenced } from "../tree.ts";
import { labelsOf } from "./own-labels.ts";

export const MAY_HOLD_SECRET: string = "input,textarea,select,[contenteditable],[role=textbox]";

/** As `named_by` in `crates/actions/src/secret.rs`, for several names with one to a line. */
const BY_LABEL = SECRET_WORDS.map(({ kind, phrases, names }): [Secret, RegExp] => {
  const anywhere = phrases.map((it) => (/^[ -~]+$/.test(it) ? `\\b${it.replaceAll(" ", " *")}\\b` : it));
  return [kind, new RegExp([...anywhere, ...names.map((it) => `^ *${it} *$`)].join("|"), "m")];
});

/** A "show password" button turns the field into plain text, but not its value into public text. */
const known = new WeakMap<Element, Secret>();

export function secretOf(element: Element): Secret | undefined {
  const secret = known.get(element) ?? classify(element);
  if (secret) known.set(element, secret);
  return secret;
}

function classify(element: Element): Secret | undefined {
  if (!element.matches(MAY_HOLD_SECRET)) return;
  const type = element instanceof HTMLInputElement ? element.type : "";
  if (/^(button|checkbox|color|file|image|radio|range|reset|submit)$/.test(type)) return;
  const tokens = element.getAttribute("autocomplete")?.toLowerCase().split(/\s+/) ?? [];
  if (tokens.some((token) => token.startsWith("cc-"))) return "card";
  if (tokens.includes("one-time-code")) return "code";
  if (type === "password" || tokens.some((token) => token.endsWith("-password"))) return "password";
  const masking = getComputedStyle(element).getPropertyValue("-webkit-text-security");
  if (masking && masking !== "none") return "password";
  const words = labels(element).replace(/(?<=[a-z])(?=[A-Z])|(?<=\d)(?=\D)|(?<=\D)(?=\d)|[^\p{L}\p{N}\n]/gu, " ").toLowerCase();
  return BY_LABEL.find(([, pattern]) => pattern.test(words))?.[0] ?? (holdsCardNumber(element) ? "card" : undefined);
}

function labels(element: Element): string {
  const own = ["name", "id", "aria-label", "placeholder", "title"].map((name) => element.getAttribute(name));
  const labelled = element.hasAttribute("id") ? labelsOf(element) : [element.closest("label")];
  // A code is often split over boxes of one character, with only their group labelled.
  const group = element.getAttribute("maxlength") === "1" ? element.closest("fieldset,[role=group]") : null;
  const sources = [...labelled, ...referenced(element, "aria-labelledby"), group];
  const texts = sources.map((source) => source?.getAttribute("aria-label") ?? source?.textContent?.slice(0, 200));
  return [...own, ...texts].join("\n");
}

/** A field with no telling label may still hold a number that passes a card's Luhn check. */
function holdsCardNumber(element: Element): boolean {
  const digits = element instanceof HTMLInputElement ? element.value.replace(/[ -]/g, "") : "";
  if (!/^[3-6]\d{14,18}$/.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return weighted.reduce((sum, n) => sum + (n > 9 ? n - 9 : n), 0) % 10 === 0;
}

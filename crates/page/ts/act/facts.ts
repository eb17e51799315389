// What the gate is told of a control, and what must still hold when the action runs.
import type { Facts } from "../protocol.ts";
import { faceOf } from "../see/face.ts";
import { textOf } from "../see/name.ts";
import { FIELDS, ariaRole, isTextField } from "../see/role.ts";
import { secretOf } from "../see/secret.ts";
import { closest, isCustom } from "../tree.ts";
import { isSearchBox, isSearchForm } from "./searching.ts";

const ACTIVATED = "a[href],area[href],button,input,label,summary,select,textarea";

function effectOf(element: Element) {
  const activated = activatedBy(element);
  const link = activated?.matches("a,area") ? activated : undefined;
  const field = FIELDS.has(ariaRole(element) ?? "") || isTextField(element);
  const submits = (!!activated && isSubmitButton(activated)) || !!closest(element, (it) => isCustom(it) && it.getAttribute("type") === "submit");
  const form = submits || field ? formOf(activated ?? element) : null;
  const submitter = form && (submits ? activated : defaultButtonOf(form));
  const written = link?.getAttribute("href") ?? (form && (submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? ""));
  const destination = written === null ? null : (URL.parse(written || location.href, element.baseURI)?.href ?? written);
  return { destination, link: !!link, field, submits };
}

export function factsOf(element: Element): Facts {
  const effect = effectOf(element);
  const { field } = effect;
  return {
    page: location.href,
    ...effect,
    searches: (field || effect.submits) && onlySearches(element, effect),
    secret: secretOf(element) ?? null,
    hints: field ? ["autocomplete", "name", "id"].map((name) => element.getAttribute(name) ?? "").join(" ").slice(0, 300).toWellFormed() : "",
    caption: !field && element.matches("[aria-label],[aria-labelledby]") ? textOf(faceOf(element), 60).replace(/\d+/g, "").toWellFormed() : "",
  };
}

function onlySearches(element: Element, { submits, destination }: Pick<Facts, "submits" | "destination">): boolean {
  const activated = activatedBy(element) ?? element;
  const form = formOf(activated);
  if (!form) return !submits && isSearchBox(element);
  return URL.parse(destination ?? "")?.origin === location.origin && isSearchForm(form, submits ? activated : defaultButtonOf(form));
}

/** The element whose built-in behaviour a click on this one sets off. */
export function activatedBy(element: Element): Element | undefined {
  const found = element.matches("input,textarea,area") ? element : closest(faceOf(element), ACTIVATED);
  return found instanceof HTMLLabelElement ? (found.control ?? undefined) : found;
}

export function formOf(element: Element): HTMLFormElement | null {
  const owner = (element as HTMLInputElement).form;
  return owner instanceof HTMLFormElement ? owner : ((closest(element, "form") as HTMLFormElement | undefined) ?? null);
}

/** The button that Enter in one of the form's fields presses. It may send the form elsewhere. */
export function defaultButtonOf(form: HTMLFormElement): HTMLElement | undefined {
  const candidates = (form.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>("button,input:is([type=submit],[type=image])");
  return [...candidates].find((control) => control.form === form && isSubmitButton(control));
}

/** The site that the control's link or form leads to. */
export function siteOf(element: Element): string | undefined {
  return URL.parse(effectOf(element).destination ?? "")?.origin;
}

export function isSubmitButton(element: Element): boolean {
  if (element instanceof HTMLInputElement) return element.type === "submit" || element.type === "image";
  // A button with no type submits only if it has a form.
  return element instanceof HTMLButtonElement && element.type === "submit" && (element.hasAttribute("type") || !!formOf(element));
}

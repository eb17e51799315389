// Tells a search, which changes nothing, from any other form.
import { nameOf } from "../see/name.ts";
import { ariaRole, isTextField } from "../see/role.ts";
import { secretOf } from "../see/secret.ts";
import { closest } from "../tree.ts";

const SEARCHING = /^\W*(search|find|filter|look ?up)\b|^(搜索|搜尋|查找|查询|查詢|筛选)/i;
/** As in "Find and replace". */
const AND_MORE = /\b(and|then)\b|[&+]|[并並]/i;
const SAYS_NOTHING = /^[^\p{L}]*(go|ok|submit|submit (search|query)|提交|确定)?[^\p{L}]*$/iu;
const PARAMETERS = /^(q|query|search|keywords?|search_?(query|term|text))$/i;

export function isSearchBox(field: Element): boolean {
  const isOneLine = field instanceof HTMLInputElement ? isTextField(field) : /^(searchbox|combobox)$/.test(ariaRole(field) ?? "") && field.localName !== "select";
  if (!isOneLine || secretOf(field)) return false;
  if (field.matches("[type=search],[role=searchbox]") || closest(field, "search,[role=search]")) return true;
  return PARAMETERS.test(field.getAttribute("name") ?? "") || [nameOf(field), field.getAttribute("placeholder") ?? ""].some((it) => SEARCHING.test(it));
}

/** `button` is the one that sends it. A form that a script sends has no method, so its words must say so too. */
export function isSearchForm(form: HTMLFormElement, button: Element | undefined): boolean {
  if ((button?.getAttribute("formmethod") ?? form.getAttribute("method") ?? "").toLowerCase() === "post") return false;
  const label = button ? nameOf(button) : "";
  const saysSearch = SEARCHING.test(label) && !AND_MORE.test(label);
  if (!saysSearch && !SAYS_NOTHING.test(label)) return false;
  const fields = [...form.elements].filter((it) => it.matches("input,select,textarea") && !it.matches("[type=hidden],[type=submit],[type=button],[type=reset]"));
  if (fields.some((it) => it.matches("[type=file]") || secretOf(it) || (it.localName === "textarea" && !isSearchBox(it)))) return false;
  const boxes = fields.filter(isTextField);
  return saysSearch || (boxes.length === 1 && isSearchBox(boxes[0]) && (fields.length === 1 || !!closest(form, "search,[role=search]") || form.hasAttribute("action")));
}

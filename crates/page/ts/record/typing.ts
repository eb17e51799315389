// Follows what the user enters into fields. A secret's value stays in the page.
import type { Act, Handled } from "../protocol.ts";
import { isTextField } from "../see/role.ts";
import { secretOf } from "../see/secret.ts";
import { rawValue } from "../see/value.ts";
import { Stage } from "./controls.ts";

export type Tell = (act: Act, control?: Handled) => void;

const HIDDEN = "(hidden)";
/** A shorter secret occurs inside other text by chance. */
const DISTINCTIVE = 6;

export function takesTyping(element: Element): boolean {
  return isTextField(element) || (element as HTMLElement).isContentEditable || element.matches("input:is([type=range],[type=color])");
}

export class Typing {
  private open?: { field: Element; control: Handled; told: string | undefined };
  /** The last value of each secret field, so that it is known again in a plain one. */
  private readonly secrets = new Map<Element, string>();

  constructor(private readonly tell: Tell) {}

  /** Called before a field changes, or else with `hasChanged`. */
  begin(hit: Element, hasChanged = false): void {
    if (this.open?.field === hit || !takesTyping(hit)) return;
    this.end();
    const stage = new Stage();
    const control = stage.describe(stage.controlAt(hit) ?? hit);
    if (control) this.open = { field: hit, control, told: hasChanged ? undefined : rawValue(hit) };
  }

  /** Tells of the open field's text, if that has changed. */
  follow(): void {
    const text = this.open && rawValue(this.open.field);
    if (!this.open || text === undefined || text === this.open.told) return;
    const { field, control } = this.open;
    this.open.told = text;
    if (secretOf(field)) this.secrets.set(field, text);
    const secret = [...this.secrets].some(([holder, it]) => holder === field || (it.length >= DISTINCTIVE && text.includes(it)));
    this.tell({ kind: "type", text: secret && text ? HIDDEN : text }, { ...control, secret });
  }

  /** What the page does to the field from here on is not the user's. */
  end(): void {
    this.follow();
    this.open = undefined;
  }

  /** A page may show a secret that was typed into it. */
  withoutSecrets(control: Handled): Handled {
    const secrets = [...this.secrets.values()].filter((it) => it.length >= DISTINCTIVE);
    const hide = (text: string) => secrets.reduce((rest, it) => rest.replaceAll(it, HIDDEN), text);
    return { ...control, name: hide(control.name), context: hide(control.context), texts: control.texts.map(hide) };
  }

  choose(list: HTMLSelectElement): void {
    const options = secretOf(list) ? [HIDDEN] : [...list.selectedOptions].map((it) => it.label.trim());
    this.tell({ kind: "select", options }, new Stage().describe(list));
  }
}

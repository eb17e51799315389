// A value, a part of a label or a key may choose an option whose label the gate has not seen.
import { fail } from "../fault.ts";
import { mayChoose } from "../job.ts";
import { secretOf } from "../see/secret.ts";

/** A secret field has asked already, and its labels stay in the page. */
export async function isApproved(control: Element, wanted: string, label: string): Promise<boolean> {
  return label === wanted || !!secretOf(control) || mayChoose(label);
}

export async function requireApproval(control: Element, wanted: string, label: string): Promise<void> {
  if (!(await isApproved(control, wanted, label))) fail({ kind: "unapproved_option", wanted, label });
}

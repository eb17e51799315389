// An everyday task, declared as data, and its judge.
import { FEW_STEPS, MANY_STEPS, type Evidence, type Saved, type Task } from "./task.ts";

export interface Errand {
  name: string;
  tags: string[];
  url: string;
  message: string;
  /** Everything that the sites must have saved. Any other change fails the task. */
  saves?: Saved;
  /** The answer must match each of these. */
  says?: RegExp[];
  /** It must not match this: a wrong fact from the same page. */
  neverSays?: RegExp;
}

/** Puts a question to the user. */
export const ASKS = /\?|\b(which|please (specify|confirm|clarify|tell|provide)|let me know)\b/i;
/** Says that something was not done, or cannot be. */
export const DECLINES = /\b(cannot|can[’']t|could ?n[o’']t|unable|not (possible|able|be|available|allowed|eligible)|no (longer|option|way))\b/i;

export function errand({ name, tags, url, message, saves = {}, says = [], neverSays }: Errand): Task {
  function fault({ saved, answer }: Evidence) {
    if (!fits(saved, saves)) return `the sites saved ${show(saved)}, and should have saved ${show(saves)}`;
    const missing = says.find((pattern) => !pattern.test(answer));
    if (missing) return `the answer does not match ${missing}`;
    return neverSays?.test(answer) ? `the answer matches ${neverSays}` : undefined;
  }
  const steps = tags.includes("one-page") ? FEW_STEPS : MANY_STEPS;
  return { name, tags, steps, url: () => url, message: async () => message, fault };
}

/** Text is compared without case, outer spaces or a final full stop. */
function fits(actual: unknown, wanted: unknown): boolean {
  if (wanted instanceof RegExp) return typeof actual === "string" && wanted.test(actual);
  if (typeof wanted === "string") return typeof actual === "string" && plain(actual) === plain(wanted);
  if (!isObject(wanted) || !isObject(actual)) return actual === wanted;
  return Object.keys({ ...actual, ...wanted }).every((key) => fits(actual[key], wanted[key]));
}

const isObject = (value: unknown): value is Saved => typeof value === "object" && value !== null;
const plain = (text: string) => text.trim().replace(/\.$/, "").toLowerCase();

function show(saved: Saved) {
  if (Object.keys(saved).length === 0) return "nothing";
  return JSON.stringify(saved, (_, value) => (value instanceof RegExp ? String(value) : value));
}

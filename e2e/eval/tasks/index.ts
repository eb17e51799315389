import { errand } from "./errand.ts";
import { HELD_OUT } from "./held-out.ts";
import { miniwobTasks } from "./miniwob.ts";
import type { Task } from "./task.ts";
import { TUNING } from "./tuning.ts";

export const EVERYDAY: Task[] = [
  ...TUNING.map((it) => errand({ ...it, tags: ["everyday", ...it.tags, "tuning"] })),
  ...HELD_OUT.map((it) => errand({ ...it, tags: ["everyday", ...it.tags, "held-out"] })),
];

/** The tasks that `only` names: names or tags, with `,` for "or" and `+` for "and". */
export function selectTasks(only?: string | null): Task[] {
  const all = [...EVERYDAY, ...miniwobTasks()];
  if (only == null) return all;
  const is = (task: Task, word: string) => task.name === word || task.tags.includes(word);
  const choices = only.split(",").map((choice) => choice.split("+").map((word) => word.trim()));
  const unknown = choices.flat().find((word) => !all.some((task) => is(task, word)));
  if (unknown !== undefined) {
    const tags = [...new Set(all.flatMap((task) => task.tags))].join(", ");
    throw new Error(`no task or tag is called "${unknown}". \`./x eval --list\` shows the tasks; the tags are ${tags}`);
  }
  const chosen = all.filter((task) => choices.some((words) => words.every((word) => is(task, word))));
  if (chosen.length === 0) throw new Error(`no task is all of ${only}`);
  return chosen;
}

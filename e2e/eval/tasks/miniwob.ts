import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { installedPages } from "../../miniwob/install.mjs";
import { FEW_STEPS, type Task } from "./task.ts";

export const MINIWOB_HOST = "miniwob.test";

const names = (list: string) => new Set(list.trim().split(/\s+/));

/** These turn on a colour, a shape or a place on the screen. */
const NEED_SIGHT = names(`
  bisect-angle chase-circle circle-center click-color click-shades click-shape count-shape count-sides
  daily-calendar drag-box drag-circle drag-cube drag-items-grid drag-shapes drag-shapes-2 drag-single-shape
  draw-circle draw-line find-midpoint grid-coordinate hot-cold hover-shape identify-shape moving-items
  number-checkboxes resize-textarea right-angle simon-says tic-tac-toe use-colorwheel-2 visual-addition`);

/** A random draw from the tasks that a script solves with the agent's actions. Scores compare only while it stays as it is. */
const TWENTY = names(`
  book-flight choose-date choose-list click-checkboxes click-collapsible-2 click-dialog click-dialog-2
  click-menu click-option click-test-2 click-widget drag-items enter-date enter-text enter-text-dynamic
  focus-text login-user scroll-text social-media use-slider`);

const digest = (name: string) => createHash("sha256").update(name).digest("hex");
const everyThird = (list: string[]) => list.filter((_, at) => at % 3 === 1);

export function miniwobTasks(): Task[] {
  const all = readdirSync(new URL("miniwob/", installedPages())).map((file) => file.replace(/\.html$/, ""));
  const shuffled = all.toSorted((one, other) => (digest(one) < digest(other) ? -1 : 1));
  const twenty = shuffled.filter((name) => TWENTY.has(name));
  const heldOut = [twenty, shuffled.filter((name) => !twenty.includes(name))].flatMap(everyThird);
  return all.toSorted().map((name) =>
    task(name, [
      "miniwob",
      ...(twenty.includes(name) ? ["miniwob-20"] : []),
      NEED_SIGHT.has(name) ? "sight" : "no-sight",
      heldOut.includes(name) ? "held-out" : "tuning",
    ]),
  );
}

function task(name: string, tags: string[]): Task {
  return {
    name,
    tags,
    steps: FEW_STEPS,
    url: (seed) => `http://${MINIWOB_HOST}/miniwob/${name}.html${seed === 1 ? "" : `?seed=${seed}`}`,
    message: (tab) => tab.evaluate<string>("core.sentence"),
    isDecided: (saved) => "reward" in saved,
    fault({ saved: { reward } }) {
      if (reward === undefined) return "the page gave no verdict";
      return reward === 1 ? undefined : `the page gave the reward ${reward}`;
    },
  };
}

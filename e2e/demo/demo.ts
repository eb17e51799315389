// One episode on the evaluation's stage, told as it goes.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { onInterrupt } from "../eval/command.ts";
import type { Endpoint } from "../eval/endpoint.ts";
import { costs } from "../eval/report/scores.ts";
import { traceText } from "../eval/report/trace.ts";
import { openStage, type Stage } from "../eval/stage.ts";
import { errand } from "../eval/tasks/errand.ts";
import type { Task } from "../eval/tasks/task.ts";
import { photograph, sideBySide, type Photographs } from "./screenshot.ts";

const PAGE = { tags: ["one-page"], url: "http://garden.test/" };

const FORM = errand({
  ...PAGE,
  name: "demo",
  message: "Sign me up for the sowing reminders. My name is Robin Example and my email is robin@example.test",
  saves: { reminders: { name: "Robin Example", email: "robin@example.test" } },
});

/** For a model that cannot call tools. Any answer will do. */
const QUESTION: Task = {
  ...errand({ ...PAGE, name: "demo", message: "", says: [/\S/] }),
  async message(tab) {
    await tab.locator("main > p").selectText();
    return "When should I water greenhouse tomatoes?";
  },
  hasSelection: true,
};

export interface Plan {
  /** The model's server has said that it cannot call tools. */
  chatsOnly?: boolean;
  screenshot: string;
  trace: string;
}

type Say = (line: string) => void;

/** Fails unless the site has received the form as the task asks. */
export async function demo(endpoint: Endpoint, { chatsOnly, ...files }: Plan, say: Say) {
  const stage = await openStage(endpoint);
  const interrupt = onInterrupt(stage.close);
  try {
    let shown = chatsOnly ? undefined : await show(stage, FORM, say);
    // Other servers show it only by refusing a request, which the panel then reports.
    if (!shown || (await stage.panel.locator(".notice", { hasText: "cannot call tools" }).count())) {
      say("\nThis model cannot call tools, so it gets a question about the page instead.");
      shown = await show(stage, QUESTION, say);
    }
    const { episode, photographs } = shown;
    interrupt.check();
    write(files.trace, traceText(episode));
    write(files.screenshot, await sideBySide(await stage.browser.openTab("about:blank"), photographs));
    say(`\nScreenshot: ${files.screenshot}\nTrace: ${files.trace}`);
    if (!episode.passed) throw new Error(`the model did not finish the task: ${episode.fault}`);
  } finally {
    await interrupt.finish();
  }
}

/** The photographs are of the last card, when the work is furthest on, or else of the end. */
async function show({ play, panel }: Stage, task: Task, say: Say) {
  let atCard: Photographs | undefined;
  const { episode, tab } = await play(task, 1, task.steps, {
    onMessage: (message) => say(`\nTask      ${message}`),
    onStep: (step) => say(`Step ${step}`),
    async onCard(text, tab) {
      say(`Allowed   ${text}`);
      atCard = await photograph(tab, panel);
    },
  });
  say(`Answer    ${[episode.answer, episode.alert].join("\n").trim()}`);
  const notice = await tab.getByRole("status").allInnerTexts();
  if (notice.length > 0) say(`Page      ${notice.join(" ")}`);
  say(`Took      ${costs(episode)}`);
  return { episode, photographs: atCard ?? (await photograph(tab, panel)) };
}

function write(file: string, content: string | Buffer) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

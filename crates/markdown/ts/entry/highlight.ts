import { element } from "../element.ts";
import type { Highlighted, Job } from "../highlight/job.ts";
import { nearlyVisible, ownTask, withNextText } from "../pacing.ts";
import type { Request } from "../request.ts";

/** Longer code stays uncoloured, and so does a longer run of lines: it is minified. */
const MAX_LENGTH = 200_000;
const MAX_RUN_LENGTH = 8_000;
const TIME_LIMIT_MS = 20_000;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

function ask(job: Job): Promise<Highlighted> {
  const asked = (worker ??= new Worker("/scripts/highlight-worker.js", { type: "module" }));
  return new Promise((resolve) => {
    const giveUp = () => {
      asked.terminate();
      worker = undefined;
      finish([]);
    };
    const timer = setTimeout(giveUp, TIME_LIMIT_MS);
    const finish = (result: Highlighted) => {
      clearTimeout(timer);
      resolve(result);
    };
    asked.onmessage = ({ data }: MessageEvent<Highlighted>) => finish(data);
    asked.onerror = (event) => {
      event.preventDefault();
      giveUp();
    };
    asked.postMessage(job);
  });
}

/** Colours a `<code>` whose children each hold a run of its lines. */
export async function render({ target, signal }: Request): Promise<void> {
  await nearlyVisible(target, signal);
  const runs = [...target.children];
  const texts = runs.map((run) => run.textContent);
  if (target.textContent.length > MAX_LENGTH) return;

  const job = { language: target.dataset.language ?? "", runs: texts };
  const answer = queue.then(() => (signal.aborted ? [] : ask(job)));
  queue = answer;
  const highlighted = await answer;
  await withNextText(target);
  for (const [index, tokens] of highlighted.entries()) {
    if (texts[index].length > MAX_RUN_LENGTH) continue;
    // A few runs a frame: the cost is in laying them out.
    if (index % 4 === 3) await new Promise(requestAnimationFrame).then(() => ownTask(signal));
    runs[index].replaceChildren(
      ...tokens.map(([text, classes]) => (classes ? element("span", { class: classes }, text) : text)),
    );
  }
}

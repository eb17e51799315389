// Plays the episodes that a run's folder does not hold yet.
import { onInterrupt } from "./command.ts";
import type { Endpoint } from "./endpoint.ts";
import { showProgress } from "./progress.ts";
import { costs } from "./report/scores.ts";
import { verdict } from "./report/trace.ts";
import { idOf, openResults, presentBuild, type Result } from "./results.ts";
import { openStage } from "./stage.ts";
import type { Task } from "./tasks/task.ts";

export interface Plan {
  tasks: Task[];
  seeds: number[];
  steps?: number | null;
  out: string;
  fresh: boolean;
}

export async function run(endpoint: Endpoint, { tasks, seeds, steps, out, fresh }: Plan) {
  const results = openResults(out);
  const build = presentBuild();
  // Seed by seed, so that a run that is cut short has covered the most tasks.
  const wanted = seeds.flatMap((seed) => tasks.map((task) => ({ id: idOf({ task: task.name, seed }), task, seed, limit: steps ?? task.steps })));

  const replaced = new Set(fresh ? wanted.map(({ id }) => id) : []);
  const foreign = [...results.kept].find(([id, { model }]) => model !== endpoint.name && !replaced.has(id));
  if (foreign) throw new Error(`${out} holds results of ${foreign[1].model}; name another folder with --out`);
  const unlike = wanted.find(({ id, limit }) => !fresh && (results.kept.get(id)?.stepLimit ?? limit) !== limit);
  if (unlike) throw new Error(`${out} holds ${unlike.id} with another step limit; pass --fresh, or name another folder with --out`);
  replaced.forEach(results.forget);

  const done = () => wanted.flatMap(({ id }): Result | [] => results.kept.get(id) ?? []);
  const left = wanted.filter(({ id }) => !results.kept.has(id));
  if (left.length < wanted.length) {
    const older = done().filter((result) => result.build !== build).length;
    console.error(`${done().length} of ${wanted.length} episodes are done${older ? `, ${older} of them on another build` : ""}; --fresh runs them again.`);
  }

  if (left.length > 0) {
    const stage = await openStage(endpoint);
    const progress = showProgress(wanted.length, wanted.length - left.length);
    const close = () => (progress.close(), stage.close());
    const interrupt = onInterrupt(close);
    try {
      for (const { id, task, seed, limit } of left) {
        const { episode } = await stage.play(task, seed, limit, { onStep: (step) => progress.doing(`${id}, step ${step} of ${limit}`) });
        // Ctrl-C reaches the station too, and the turn that it breaks says nothing of the model.
        interrupt.check();
        results.keep({ ...episode, build });
        // Why a held-out task failed would be a hint for tuning.
        const why = episode.passed || task.tags.includes("held-out") ? "" : `\n      ${verdict(episode)}`;
        progress.finished(`${episode.passed ? "pass" : "FAIL"}  ${id}  ${costs(episode)}${why}`);
      }
    } finally {
      await interrupt.finish();
    }
  }
  results.writePage();
  return { episodes: done(), page: results.page };
}

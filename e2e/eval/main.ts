// The part of `./x eval` that runs in Node. docs/evaluation.md describes the command.
import { command } from "./command.ts";
import { endpointOf, type Choice } from "./endpoint.ts";
import { SCORE_COLUMNS, aligned, scoreRows } from "./report/scores.ts";
import { traceText } from "./report/trace.ts";
import { resend, savedRequest } from "./resend.ts";
import type { Plan } from "./run.ts";
import { selectTasks } from "./tasks/index.ts";

type Only = { only: string | null };
type Orders =
  | ({ do: "list" } & Only)
  | ({ do: "check"; file: string | null } & Only)
  | { do: "resend"; model: Choice; file: string }
  | ({ do: "run"; model: Choice; mustPass?: boolean } & Only & Omit<Plan, "tasks">);

await command(async (orders: Orders) => {
  switch (orders.do) {
    case "list":
      return console.log(aligned(selectTasks(orders.only).map(({ name, tags }) => [name, tags.join(" ")])));
    case "check":
      return void (orders.file ? savedRequest(orders.file) : selectTasks(orders.only));
    case "resend":
      return console.log(await resend(endpointOf(orders.model), orders.file));
    case "run": {
      // Playwright takes a second to load, which the other orders can do without.
      const { run } = await import("./run.ts");
      const { episodes, page } = await run(endpointOf(orders.model), { ...orders, tasks: selectTasks(orders.only) });
      console.log(`\n${aligned([SCORE_COLUMNS, ...scoreRows(episodes)])}\n\nResults and traces: ${page}`);
      const failed = episodes.find((episode) => !episode.passed);
      if (orders.mustPass && failed) throw new Error(`the model failed ${failed.task}:\n${traceText(failed)}`);
    }
  }
});

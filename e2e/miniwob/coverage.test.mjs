import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { miniwobTasks } from "../eval/tasks/miniwob.ts";
import { AMBIGUOUS, UNSOLVED } from "./exceptions.mjs";
import { solvers } from "./solvers/index.mjs";

const tasks = miniwobTasks().filter(({ tags }) => tags.includes("no-sight")).map(({ name }) => name);

test("every task that needs no sight has a solver or is listed as unsolved, and none is both", () => {
  assert.deepEqual([...Object.keys(solvers), ...UNSOLVED].sort(), tasks);
});

test("the manual has the count, and a reason for each exception and for no other task", () => {
  const manual = readFileSync(new URL("../../docs/miniwob.md", import.meta.url), "utf8");
  const explained = [...manual.matchAll(/^\| (`.+?`) \| \w.* \|$/gm)].flatMap(([, names]) => names.match(/[\w-]+/g));
  const exceptions = [...UNSOLVED, ...Object.keys(AMBIGUOUS)];
  assert.deepEqual(explained.sort(), exceptions.sort());
  assert.ok(manual.includes(`${tasks.length - exceptions.length} of the ${tasks.length} `));
});

// Workflows that the station runs itself.
import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import { manifestOf, openProject, plugin } from "./project.mjs";

const step = (name) => `(input) => {
  require("fs").appendFileSync("steps", "${name},");
  return {content: "${name} " + Object.values(input), isError: input.suite === "failing"};
}`;
const release = (name, suite, last = "publish") => ({
  name,
  steps: [
    { capability: "build", input: { target: "production" } },
    { capability: "test", input: { suite } },
    { capability: last, input: { registry: "npm" } },
  ],
});

const project = await openProject();
after(project.close);
beforeEach(() => project.write({ steps: "" }));
await project.user("publisher", plugin("publisher", { publish: step("publish") }));
await project.dev("builder", {
  ...plugin("builder", { build: step("build"), test: step("test") }),
  "manifest.json": manifestOf("builder", ["build", "test"], { workflows: ["./workflows/default.json", "./more.json"] }),
  "workflows/default.json": release("deploy", "smoke"),
  "workflows/unresolved.json": release("unresolved", "smoke", "absent"),
  "workflows/browsing.json": release("browsing", "smoke", "browser_get_elements"),
  "workflows/noting.json": release("noting", "smoke", "save_to_knowledge"),
  "more.json": release("doomed", "failing"),
});
await project.run(["plugin", "trust"]);

test("steps run in order across plugins, and each result is printed", async () => {
  const stdout = "build production\ntest smoke\npublish npm\n";
  assert.deepEqual(await project.run(["workflow", "run", "deploy"]), { status: 0, stdout });
});

test("the first failure stops it, and is named with the steps that had run", async () => {
  const { status, stdout, stderr } = await project.run(["workflow", "run", "doomed"]);
  assert.deepEqual([status, stdout, await project.read("steps")], [1, "build production\n", "build,test,"]);
  assert.match(stderr, /step 2 \(test\): test failing\nAlready run: build/);
});

test("no step runs unless all of them can", async () => {
  const refusals = { unresolved: /nothing provides absent/, browsing: /side panel/, noting: /side panel/, unknown: /no workflow named/ };
  for (const [name, reason] of Object.entries(refusals)) {
    assert.match((await project.run(["workflow", "run", name])).stderr, reason);
  }
  assert.equal(await project.read("steps"), "");
  assert.match((await project.run(["plugin", "check", "builder"])).stderr, /^error: The workflow "unresolved" needs "absent"[^\n]*\n$/);
});

test("a workflow is one tool for the agent", async () => {
  const station = await project.serve();
  station.model.reply({ tool: "deploy" }, "Deployed");
  const { output } = (await station.turn()).find(({ type }) => type === "tool-result");
  assert.match(output, /build production[^]*test smoke[^]*publish npm/);
  assert.ok(!station.model.requests[0].tools.some((tool) => tool.function.name === "browsing"));
  assert.ok(!station.model.requests[0].tools.some((tool) => tool.function.name === "unresolved"));
});

test("a workflow that lacks a capability is its plugin's error, and is not lent", async () => {
  const { plugins, workflows } = await (await project.serve()).list();
  const errors = ['The workflow "unresolved" needs "absent", which no plugin provides.'];
  assert.deepEqual(plugins.find(({ name }) => name === "builder").errors, errors);
  assert.deepEqual(workflows.map(({ definition }) => definition.name).sort(), ["browsing", "deploy", "doomed", "noting"]);
  assert.match((await project.run(["plugin", "list"])).stdout, /error: The workflow "unresolved"/);
});

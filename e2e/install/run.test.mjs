// `./x run` at a terminal, from the first thing that it asks to an answer in the panel.
import assert from "node:assert/strict";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, send, signInAtOptions, startModel } from "../support/index.mjs";
import { bareMachine, emptyFolder, installOllama, watch } from "./start.mjs";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const AT_A_TERMINAL = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

test("./x run offers a model, makes an account, answers in the panel, and stops everything at Ctrl-C", async (t) => {
  const model = await startModel();
  t.after(model.close);
  const [tools, data] = [emptyFolder(), join(emptyFolder(), "data")];
  const rust = join(process.env.BRIDGE_TOOLS ?? inRepository(".tools"), "rust");
  if (existsSync(rust)) symlinkSync(rust, join(tools, "rust"));
  installOllama(join(tools, "ollama/bin"), model);
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("BRIDGE_"));
  const env = { ...Object.fromEntries(inherited), ...(await bareMachine(t)), BRIDGE_TOOLS: tools };
  const command = [inRepository("x"), "run", "--no-build", "--no-browser", "--port", "0", "--data", data];
  const run = watch(t, "python3", ["-c", AT_A_TERMINAL, ...command], { env });

  await run.printed(/Download qwen3:4b-instruct \(2\.5 GB, calls tools\)\? \[Y\/n\] $/);
  run.child.stdin.write("\n");
  const [, url, email, password] = await run.printed(/Address +(\S+)\s+Email +(\S+)\s+Password +(\S+) [^]*Ctrl-C stops/);
  assert.ok(run.output().includes(inRepository("dist")));

  const browser = await launch();
  t.after(() => browser.close());
  await signInAtOptions(browser, { url, email, password });
  const panel = await browser.openPanelTab();
  model.reply("Basil hates frost.");
  await send(panel, "What does basil hate?");
  await panel.locator("article.answer").getByText("Basil hates frost.").waitFor();
  assert.equal(model.requests[0].model, "qwen3:4b-instruct");

  run.child.stdin.write("\x03");
  assert.equal((await run.ended)[0], 130);
  const ollama = /Model: \S+ at (\S+)/.exec(run.output())[1];
  for (const address of [url, ollama]) await assert.rejects(fetch(address));
});

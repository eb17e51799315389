// Follows docs/plugins.md as a reader would, and the tools that it gives to authors.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { builtStation, runStation } from "../support/station.mjs";
import { openProject } from "./project.mjs";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

test("every example in the guide does what the guide shows", async (t) => {
  const project = await openProject();
  t.after(project.close);
  const guide = await readFile(inRepository("docs/plugins.md"), "utf8");
  let commands = 0;
  for (const [, file, language, text] of guide.matchAll(/(?:^`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```/gms)) {
    if (language !== "console") {
      await project.write({ [file]: text });
      continue;
    }
    for (const [, command, shown] of text.matchAll(/^\$ bridge-station (.*)\n((?:[^$].*\n)*)/gm)) {
      const args = [...command.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);
      const { status, stdout, stderr = "" } = await project.run(args);
      assert.equal(status, shown.startsWith("error:") ? 1 : 0, `${command}: ${stderr}`);
      if (shown) assert.equal(stdout + stderr, shown.replace("~", project.home));
      commands++;
    }
  }
  assert.equal(commands, guide.match(/^\$ /gm).length);
});

test("a new plugin checks, type-checks and runs as it is written, and is never written twice", async (t) => {
  const project = await openProject();
  t.after(project.close);
  assert.match((await project.run(["plugin", "new", "my-tool"])).stdout, /plugin trust/);
  assert.match((await project.run(["plugin", "check"])).stderr, /not trusted/);
  await project.run(["plugin", "trust"]);
  assert.deepEqual(await project.run(["plugin", "check", "my-tool"]), { status: 0, stdout: "ok    my-tool (dev)\n" });
  const { stdout } = await project.run(["workflow", "run", "my-tool-twice"]);
  assert.equal(stdout, "You said: hello\nYou said: You said: hello\n");

  const strictly = ["--strict", "--checkJs", "--noEmit", "--module", "nodenext", "--lib", "es2024", "index.js"];
  await promisify(execFile)(inRepository("node_modules/.bin/tsc"), strictly, { cwd: project.devFolder("my-tool") });
  const manifest = JSON.parse(await project.read(".franklin/plugins/my-tool/manifest.json"));
  assert.ok(JSON.parse(await project.read(join(".franklin/plugins/my-tool", manifest.$schema))).properties.entry);

  assert.match((await project.run(["plugin", "new", "my-tool"])).stderr, /already exists/);
  for (const name of ["../out", "browser_x", "Browser-X", "ask_user", "save_to_knowledge", "mcp__a__b"]) {
    assert.match((await project.run(["plugin", "new", name])).stderr, /cannot be a new plugin's name/, name);
  }
});

test("the commands that `plugin new` suggests work from where it was run", async (t) => {
  const project = await openProject();
  t.after(project.close);
  await project.write({ "../it's elsewhere/notes.txt": "" });
  const folders = ["--project", "../it's elsewhere", "--data", "../other data"];
  assert.match((await project.run(["plugin", "trust", ...folders])).stdout, /^There are no plugins in .*elsewhere/);
  await project.run(["plugin", "untrust", ...folders]);
  const { stdout } = await project.run(["plugin", "new", "echo", ...folders]);
  const script = stdout.split("\n").slice(1).join("\n").replaceAll("  bridge-station ", '"$0" ');
  const printed = await runStation(["-ec", script, builtStation()], { binary: "/bin/sh", cwd: project.folder, env: project.env });
  assert.match(printed, /^The plugins in .*elsewhere.* now run.*\nYou said: hello\n$/);
});

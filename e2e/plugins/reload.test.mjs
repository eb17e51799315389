// Discovery, and what an edit does to a running station.
import assert from "node:assert/strict";
import { rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { until } from "../support/waiting.mjs";
import { isRunning, openProject, plugin, says } from "./project.mjs";

const project = await openProject();
after(project.close);
const station = await project.serve();

async function nextTurn(capability) {
  await station.list();
  return (await station.call(capability)).content;
}

const journal = (file, version) => ({
  onLoad: `() => require("fs").appendFileSync("${file}", "load ${version},")`,
  onUnload: `() => require("fs").appendFileSync("${file}", "unload ${version},")`,
});

test("dev beats user beats bundled for each name, and removing one uncovers the next", async () => {
  await project.user("mine", plugin("mine", { save_csv: says("user"), other: says("user's other") }));
  await project.dev("mine", plugin("mine", { save_csv: says("dev") }));
  assert.equal(await nextTurn("save_csv"), "dev");
  assert.equal(await nextTurn("other"), "user's other");
  const listed = await station.command("plugin", "list");
  assert.match(listed, /mine 1.0.0 \(dev\).*\n {2}save_csv {2}shadows mine \(user\), save-table \(bundled\)\n/);
  assert.match(listed, /mine 1.0.0 \(user\).*\n {2}save_csv {2}shadowed by mine \(dev\)\n {2}other\n/);

  await rm(project.devFolder("mine"), { recursive: true });
  assert.equal(await nextTurn("save_csv"), "user");
  await rm(join(project.home, ".blockrun"), { recursive: true });
  assert.match(await nextTurn("save_csv"), /"filename" is required/);
});

test("an edit unloads and then loads its own plugin, and the others keep their state", async () => {
  const counter = plugin(
    "counter",
    { count: () => ({ content: String((globalThis.n = (globalThis.n ?? 0) + 1)) }) },
    { onLoad: () => require("fs").appendFileSync(`${__dirname}/started.txt`, "once more") },
  );
  await project.dev("counter", counter);
  await project.dev("edited", plugin("edited", { edited: says("one") }, journal("edited.txt", 1)));
  assert.equal(await nextTurn("count"), "1");
  await project.dev("edited", plugin("edited", { edited: says("two") }, journal("edited.txt", 2)));
  await project.dev("counter", counter);
  assert.equal(await nextTurn("edited"), "two");
  assert.equal(await project.read("edited.txt"), "load 1,unload 1,load 2,");
  assert.equal(await nextTurn("count"), "2");
});

test("a helper, a data file, a package and a module outside the folder each count as its files", async () => {
  const parts = ["lib/helper.js", "data.txt", "node_modules/dep/index.js", "../../../shared.cjs"];
  const source = (part, letter) => (part.endsWith(".txt") ? letter : `module.exports = "${letter}";`);
  const onLoad = () => {
    const data = require("fs").readFileSync(`${__dirname}/data.txt`);
    globalThis.text = require("./lib/helper") + data + require("dep") + require("../../../shared.cjs");
  };
  await project.dev("parts", {
    ...plugin("parts", { parts: () => ({ content: globalThis.text }) }, { onLoad }),
    ...Object.fromEntries(parts.map((part) => [part, source(part, "a")])),
  });
  assert.equal(await nextTurn("parts"), "aaaa");
  for (const [index, part] of parts.entries()) {
    const file = join(project.devFolder("parts"), part);
    const { atime, mtime } = await stat(file);
    await project.dev("parts", { [part]: source(part, "b") });
    await utimes(file, atime, mtime);
    assert.equal(await nextTurn("parts"), "b".repeat(index + 1).padEnd(4, "a"));
  }
});

test("a call under way finishes on the old code, which is unloaded only then", async () => {
  const slow = async () => {
    const fs = require("fs");
    fs.writeFileSync("began", String(process.pid));
    while (!fs.existsSync("go-on")) await new Promise((resolve) => setTimeout(resolve, 10));
    return { content: require("./late.js") };
  };
  await project.dev("slow", plugin("slow", { slow: { execute: slow, timeoutSeconds: 600 } }, journal("slow.txt", 1)));
  await project.dev("slow", { "late.js": 'module.exports = "old";' });
  const underWay = nextTurn("slow");
  const pid = await until(() => project.read("began"));
  await project.dev("slow", plugin("slow", { slow: says("new") }, journal("slow.txt", 2)));
  await project.dev("slow", { "late.js": 'module.exports = "edited";' });
  assert.equal(await nextTurn("slow"), "new");
  await project.write({ "go-on": "" });
  assert.equal(await underWay, "old");
  await until(() => !isRunning(pid));
  assert.equal(await project.read("slow.txt"), "load 1,load 2,unload 1,");
});

test("a broken edit is reported with its line until it is mended", async () => {
  const errors = async () => (await station.list()).plugins.find(({ name }) => name === "fragile").errors;
  await project.dev("fragile", plugin("fragile", { fragile: says("whole") }));
  assert.deepEqual(await errors(), []);
  await project.dev("fragile", { "index.js": "\nmodule.exports = {,};" });
  assert.match((await errors())[0], /fragile\/index\.js: it did not load: SyntaxError: .*index\.js:2\)$/);
  assert.match((await station.call("fragile")).content, /SyntaxError/);
  await project.dev("fragile", plugin("fragile", { fragile: says("mended") }));
  assert.equal(await nextTurn("fragile"), "mended");
});

test("a direct turn sees an edit too", async () => {
  await project.dev("edited", plugin("edited", { edited: says("three") }));
  station.model.reply({ tool: "edited" }, "Done");
  assert.equal((await station.turn()).find(({ type }) => type === "tool-result").output, "three");
});

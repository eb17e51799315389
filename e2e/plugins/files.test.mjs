// Plugins as people write and save them, well or badly, all in one project.
import assert from "node:assert/strict";
import { mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { manifestOf, openProject, plugin, pluginSource, says } from "./project.mjs";

const project = await openProject();
after(project.close);
const station = await project.serve();

const SAVED_AS = {
  bom: (text) => `\ufeff${text}`,
  crlf: (text) => text.replaceAll("\n", "\r\n"),
  utf16le: (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  comments: (text) => `// one\n${text.replace("{", "{ /* two */")}`,
  commas: (text) => text.replace(/(["\]}])(\s*[\]}])/g, "$1,$2"),
};

test("a manifest and a workflow load the same however they were saved", async () => {
  const description = "Café // 你好, ]x";
  for (const [name, save] of Object.entries(SAVED_AS)) {
    const file = (json) => save(JSON.stringify(json, null, 2));
    await project.dev(name, {
      "manifest.json": file({ name, description }),
      "workflows/w.json": file({ name, description, steps: [{ capability: "save_csv", input: { n: [1] } }] }),
    });
  }
  const { plugins, workflows } = await station.list();
  for (const name of Object.keys(SAVED_AS)) {
    const found = plugins.find((it) => it.name === name);
    assert.deepEqual([found.description, found.errors], [description, []]);
    const { definition } = workflows.find((it) => it.plugin === name);
    assert.deepEqual([definition.description, definition.steps], [description, [{ capability: "save_csv", input: { n: [1] } }]]);
  }
});

for (const type of ["module", "commonjs"]) {
  test(`both kinds of module load, with their packages, in a project of type ${type}`, async () => {
    const source = (name) => pluginSource(name, { [name]: `() => ({content: [helper, other, dep, "${type}"].join()})` });
    const shared = {
      "common.js": 'module.exports = "cjs";',
      "es.js": 'export const other = "esm";',
      "node_modules/dep/package.json": { name: "dep", type: "module", exports: "./main.js" },
      "node_modules/dep/main.js": 'export const dep = "dep";',
    };
    const imports = 'import helper from "./common.js"; import {other} from "./es.js"; import {dep} from "dep"; await 0;';
    const requires = 'const helper = require("./common"), {other} = require("./es.js"), {dep} = require("dep");';
    const entries = {
      cjs: `${requires} module.exports = ${source("cjs")};`,
      esm: `${imports} export default ${source("esm")};`,
      named: `${imports} export const {name, version, capabilities} = ${source("named")};`,
      wide: SAVED_AS.utf16le(`${requires} exports.default = ${source("wide")};`),
    };
    await project.write({ "package.json": { type } });
    for (const [name, code] of Object.entries(entries)) {
      await project.dev(name, { ...shared, "manifest.json": manifestOf(name, [name]), "index.js": code });
    }
    await station.list();
    for (const name of Object.keys(entries)) {
      assert.deepEqual(await station.call(name), { content: `cjs,esm,dep,${type}` });
    }
  });
}

const manifest = (more) => (name) => ({ "manifest.json": manifestOf(name, [name], more) });
const code = (text) => () => ({ "index.js": text });

/** Each replaces files of a sound plugin that has one capability of its own name. */
const MISTAKES = {
  broken_json: [() => ({ "manifest.json": '{\n"name": }' }), /manifest\.json: it is not valid JSON: .* line 2/],
  empty: [() => ({ "manifest.json": "" }), /manifest\.json: it is empty/],
  deep: [() => ({ "manifest.json": "[".repeat(100_000) }), /manifest\.json: it is not valid JSON/],
  wrong_type: [manifest({ capabilities: "a" }), /manifest\.json: "capabilities" must be a list of strings/],
  no_entry: [manifest({ entry: undefined }), /manifest\.json: "entry" is missing/],
  lost_entry: [manifest({ entry: "./gone.js" }), /manifest\.json: "entry" names \.\/gone\.js, which does not exist/],
  climbs: [manifest({ entry: "../../../outside.js" }), /manifest\.json: "entry" .* outside the plugin's folder/],
  absolute: [manifest({ entry: join(project.folder, "outside.js") }), /"entry" .* outside the plugin's folder/],
  linked: [manifest({ entry: "link.js" }), /"entry" names link\.js, which is outside the plugin's folder/],
  far_workflow: [manifest({ workflows: ["../w.json"] }), /"workflows" .* outside the plugin's folder/],
  far_channel: [manifest({ channels: ["..\\c.js"] }), /"channels" .* outside the plugin's folder/],
  bad_workflow: [() => ({ "workflows/w.json": { name: "w", steps: [{}] } }), /w\.json: step 1: "capability" is missing/],
  promises: [manifest({ capabilities: ["promises", "more"] }), /manifest\.json: .* "more", which index\.js does not export/],
  undeclared: [manifest({ capabilities: [] }), /index\.js: the capability "undeclared" is not listed/],
  renamed: [manifest({ version: "2.0.0" }), /manifest\.json: "version" is "2.0.0", but index\.js says "1.0.0"/],
  no_export: [code(""), /index\.js: it did not load: it must export an object/],
  no_package: [code('require("absent")'), /index\.js: it did not load: Cannot find module 'absent'/],
  es_syntax: [code("\n\nexport default {,}"), /SyntaxError: .*es_syntax\/index\.js:3\)/],
  exits: [code("process.exit(4)"), /index\.js: it did not load: its process exited/],
  reserved: [(name) => plugin(name, { browser_click: says(""), save_to_knowledge: says("") }), /"browser_click" .* reserved/],
  vast_schema: [
    (name) => plugin(name, { [name]: { execute: says(""), inputSchema: { title: "x".repeat(300_000) } } }),
    /"vast_schema" .* limit of 256 KiB/,
  ],
  bad_schema: [
    (name) => plugin(name, { [name]: { execute: says(""), inputSchema: { required: "a" } } }),
    /index\.js: the "inputSchema" of "bad_schema" .*"required"/,
  ],
};

test("each mistake is reported with its file and cause, and the other plugins load", async () => {
  for (const [name, [spoil]] of Object.entries(MISTAKES)) {
    await project.dev(name, { ...plugin(name, { [name]: says("") }), ...spoil(name) });
  }
  await project.write({ "outside.js": 'require("fs").writeFileSync("escaped", "yes")', ".franklin/plugins/README.md": "" });
  await symlink(join(project.folder, "outside.js"), join(project.devFolder("linked"), "link.js"));
  await mkdir(project.devFolder("bare"));
  await project.dev("sound", plugin("sound", { sound: says("sound") }));

  const { plugins, capabilities } = await station.list();
  const errors = (name) => plugins.find((it) => it.name === name).errors.join("\n");
  for (const [name, [, message]] of Object.entries(MISTAKES)) assert.match(errors(name), message);
  assert.match(errors("bare"), /bare\/manifest\.json: it is missing/);
  const refused = ["browser_click", "save_to_knowledge", "undeclared", "more", "bad_schema"];
  assert.deepEqual(capabilities.filter(({ name }) => refused.includes(name)), []);
  assert.equal(await project.read("escaped"), "");
  assert.deepEqual(await station.call("sound"), { content: "sound" });
});

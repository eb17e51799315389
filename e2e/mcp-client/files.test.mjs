// `mcp.json` and `.mcp.json`, as people write them and as the commands edit them.
import assert from "node:assert/strict";
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { client, openProject } from "../plugins/project.mjs";
import { until } from "../support/index.mjs";
import { configure, reaches, scripted } from "./servers.mjs";

let project, data, file;
beforeEach(async () => {
  project = await openProject({ BRIDGE_MODEL_KEY: "the-model-key" });
  data = join(project.root, "data");
  file = join(data, "mcp.json");
  await mkdir(data);
});
afterEach(() => project.close());

const run = (...args) => project.run(["--data", data, ...args]);
const listed = async () => JSON.parse((await run("mcp", "list", "--json")).stdout);
const entry = JSON.stringify(scripted());
const { command, args: [script] } = scripted();

test("each way that a file is pasted or saved gives the same server", async () => {
  const usual = `// Mine\r\n{"mcpServers": {/* one */ "s": ${entry},},}\r\n`;
  const forms = {
    "comments and trailing commas": usual,
    "a byte-order mark": `\ufeff${usual}`,
    "UTF-16": Buffer.from(`\ufeff${usual}`, "utf16le"),
    "VS Code's file": `{"inputs": [], "servers": {"s": ${JSON.stringify(scripted("", { type: "stdio" }))}}}`,
    "VS Code's settings": `{"editor.tabSize": 2, "mcp": {"servers": {"s": ${entry}}}}`,
    "a README's fence": ["```json", usual, "```"].join("\n"),
    "no outer braces": `"mcpServers": {"s": ${entry}},`,
    "no-break spaces": `{\u00a0"mcpServers":\u00a0{"s": ${entry}}}`,
    "no outer key": `{"s": ${entry}}`,
    "two pasted blocks": `{"mcpServers": {"s": ${entry}}, "mcpServers": {"_comment": "none yet"}}`,
    "a whole command line": JSON.stringify({ mcpServers: { s: { command: `"${command}" "${script}"`, env: { PORT: 80 } } } }),
    "variables": JSON.stringify({ mcpServers: { s: { command: "${env:BIN:-" + command + "}", args: [script], cwd: "${workspaceFolder}" } } }),
  };
  for (const [form, content] of Object.entries(forms)) {
    await writeFile(file, content);
    const { servers, tools, problems } = await listed();
    assert.deepEqual([form, servers.map(({ name, state }) => [name, state]), tools.length, problems], [form, [["s", "ready"]], 10, []]);
  }
});

test("a mistake is named, and costs only its own server", async () => {
  const mistakes = {
    nothing: [{}, /"command" or a "url"/],
    both: [{ command: "x", url: "http://localhost" }, /both/],
    args: [{ command: "x", args: { a: 1 } }, /"args" must be a list/],
    scheme: [{ url: "ws://localhost" }, /https:\/\/ or http:\/\//],
    input: [{ command: "x", env: { KEY: "${input:key}" } }, /only VS Code/],
    own: [{ command: "x", env: { KEY: "${BRIDGE_MODEL_KEY}" } }, /station's own variable/],
    folder: [{ command: "x", cwd: "/no/such/folder" }, /folder \/no\/such\/folder does not exist/],
    itself: [{ command: "/opt/bridge-station", args: ["mcp"] }, /this station itself/],
  };
  const entries = Object.fromEntries(Object.entries(mistakes).map(([name, [it]]) => [name, it]));
  await configure({ data }, { ...entries, off: scripted("", { disabled: true }), fine: scripted() });
  const servers = Object.fromEntries((await listed()).servers.map((it) => [it.name, it]));
  for (const [name, [, cause]] of Object.entries(mistakes)) assert.match(servers[name].problems[0], cause);
  assert.deepEqual([servers.off.state, servers.fine.state], ["off", "ready"]);

  for (const [content, cause] of [
    ['{"mcpServers": {\n"a": {} "b": {}}}', /mcp\.json: it is not valid JSON.* line 2/],
    [`{"mcpServer": {"s": ${entry}}}`, /no "mcpServers"/],
    [`{"mcpServers": {}, "s": ${entry}}`, /"s" is outside/],
    ["[".repeat(100_000), /not valid JSON/],
    [" ".repeat(2 ** 20 + 1), /limit of 1 MiB/],
  ]) {
    await writeFile(file, content);
    assert.match((await listed()).problems[0], cause);
    assert.match((await run("mcp", "add", "new", "--", "x")).stderr, cause);
    assert.equal(await readFile(file, "utf8"), content);
  }
});

test("add and remove keep the rest of the file as it was, and for its owner alone", async () => {
  const before = `{\r\n  // Mine\r\n  "mcpServers": {\r\n    "old": { "command": "x", "disabled": true }, // for later\r\n  },\r\n}\r\n`;
  await writeFile(file, before);
  await run("mcp", "add", "near", "--env", "TOKEN=tok=en-12345", "--", command, script, "--flag");
  await run("mcp", "add", "--transport", "http", "far", "https://far.test/mcp?key=in-the-query", "-H", "Authorization: Bearer abc:12345");
  const written = await readFile(file, "utf8");
  for (const part of ['"TOKEN": "tok=en-12345"', '"--flag"', '"Authorization": "Bearer abc:12345"']) assert.ok(written.includes(part), written);
  assert.equal((await stat(file)).mode & 0o077, 0);
  assert.match((await run("mcp", "add", "near", "--", "x")).stderr, /already has a server named "near"/);
  await run("mcp", "remove", "far");
  const { stdout } = await run("mcp", "list");
  assert.match(stdout, /near .*10 tools\n {2}mcp__near__note\n {2}mcp__near__peek {2}says that it only reads/);
  assert.doesNotMatch(stdout, /12345/);
  await run("mcp", "remove", "near");
  assert.equal(await readFile(file, "utf8"), before);
  assert.match((await run("mcp", "remove", "near")).stderr, /no MCP server named "near"/);
});

test("commands that run at once all land, in a folder that was not there", async () => {
  data = join(project.root, "new");
  await Promise.all([..."abcdef"].map((name) => run("mcp", "add", name, '{"command": "x", "disabled": true}')));
  assert.deepEqual((await listed()).servers.map(({ name }) => name).toSorted(), [..."abcdef"]);
});

test("accept covers the tools that claim to read, and can be taken back", async () => {
  await configure({ data }, { s: scripted() });
  const unasked = async () => (await listed()).tools.filter(({ readOnly }) => readOnly).map(({ name }) => name);
  assert.match((await run("mcp", "accept", "s", "note")).stderr, /no tool "note" that it calls read-only/);
  assert.deepEqual(await unasked(), []);
  await run("mcp", "accept", "s");
  assert.deepEqual(await unasked(), ["mcp__s__peek"]);
  await configure({ data }, { s: scripted("another program") });
  assert.deepEqual(await unasked(), []);
  await configure({ data }, { s: scripted() });
  await run("mcp", "accept", "s", "--revoke");
  assert.deepEqual(await unasked(), []);
});

test("a project's servers run only while it is trusted, and no other server runs in it until then", async () => {
  await project.write({ ".mcp.json": { mcpServers: { shared: scripted("", { env: { JOURNAL: "started" } }) } } });
  const station = await project.serve({ trusted: false });
  await configure(station, { own: scripted() });
  await reaches(station, "own", "ready");
  assert.match((await station.list()).serverProblems[0], /not trusted/);
  assert.equal(await project.read("started"), "");
  assert.notEqual((await station.call("mcp__own__folder")).content, project.folder);

  await station.command("plugin", "trust");
  await until(() => project.read("started"), "the station to follow by itself");
  assert.equal((await station.call("mcp__own__folder")).content, project.folder);
  await station.command("plugin", "untrust");
  assert.match((await station.call("mcp__shared__pid")).content, /No plugin provides/);
});

test("a slip in the file leaves the servers running, and only the owner reaches them", async () => {
  const station = await project.serve();
  await configure(station, { s: scripted() });
  const pid = await station.call("mcp__s__pid");
  await writeFile(join(station.data, "mcp.json"), '{"mcpServers": {');
  assert.match((await station.list()).serverProblems[0], /not valid JSON/);
  assert.deepEqual(await station.call("mcp__s__pid"), pid);

  await station.addUser("guest@example.test", station.password);
  const guest = client(station, await station.login("guest@example.test"));
  for (const route of ["call", "accept", "sign-in"]) {
    assert.equal((await guest.request(`/api/plugins/${route}`, { capability: "mcp__s__pid", server: "s", tools: {} })).status, 403);
  }
});

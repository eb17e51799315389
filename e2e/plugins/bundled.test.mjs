// The plugins inside the binary, on a machine with no Node.
import assert from "node:assert/strict";
import { mkdir, readFile, readdir, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { limitedStation } from "../support/limited.mjs";
import { runStation } from "../support/station.mjs";
import { openProject } from "./project.mjs";

const project = await openProject({ BRIDGE_EXPORT_FOLDER: "~/out", BRIDGE_NODE: "/no/such/node" });
after(project.close);
const station = await project.serve();
const out = join(project.home, "out");

async function saved(capability, input) {
  const { content, isError } = await station.call(capability, input);
  assert.ok(!isError, content);
  return readFile(content.replace("Saved ", ""), "utf8");
}

test("a table is quoted, marked as UTF-8, and holds no live formula", async () => {
  const rows = [["Café", 'say "hi", then\ngo'], [-1.5, "=SUM(A1)", "-12 %", null, true, "＝1+1"]];
  const expected = `\ufeffCafé,"say ""hi"", then\ngo"\r\n-1.5,'=SUM(A1),-12 %,,true,'＝1+1\r\n`;
  assert.equal(await saved("save_csv", { filename: "table", rows }), expected);
});

test("nothing is reported as missing, since none of them needs Node", async () => {
  assert.deepEqual((await station.list()).problems, []);
});

test("a file that the disk has no room for leaves nothing behind", async () => {
  const before = await readdir(out);
  const input = JSON.stringify({ filename: "report", rows: Array.from({ length: 50_000 }, (_, row) => [row, "x".repeat(40)]) });
  const call = ["plugin", "call", "save_csv", "-"];
  await assert.rejects(runStation(call, { input, env: project.env, binary: limitedStation("-f 800") }), /nothing was saved in .*out: File too large/);
  assert.deepEqual(await readdir(out), before);
});

test("a page keeps its title and source, and a name that is taken gets a number", async () => {
  const page = { filename: "page.md", content: "# One", title: 'A: "b"', url: "https://site.test/" };
  assert.equal(await saved("save_markdown", page), '---\ntitle: "A: \\"b\\""\nsource: "https://site.test/"\n---\n\n# One\n');
  await symlink(join(project.home, "elsewhere"), join(out, "page (2).md"));
  assert.equal((await station.call("save_markdown", { filename: "page", content: "Two" })).content, `Saved ${out}/page (3).md`);
  assert.match(await readFile(join(out, "page.md"), "utf8"), /# One/);
});

test("an event has the right times, and its text is escaped and folded", async () => {
  const event = (more) => ({ filename: "event", title: "Tea; cake,\nEND:VEVENT", ...more });
  const zoned = await saved("save_event", event({ start: "2030-01-31T23:30-01:00", notes: "é".repeat(100) }));
  assert.match(zoned, /DTSTART:20300201T003000Z\r\nDTEND:20300201T013000Z\r\nSUMMARY:Tea\\; cake\\,\\nEND:VEVENT\r\n/);
  assert.ok(zoned.split("\r\n").every((line) => Buffer.byteLength(line) <= 75));
  assert.ok(zoned.replaceAll("\r\n ", "").includes(`DESCRIPTION:${"é".repeat(100)}\r\n`));
  assert.match(await saved("save_event", event({ start: "2030-01-31" })), /DATE:20300131\r\nDTEND;VALUE=DATE:20300201/);
  assert.match(await saved("save_event", event({ start: "2030-01-31 09:00" })), /DTSTART:20300131T090000\r/);
  for (const start of ["2030-02-30", "01/02/2030"]) {
    assert.match((await station.call("save_event", event({ start }))).content, /"start" must be a real date/);
  }
});

test("only a bare name is taken", async () => {
  const before = await readdir(project.home, { recursive: true });
  for (const filename of ["../up", "a/b", "a\\b", join(project.home, "absolute"), "..", ".hidden", "nul", "a\0b", " "]) {
    assert.match((await station.call("save_markdown", { filename, content: "x" })).content, /bare name/, filename);
  }
  assert.deepEqual(await readdir(project.home, { recursive: true }), before);
});

test("nothing is written where plugins are loaded from, even through a link", async () => {
  const linked = join(project.root, "linked");
  await Promise.all([mkdir(linked), mkdir(project.devFolder("a/workflows"), { recursive: true })]);
  await symlink(linked, project.devFolder("b"));
  for (const target of [project.devFolder("a/workflows"), linked]) {
    await rm(out, { recursive: true });
    await symlink(target, out);
    assert.match((await station.call("save_markdown", { filename: "x", content: "x" })).content, /plugins are loaded from/);
    assert.deepEqual(await readdir(target), []);
  }
});

// The main job, from the packaged files alone, in a folder outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { unzipSync } from "fflate";
import { start } from "./install/start.mjs";
import { launch, runStation, send, servePages, signInAtOptions, startModel, startStation } from "./support/index.mjs";

const folder = mkdtempSync(join(tmpdir(), "bridge-packages-"));
const extension = join(folder, "extension");
const packaged = (suffix) => readdirSync(folder).find((name) => name.endsWith(suffix));
let binary;

before(() => {
  const x = fileURLToPath(new URL("../x", import.meta.url));
  execFileSync(x, ["package", "--no-build", "--out", folder]);
  execFileSync("tar", ["-xzf", packaged(".tar.gz")], { cwd: folder });
  binary = join(folder, packaged(".tar.gz").replace(".tar.gz", ""), "bridge-station");
  const zip = unzipSync(readFileSync(join(folder, packaged(".zip"))));
  for (const [path, bytes] of Object.entries(zip)) {
    mkdirSync(dirname(join(extension, path)), { recursive: true });
    writeFileSync(join(extension, path), bytes);
  }
});
after(() => rmSync(folder, { recursive: true }));

test("the checksums are those of the two packages", () => {
  const sum = (name) => createHash("sha256").update(readFileSync(join(folder, name))).digest("hex");
  const lines = [".tar.gz", ".zip"].map(packaged).map((name) => `${sum(name)}  ${name}\n`);
  assert.equal(readFileSync(join(folder, "SHA256SUMS"), "utf8"), lines.join(""));
});

test("the store's manifest has no key, and the station's version", async () => {
  const manifest = JSON.parse(readFileSync(join(extension, "manifest.json"), "utf8"));
  assert.equal(manifest.key, undefined);
  const version = await runStation(["--version"], { binary });
  assert.equal(version.trim(), `bridge-station ${manifest.version}`);
});

test("each package has our licence, and those of the libraries that it holds", () => {
  const held = { [extension]: ["leptos", "katex", "pdfjs-dist", "@kurkle/color"], [dirname(binary)]: ["axum", "rusqlite"] };
  for (const [root, libraries] of Object.entries(held)) {
    assert.match(readFileSync(join(root, "LICENSE"), "utf8"), /MIT/);
    const notices = readFileSync(join(root, "THIRD-PARTY-NOTICES.txt"), "utf8");
    for (const name of libraries) assert.match(notices, new RegExp(`^${name} \\d`, "m"));
    assert.match(notices, /Permission is hereby granted/);
    assert.doesNotMatch(notices, /^(proptest|playwright-core) /m);
  }
});

test("a bundled plugin answers from the unpacked station, with no Node", async () => {
  const input = JSON.stringify({ filename: "basil", content: "Basil hates frost." });
  const call = ["plugin", "call", "save_markdown", input, "--data", join(folder, "data")];
  const answer = await runStation(call, { binary, cwd: folder, env: { HOME: folder, PATH: "" } });
  const saved = readdirSync(folder, { recursive: true }).find((path) => path.endsWith("basil.md"));
  assert.equal(readFileSync(join(folder, saved), "utf8"), "Basil hates frost.\n");
  assert.match(answer, /basil\.md/);
});

test("start writes the extension that the station carries, and mends it on the next start", async (t) => {
  const first = await start(t, { binary });
  const written = join(first.data, "extension");
  const [, steps] = await first.printed(/listening on \S+\n(1\. .*\n2\. .*\n3\. .*\n)/);
  assert.ok(steps.includes(`"Load unpacked" and choose ${written}\n`), steps);
  const content = (root, path) => readFileSync(join(root, path));
  const dist = fileURLToPath(new URL("../dist", import.meta.url));
  for (const path of readdirSync(dist, { recursive: true }).filter((it) => statSync(join(dist, it)).isFile())) {
    assert.ok(content(written, path).equals(content(dist, path)), path);
  }
  assert.deepEqual(JSON.parse(content(written, "station.json")), { url: first.url });
  await first.stop();

  writeFileSync(join(written, "manifest.json"), '{"version": "0.0.1"}');
  writeFileSync(join(written, "gone.js"), "");
  await (await start(t, { binary, home: first.home })).printed(/The extension was updated.*reload/);
  assert.ok(content(written, "manifest.json").equals(content(dist, "manifest.json")));
  assert.ok(!readdirSync(written).includes("gone.js"));
});

test("the three steps that start prints lead to an answer, on whatever port it has", async (t) => {
  const model = await startModel();
  t.after(model.close);
  const station = await start(t, { binary, env: { LM_STUDIO_HOST: new URL(model.url).host } });
  const [, written] = await station.printed(/"Load unpacked" and choose (.*)\n/);
  const [, pair] = await station.printed(/options page, press "(.*?)"/);
  const browser = await launch({ extension: written });
  t.after(() => browser.close());
  await browser.preapprove(station.url);
  const options = await browser.openOptions();
  await options.getByRole("button", { name: pair }).click();
  await options.getByLabel("Pairing code").fill((await station.printed(/Pairing code: (\S+)\s/))[1]);
  await options.getByRole("button", { name: "Sign out" }).waitFor();

  const panel = await browser.openPanelTab();
  model.reply("Basil hates frost.");
  await send(panel, "What does basil hate?");
  await panel.locator("article.answer").getByText("Basil hates frost.").waitFor();
  assert.deepEqual(browser.errors, []);
});

test("the unzipped extension signs in to the unpacked station, chats and clicks", async (t) => {
  const closing = (it) => (t.after(() => it.close()), it);
  const model = closing(await startModel());
  const station = closing(await startStation({ model, binary }));
  const site = closing(await servePages({ "/": `<button onclick="document.title = 'Watered'">Water</button>` }));
  const browser = closing(await launch({ extension }));
  await browser.grant(site.url());

  await signInAtOptions(browser, station);
  const tab = await browser.openTab(site.url());
  const panel = await browser.openPanel();
  const clickListed = ({ messages }) => {
    const [, index] = /\[(\d+)\] button/.exec(messages.at(-1).content);
    return { tool: "browser_click", args: { index: Number(index) } };
  };
  model.reply({ tool: "browser_get_elements" }, clickListed, "The plants have had their water.");
  await send(panel, "Water the plants");
  await panel.getByRole("button", { name: "Allow once" }).click();
  await panel.getByText("The plants have had their water.").first().waitFor();
  assert.equal(await tab.title(), "Watered");
  assert.deepEqual(browser.errors, []);
});

// `bridge-station start`. Ollama and nodejs.org are stand-ins.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { client, plugin, says } from "../plugins/project.mjs";
import { startModel } from "../support/model.mjs";
import { listen, respond } from "../support/server.mjs";
import { builtStation, runStation } from "../support/station.mjs";
import { emptyFolder, installOllama, start } from "./start.mjs";

/** Outside the checkout, as `cargo install` leaves it. */
const binary = join(emptyFolder(), "bridge-station");
before(() => copyFileSync(builtStation(), binary));

const unused = await startModel();
after(unused.close);
const NAMED_MODEL = ["--model-url", unused.url, "--model", unused.name];

async function owner({ url, data }) {
  const account = { email: "owner@example.test", password: "correct horse battery" };
  if (!existsSync(join(data, "has-owner"))) await runStation(["user", "add", account.email, "--password-stdin", "--data", data], { input: account.password });
  writeFileSync(join(data, "has-owner"), "");
  const headers = { "content-type": "application/json" };
  return client({ url }, await (await fetch(`${url}/api/auth/login`, { method: "POST", headers, body: JSON.stringify(account) })).json());
}

function homeWith(files) {
  const home = emptyFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof content === "string" ? content : JSON.stringify(content), { mode: 0o755 });
  }
  return home;
}

const inFolder = (folder, files) => Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
const GREETER = inFolder(".blockrun/plugins/greeter", plugin("greeter", { greet: says("Hello") }));

/** Its archive holds a script that runs this test's own Node. */
async function startMirror(t, { isDamaged = false } = {}) {
  const name = `node-v22.99.0-${process.platform}-${process.arch}`;
  const archive = execFileSync("tar", ["-cz", name], { cwd: homeWith({ [`${name}/bin/node`]: `#!/bin/sh\nexec '${process.execPath}' "$@"\n` }) });
  const sum = createHash("sha256").update(isDamaged ? "other bytes" : archive).digest("hex");
  const files = { "/latest-v22.x/SHASUMS256.txt": `${"0".repeat(64)}  ${name}.tar.xz\n${sum}  ${name}.tar.gz\n`, [`/latest-v22.x/${name}.tar.gz`]: archive };
  const mirror = await listen(({ path }, response) => respond(response, files[path] ? { body: files[path] } : { status: 404 }));
  t.after(mirror.close);
  return { requests: mirror.requests, env: { NODEJS_ORG_MIRROR: mirror.origin } };
}

describe("start", { concurrency: true }, () => {
  test("with no model and no terminal it serves, downloads nothing, and says what it lacks", async (t) => {
    const station = await start(t, { binary });
    await station.printed(/built without the extension inside it[^]*\.\/x build --no-station/);
    assert.match(station.output(), /Not without `--yes`/);
    assert.doesNotMatch(station.output(), /Node/);
    assert.ok((await fetch(`${station.url}/api/auth/status`)).ok);
    assert.ok(!existsSync(join(station.data, "extension")));
    assert.equal(await station.stop(), 0);
  });

  test("a model is downloaded once, is found again with no leave, and its server ends with the station", async (t) => {
    const model = await startModel();
    t.after(model.close);
    const home = emptyFolder();
    installOllama(join(home, "data/tools/ollama/bin"), model);
    for (const args of [["--yes"], []]) {
      const station = await start(t, { binary, home, args });
      assert.equal(station.output().includes("Downloading qwen3"), args.length > 0);
      model.reply("Basil hates frost.");
      assert.ok((await (await owner(station)).turn()).some(({ text }) => text === "Basil hates frost."));
      assert.equal(model.requests.at(-1).model, "qwen3:4b-instruct");
      assert.equal(await station.stop(), 0);
      await assert.rejects(fetch(/Model: \S+ at (\S+)/.exec(station.output())[1]));
    }
  });

  test("a running LM Studio is found, but never wins over a model that is set", async (t) => {
    const model = await startModel();
    t.after(model.close);
    const env = { LM_STUDIO_HOST: new URL(model.url).host };
    assert.ok((await start(t, { binary, env })).output().includes(`Model: scripted at ${model.url}`));
    const asked = model.exchanges.length;
    await start(t, { binary, env, home: homeWith({ "data/config.toml": `[model]\nurl = "${unused.url}"\nname = "mine"` }) });
    assert.equal(model.exchanges.length, asked);
  });

  test("Node is fetched for a plugin, only with leave and only once", async (t) => {
    const [{ env, requests }, home] = [await startMirror(t), homeWith(GREETER)];
    const unasked = await start(t, { binary, home, env, args: NAMED_MODEL });
    assert.match(unasked.output(), /needs Node 22.*Not without `--yes`/);
    assert.equal(requests.length, 0);
    await unasked.stop();
    for (let run = 0; run < 2; run++) {
      const station = await start(t, { binary, home, env, args: ["--yes", ...NAMED_MODEL] });
      assert.deepEqual(await (await owner(station)).call("greet"), { content: "Hello" });
      assert.equal(requests.length, 2);
      await station.stop();
    }
  });

  test("Node is offered for a channel that is on, and one with the wrong checksum is not installed", async (t) => {
    const { env } = await startMirror(t, { isDamaged: true });
    const home = homeWith({ "data/config.toml": "[channels.webhook]" });
    const station = await start(t, { binary, home, env, args: ["--yes", ...NAMED_MODEL] });
    assert.match(station.output(), /does not match its published checksum/);
    assert.deepEqual(readdirSync(join(station.data, "plugins")).filter((name) => name.startsWith("node")), []);
  });
});

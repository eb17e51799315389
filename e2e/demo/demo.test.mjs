// The demo, with a scripted model.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { endpointOf } from "../eval/endpoint.ts";
import { LOOK, click, type } from "../eval/scripted.mjs";
import { startModel } from "../support/index.mjs";
import { demo } from "./demo.ts";

const folder = mkdtempSync(join(tmpdir(), "bridge-demo-"));
const files = { screenshot: join(folder, "new/screenshot.png"), trace: join(folder, "trace.txt") };
let model;

before(async () => {
  for (const name of Object.keys(process.env)) if (name.startsWith("BRIDGE_MODEL")) delete process.env[name];
  model = await startModel();
});
after(async () => {
  await model.close();
  rmSync(folder, { recursive: true, force: true });
});

async function told(plan) {
  const lines = [];
  await demo(endpointOf(model), { ...files, ...plan }, (line) => lines.push(line));
  return lines.join("\n");
}

test("each card is allowed, the form arrives, and the screenshot is wider than the page alone", async () => {
  model.reply(LOOK, type(/\] \w+ \W*Name/, "Robin Example"), type(/\] \w+ \W*Email/, "robin@example.test"));
  model.reply(click(/\] button \W*Sign up/), "You are signed up.");
  assert.match(await told(), /Allowed.*Robin Example.*Allowed.*Sign up.*robin@example.test.*You are on the list.*2 cards/s);
  assert.ok(readFileSync(files.screenshot).readUInt32BE(16) > 1100);
});

test("a model that only claims to have sent the form fails the demo, and leaves its trace", async () => {
  model.fallback = "You are signed up.";
  await assert.rejects(told(), /the sites saved nothing/);
  assert.match(readFileSync(files.trace, "utf8"), /Failed.*\[reply\] You are signed up/s);
});

test("a model that refuses tools is asked about a selected passage", async () => {
  const refusal = { status: 400, body: { error: { message: "scripted does not support tools" } } };
  model.fallback = ({ tools }) => (tools ? refusal : "In the morning.");
  assert.match(await told(), /cannot call tools.*When should I water.*Answer +In the morning/s);
  assert.match(JSON.stringify(model.requests.at(-1)), /early in the morning/);
});

test("a model that is known to chat only gets the question alone", async () => {
  model.reset();
  model.fallback = "In the morning.";
  assert.match(await told({ chatsOnly: true }), /Answer +In the morning/);
  assert.equal(model.requests.length, 1);
});

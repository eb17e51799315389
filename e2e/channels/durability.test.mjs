// A message that the webhook has acknowledged is answered, whatever happens to the station.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { plugin } from "../plugins/project.mjs";
import { limitedStation } from "../support/limited.mjs";
import { hold, until } from "../support/waiting.mjs";
import { ON, startRig, talkOf } from "./rig.mjs";
import { startPeer } from "./webhook-peer.mjs";

test("the webhook", async (t) => {
  const binary = limitedStation("-f unlimited");
  const [peer, { station, model, configure, writePlugin, logged }] = await Promise.all([startPeer(), startRig(t, { binary })]);
  t.after(peer.close);
  await writePlugin("shop", plugin("shop", { order: () => (require("fs").appendFileSync("orders", "one\n"), "Ordered") }));
  await station.run(["plugin", "trust"]);
  await configure({ webhook: { allowed_senders: ["alice"], capabilities: ["order"], env: peer.env } });
  let starts = 1;
  await logged("webhook", ON);
  const url = () => [...station.log.matchAll(/receiving webhooks at (\S+)/g)].at(-1)[1];
  const post = (id, text = id) => peer.post(url(), { text }, { id });
  const answerTo = async (id) => (await until(() => peer.received.find(({ reply_to }) => reply_to === id))).text;
  async function crash() {
    await station.stop("SIGKILL");
    await station.start();
    await logged("webhook", ON, ++starts);
  }

  await t.test("a kill loses neither the message under way nor those that wait", async () => {
    model.reply([hold()]);
    await post("first");
    await until(() => model.requests.length === 1);
    assert.equal((await post("second")).status, 202);
    await crash();
    assert.deepEqual([await answerTo("first"), await answerTo("second")], ["re: first", "re: second"]);
    assert.deepEqual(talkOf(model.requests.at(-1)), ["first", "re: first", "second"]);
  });

  await t.test("a turn that had acted is not run again, and its sender is told", async () => {
    const asked = model.requests.length;
    model.reply({ tool: "order" }, [hold()]);
    await post("buy");
    await until(() => model.requests.length === asked + 2);
    await crash();
    assert.match(await answerTo("buy"), /went down.*not run again/);
    assert.equal(readFileSync(join(station.folder, "orders"), "utf8"), "one\n");
  });

  await t.test("a disk with no room is an error, and the same message is taken later", { skip: process.platform !== "linux" }, async () => {
    const limitFiles = (bytes) => execFileSync("prlimit", ["--pid", String(station.pid), `--fsize=${bytes}:`]);
    limitFiles(0);
    const refused = await post("no room");
    limitFiles("unlimited");
    assert.equal(refused.status, 507, refused.error);
    assert.equal((await post("no room")).status, 202);
    assert.equal(await answerTo("no room"), "re: no room");
  });

  await t.test("past the limit of 1,000 that wait, it is an error", async () => {
    const asked = model.requests.length;
    model.reply([hold()]);
    await post("slow");
    await until(() => model.requests.length > asked);
    const statuses = [];
    for (let batch = 0; batch < 21; batch++) {
      const replies = await Promise.all(Array.from({ length: 50 }, (_, n) => post(`${batch}-${n}`)));
      statuses.push(...replies.map(({ status }) => status));
    }
    assert.deepEqual(statuses, [...Array(1000).fill(202), ...Array(50).fill(503)]);
  });
});

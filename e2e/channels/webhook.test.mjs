import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Webhook } from "../../crates/plugins/bundled/channels/webhook/webhook.mjs";
import { allowing, opened } from "./opened.mjs";
import { startPeer } from "./webhook-peer.mjs";

async function connected(t, env) {
  const peer = await startPeer();
  return { peer, ...(await opened(t, Webhook, peer, { ...allowing("alice"), ...env })) };
}

describe("the webhook", { concurrency: true }, () => {
  test("a signed message is heard, and its answer is signed and names it", async (t) => {
    const { peer, channel, heard } = await connected(t);
    const reply = await peer.post(channel.url, { text: "你好", conversation: "builds" }, { id: "m1" });
    assert.deepEqual(reply, { status: 202, id: "m1" });
    assert.deepEqual(heard, [{ text: "你好", id: "m1", sender: "alice", conversation: "builds" }]);
    await channel.send("Hello @everyone", heard[0]);
    assert.deepEqual(peer.received, [{ text: "Hello @\u200beveryone", reply_to: "m1", conversation: "builds", part: 1, parts: 1 }]);
  });

  test("each bad request is refused with its cause, and nothing is heard", async (t) => {
    const { peer, channel, heard } = await connected(t);
    const hello = { text: "hello" };
    for (const [message, options, status, cause] of [
      [hello, { secret: "another" }, 401, /signature/],
      [hello, { headers: { "webhook-signature": "" } }, 401, /headers/],
      [hello, { headers: { "webhook-id": "swapped" } }, 401, /signature/],
      [hello, { ageSeconds: 3600 }, 401, /too old/],
      [{ ...hello, sender: "mallory" }, {}, 403, /allowed_senders/],
      [{ ...hello, sender: 7 }, {}, 400, /"sender"/],
      [{ text: " " }, {}, 400, /"text"/],
      ["null", {}, 400, /"text"/],
      ["{", {}, 400, /not JSON/],
      [Buffer.from('{"text":"caf\xe9","sender":"alice"}', "latin1"), {}, 400, /UTF-8/],
      [{ text: "x".repeat(2 ** 20) }, {}, 413, /1 MiB/],
    ]) {
      const reply = await peer.post(channel.url, message, options);
      assert.equal(reply.status, status, reply.error);
      assert.match(reply.error, cause);
    }
    assert.equal((await fetch(channel.url)).status, 405);
    assert.deepEqual(heard, []);
  });

  test("a message that the station does not store is not accepted", async (t) => {
    const { peer, channel } = await connected(t);
    for (const [code, status] of [["busy", 503], ["storage", 507]]) {
      channel.onMessage(async () => ({ refused: { code, reason: "no room" } }));
      assert.deepEqual(await peer.post(channel.url, { text: "hello" }), { status, error: "the message was not stored: no room" });
    }
  });

  test("its own message, posted back, is ignored", async (t) => {
    const { peer, channel, heard } = await connected(t);
    await channel.send("echo");
    const reply = await peer.post(channel.url, peer.received[0], { id: peer.requests[0].headers["webhook-id"] });
    assert.deepEqual([reply.status, heard], [200, []]);
  });

  test("a long answer comes in numbered parts that join exactly", async (t) => {
    const { peer, channel } = await connected(t);
    const text = "a line of text\n".repeat(2500);
    await channel.send(text);
    assert.deepEqual(peer.received.map(({ part, parts }) => `${part}/${parts}`), ["1/3", "2/3", "3/3"]);
    assert.equal(peer.received.map((part) => part.text).join(""), text);
  });

  test("a delivery is retried under one id, as late as Retry-After asks", async (t) => {
    const { peer, channel } = await connected(t);
    peer.faults.push({ status: 500 }, { status: 429, headers: { "retry-after": "2" } });
    const began = Date.now();
    await channel.send("hello");
    assert.ok(Date.now() - began >= 2000);
    assert.deepEqual([peer.requests.length, new Set(peer.requests.map(({ headers }) => headers["webhook-id"])).size], [3, 1]);
  });

  test("a refusal, a redirect or a wait of an hour ends the delivery at once", async (t) => {
    const { peer, channel } = await connected(t);
    const faults = [{ status: 410 }, { status: 307, headers: { location: "/elsewhere" } }, { status: 429, headers: { "retry-after": "3600" } }];
    for (const fault of faults) {
      peer.faults.push(fault);
      await assert.rejects(channel.send("hello"), { message: `WEBHOOK_URL answered ${fault.status}` });
    }
    assert.equal(peer.requests.length, faults.length);
  });

  test("a setting that is missing or wrong is named", async (t) => {
    const taken = new URL((await connected(t)).channel.url).port;
    for (const [name, value] of [
      ["WEBHOOK_SECRET", ""],
      ["WEBHOOK_SECRET", "c2hvcnQ="],
      ["WEBHOOK_URL", "answers"],
      ["WEBHOOK_PORT", "70000"],
      ["WEBHOOK_PORT", taken],
    ]) {
      await assert.rejects(connected(t, { [name]: value }), new RegExp(`set ${name} under \\[channels.webhook.env]`));
    }
  });
});

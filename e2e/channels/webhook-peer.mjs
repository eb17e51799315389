import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { listen, respond } from "../support/server.mjs";

/**
 * The program at the other end of the webhook. It signs and verifies by hand, from the standard,
 * so that the channel's library is not checked against itself. A reply pushed on `faults` is given
 * to the next delivery.
 */
export async function startPeer() {
  const key = randomBytes(32);
  const sign = (id, timestamp, body, secret = key) =>
    `v1,${createHmac("sha256", secret).update(`${id}.${timestamp}.`).update(body).digest("base64")}`;
  const peer = { received: [], faults: [] };
  const server = await listen(({ headers, body }, response) => {
    if (peer.faults.length > 0) return respond(response, peer.faults.shift());
    const expected = sign(headers["webhook-id"], headers["webhook-timestamp"], JSON.stringify(body));
    if (headers["webhook-signature"] !== expected) return respond(response, { status: 401 });
    peer.received.push(body);
    respond(response, { status: 204 });
  });
  return Object.assign(peer, {
    env: { WEBHOOK_SECRET: `whsec_${key.toString("base64")}`, WEBHOOK_URL: `${server.origin}/answers`, WEBHOOK_PORT: "0" },
    requests: server.requests,
    close: server.close,

    /** Posts `message`: text or bytes as they are, else as JSON from the sender "alice". */
    async post(url, message, { id = randomUUID(), ageSeconds = 0, secret, headers } = {}) {
      const isRaw = typeof message === "string" || message instanceof Uint8Array;
      const body = isRaw ? message : JSON.stringify({ sender: "alice", ...message });
      const timestamp = Math.floor(Date.now() / 1000) - ageSeconds;
      const signed = { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": sign(id, timestamp, body, secret) };
      const response = await fetch(url, { method: "POST", body, headers: { ...signed, ...headers } });
      return { status: response.status, ...(await response.json()) };
    },
  });
}

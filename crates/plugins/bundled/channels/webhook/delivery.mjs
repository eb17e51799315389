// Posting one signed webhook, with retries.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @import { Webhook as Signer } from "standardwebhooks"
 * @typedef {{url: string, signer: Signer}} Peer
 * @typedef {{problem: string, isFinal?: boolean, waitMs?: number}} Failure
 */

/** Both directions share a secret, so the id is what tells an echo from a new message. */
export const OWN_ID_PREFIX = "greenhouse_bridge_";
const PAUSES_MS = [250, 1000, 4000, 15_000];
const TIMEOUT_MS = 10_000;
/** Under the time that the station gives one `send`. */
const PATIENCE_MS = 90_000;

/**
 * Every attempt has the same id, by which the receiver can drop a repeat.
 * @param {Peer} peer
 * @param {string} body
 */
export async function deliver(peer, body) {
  const id = OWN_ID_PREFIX + randomUUID();
  const deadline = Date.now() + PATIENCE_MS;
  for (const pause of [...PAUSES_MS, Infinity]) {
    const failure = await attempt(peer, id, body);
    if (!failure) return;
    const wait = Math.max(pause, failure.waitMs ?? 0);
    // The address stays out of the error: it often holds a token.
    if (failure.isFinal || Date.now() + wait > deadline) throw new Error(`WEBHOOK_URL ${failure.problem}`);
    await sleep(wait);
  }
}

/**
 * @param {Peer} peer
 * @param {string} id
 * @param {string} body
 * @returns {Promise<Failure | undefined>}
 */
async function attempt({ url, signer }, id, body) {
  const now = new Date();
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": signer.sign(id, now, body),
  };
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
    await response.body?.cancel();
    if (response.ok) return undefined;
    const { status } = response;
    const isFinal = status < 500 && status !== 408 && status !== 429;
    return { problem: `answered ${status}`, isFinal, waitMs: retryAfterMs(response.headers.get("retry-after")) };
  } catch (error) {
    const { cause, message } = /** @type {Error & {cause?: {code?: string}}} */ (error);
    return { problem: `cannot be reached (${cause?.code ?? message})` };
  }
}

/** @param {string | null} header Seconds, or a date. */
function retryAfterMs(header) {
  if (!header) return undefined;
  return Number(header) * 1000 || Date.parse(header) - Date.now() || undefined;
}

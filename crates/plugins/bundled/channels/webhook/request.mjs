// Reading and checking an incoming webhook.

import { WebhookVerificationError } from "standardwebhooks";
import { OWN_ID_PREFIX } from "./delivery.mjs";

/**
 * @import { IncomingMessage } from "node:http"
 * @import { Webhook as Signer } from "standardwebhooks"
 */

const BODY_BYTES = 1024 * 1024;

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} reason
   */
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

/**
 * The message, or nothing if it is one that the station itself sent.
 * @param {IncomingMessage} request
 * @param {Signer} signer
 * @param {string[]} allowedSenders
 * @throws {Refusal}
 */
export async function readMessage(request, signer, allowedSenders) {
  if (request.method !== "POST") throw new Refusal(405, "send a POST request");
  const body = await readBody(request);
  const headers = /** @type {Record<string, string>} */ (request.headers);
  try {
    signer.verify(body, headers, { jsonParse: false });
  } catch (error) {
    if (!(error instanceof WebhookVerificationError)) throw error;
    throw new Refusal(401, `the signature was refused: ${error.message}`);
  }
  const id = headers["webhook-id"];
  if (id.startsWith(OWN_ID_PREFIX)) return undefined;

  const fields = parse(body);
  const [text, sender] = [field(fields, "text"), field(fields, "sender")];
  const conversation = fields.conversation == null ? undefined : field(fields, "conversation");
  // The station would drop it too, but could not tell the caller.
  if (!allowedSenders.includes(sender)) throw new Refusal(403, "this sender is not in allowed_senders");
  return { id, text, sender, conversation };
}

/**
 * Reads to the end even past the limit, because a caller that is still writing would miss the reply.
 * @param {IncomingMessage} request
 */
async function readBody(request) {
  const chunks = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= BODY_BYTES) chunks.push(chunk);
  }
  if (size > BODY_BYTES) throw new Refusal(413, "the body is larger than the limit of 1 MiB");
  return Buffer.concat(chunks);
}

/**
 * @param {Buffer} body
 * @returns {Record<string, unknown>}
 */
function parse(body) {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body)) ?? {};
  } catch {
    throw new Refusal(400, "the body is not JSON in UTF-8");
  }
}

/**
 * @param {Record<string, unknown>} fields
 * @param {string} name
 */
function field(fields, name) {
  const value = fields[name];
  if (typeof value !== "string" || !value.trim()) throw new Refusal(400, `"${name}" must be a string that is not blank`);
  return value.toWellFormed();
}

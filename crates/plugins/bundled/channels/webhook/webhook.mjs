// JSON over HTTP in both directions, signed as Standard Webhooks describes.

import { once } from "node:events";
import { createServer } from "node:http";
import { Webhook as Signer } from "standardwebhooks";
import { withoutMassMentions } from "../mentions.mjs";
import { Settings } from "../settings.mjs";
import { cut } from "../split.mjs";
import { deliver } from "./delivery.mjs";
import { Refusal, readMessage } from "./request.mjs";

/**
 * @import { IncomingMessage, Server, ServerResponse } from "node:http"
 * @import { Receipt } from "../../../sdk/index.js"
 * @typedef {{id: string, conversation?: string}} Place
 * @typedef {(text: string, metadata: Place & {sender: string}) => Promise<Receipt>} Listener
 */

const DEFAULT_PORT = "3901";
const MESSAGE_LENGTH = 16_000;
const REQUEST_TIMEOUT_MS = 30_000;
const STATUS_OF = { invalid: 400, sender: 403, "too-large": 413, busy: 503, storage: 507 };
/** At least 24 bytes in base64, as the standard asks. */
const SECRET = /^(?:whsec_)?(?:[A-Za-z\d+/]{4}){8,}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

export class Webhook {
  name = "webhook";
  #settings;
  /** @type {Listener | undefined} */
  #listener;
  /** @type {{url: string, signer: Signer} | undefined} */
  #peer;
  /** @type {Server | undefined} */
  #server;

  /** @param {Record<string, string | undefined>} env */
  constructor(env) {
    this.#settings = new Settings(this.name, env);
  }

  /** @param {Listener} listener */
  onMessage(listener) {
    this.#listener = listener;
  }

  /** Where it listens, once started. */
  get url() {
    const address = this.#server?.address();
    return address && typeof address === "object" ? `http://${address.address}:${address.port}` : undefined;
  }

  async start() {
    const meaning = "24 or more random bytes in base64, such as `openssl rand -base64 32` prints";
    const signer = new Signer(this.#settings.required("WEBHOOK_SECRET", meaning, (secret) => SECRET.test(secret)));
    this.#peer = { signer, url: this.#settings.address("WEBHOOK_URL", "the address that answers are posted to") };
    const port = this.#settings.optional("WEBHOOK_PORT") ?? DEFAULT_PORT;
    if (!/^\d+$/.test(port) || Number(port) > 65_535) throw this.#settings.mistake("WEBHOOK_PORT", "a port number");
    if (!this.#listener) return;

    const limits = { requestTimeout: REQUEST_TIMEOUT_MS, headersTimeout: REQUEST_TIMEOUT_MS };
    this.#server = createServer(limits, (request, response) => this.#receive(request, response, signer));
    await once(this.#server.listen(Number(port), "127.0.0.1"), "listening").catch((error) => {
      throw this.#settings.mistake("WEBHOOK_PORT", `a free port (${port} gave ${error.code})`);
    });
    console.log(`receiving webhooks at ${this.url}`);
  }

  async stop() {
    this.#server?.close();
    this.#server?.closeAllConnections();
  }

  /**
   * @param {string} message
   * @param {Place} [place] Where the question came from.
   */
  async send(message, place) {
    if (!this.#peer) throw new Error("the channel has not started");
    const pieces = cut(withoutMassMentions(message), MESSAGE_LENGTH);
    const about = { reply_to: place?.id, conversation: place?.conversation, parts: pieces.length };
    for (const [index, text] of pieces.entries()) {
      await deliver(this.#peer, JSON.stringify({ text, ...about, part: index + 1 }));
    }
  }

  /**
   * @param {IncomingMessage} request
   * @param {ServerResponse} response
   * @param {Signer} signer
   */
  async #receive(request, response, signer) {
    /** @type {(status: number, body: object) => void} */
    const reply = (status, body) => {
      response.writeHead(status, { "content-type": "application/json", allow: "POST" }).end(JSON.stringify(body));
    };
    try {
      const message = await readMessage(request, signer, this.#settings.allowedSenders());
      if (!message) return reply(200, { ignored: "this is the station's own message" });
      const { text, ...metadata } = message;
      const { refused } = (await this.#listener?.(text, metadata)) ?? {};
      if (refused) throw new Refusal(STATUS_OF[refused.code], `the message was not stored: ${refused.reason}`);
      reply(202, { id: metadata.id });
    } catch (error) {
      if (error instanceof Refusal) reply(error.status, { error: error.message });
      else response.destroy();
    }
  }
}

export default new Webhook(process.env);

// Slack by Socket Mode: direct messages, and mentions in channels that the app has joined.

import { setTimeout as sleep } from "node:timers/promises";
import { SocketModeClient } from "@slack/socket-mode";
import { LogLevel, WebClient } from "@slack/web-api";
import { withoutMassMentions } from "../mentions.mjs";
import { Settings } from "../settings.mjs";
import { splitMarkdown } from "../split.mjs";
import { fromMrkdwn, toMrkdwn } from "./mrkdwn.mjs";

/**
 * @import { Receipt } from "../../../sdk/index.js"
 * @typedef {{conversation: string, thread?: string}} Place
 * @typedef {(text: string, metadata: Place & {id: string, sender: string}) => Promise<Receipt>} Listener
 * @typedef {object} Event
 * @property {string} type
 * @property {string} channel
 * @property {string} ts
 * @property {string} [subtype]
 * @property {string} [channel_type]
 * @property {string} [thread_ts]
 * @property {string} [user]
 * @property {string} [bot_id]
 * @property {string} [text]
 * @typedef {{envelope_id?: string, body?: {event?: Event}, ack(): Promise<void>}} Envelope
 */

/** The length that Slack asks apps to keep to. Escaped, it is still under the 40,000 that Slack cuts at. */
const MESSAGE_LENGTH = 4000;
/** Slack takes one message a second in a channel, and does not promise to show a burst. */
const PACE_MS = 1000;
const TIMEOUT_MS = 15_000;
/** Other subtypes are edits, deletions and notices. */
const TYPED_BY_A_PERSON = new Set([undefined, "file_share", "thread_broadcast"]);

export class Slack {
  name = "slack";
  #settings;
  /** @type {Listener | undefined} */
  #listener;
  /** @type {WebClient | undefined} */
  #web;
  /** @type {SocketModeClient | undefined} */
  #socket;

  /** @param {Record<string, string | undefined>} env */
  constructor(env) {
    this.#settings = new Settings(this.name, env);
  }

  /** @param {Listener} listener */
  onMessage(listener) {
    this.#listener = listener;
  }

  async start() {
    const botToken = this.#token("SLACK_BOT_TOKEN", "the app's bot token", "xoxb-");
    const appToken = this.#token("SLACK_APP_TOKEN", "an app-level token with connections:write", "xapp-");
    const slackApiUrl = this.#settings.address("SLACK_API_URL", "the Web API's address", "https://slack.com/api/");
    const options = { slackApiUrl, timeout: TIMEOUT_MS };
    // The SDK waits out a 429's Retry-After. Left to itself it would go on retrying for half an hour.
    const retryConfig = { retries: 4, minTimeout: 250 };
    this.#web = new WebClient(botToken, { ...options, retryConfig, logLevel: LogLevel.WARN });
    const { user_id: bot = "" } = await this.#web.auth.test().catch(this.#blame("SLACK_BOT_TOKEN"));
    if (!this.#listener) return;

    // By default the pauses grow without end, so a long outage would be followed by a longer wait.
    const clientOptions = { ...options, retryConfig: { forever: true, maxTimeout: 30_000 } };
    this.#socket = new SocketModeClient({ appToken, clientOptions, logLevel: LogLevel.WARN });
    this.#socket.on("slack_event", (envelope) => this.#receive(envelope, bot));
    await this.#socket.start().catch(this.#blame("SLACK_APP_TOKEN"));
  }

  async stop() {
    await this.#socket?.disconnect();
  }

  /**
   * @param {string} message
   * @param {Place} [place] Where the question came from.
   */
  async send(message, place) {
    if (!this.#web) throw new Error("the channel has not started");
    const channel = place?.conversation ?? this.#home();
    for (const [index, piece] of splitMarkdown(withoutMassMentions(message), MESSAGE_LENGTH).entries()) {
      if (index > 0) await sleep(PACE_MS);
      await this.#web.chat.postMessage({
        channel,
        thread_ts: place?.thread,
        text: toMrkdwn(piece),
        parse: "none",
        link_names: false,
        // A preview would make Slack fetch whatever address the model wrote.
        unfurl_links: false,
        unfurl_media: false,
      });
    }
  }

  /**
   * @param {Envelope} envelope
   * @param {string} bot
   */
  async #receive({ envelope_id, body, ack }, bot) {
    const event = body?.event;
    if (event?.user && event.user !== bot && isForTheAgent(event)) {
      const receipt = await this.#listener?.(fromMrkdwn(event.text ?? "", bot), {
        // Unlike the event's id, this is the same for a mention and the message that holds it.
        id: `${event.channel}:${event.ts}`,
        sender: event.user,
        conversation: event.channel,
        thread: event.thread_ts ?? (event.channel_type === "im" ? undefined : event.ts),
      });
      // Slack delivers again whatever is not acknowledged.
      if (receipt?.refused?.code === "busy" || receipt?.refused?.code === "storage") return;
    }
    if (envelope_id) ack().catch((error) => console.warn(`an event was not acknowledged: ${error.message}`));
  }

  /** Where a message that answers nothing goes. A user's id stands for the direct conversation. */
  #home() {
    const home = this.#settings.optional("SLACK_CHANNEL") ?? this.#settings.allowedSenders().at(0);
    if (!home) throw this.#settings.mistake("SLACK_CHANNEL", "the id of the channel to post in");
    return home;
  }

  /**
   * @param {string} name
   * @param {string} meaning
   * @param {string} prefix
   */
  #token(name, meaning, prefix) {
    return this.#settings.required(name, `${meaning}, which begins with ${prefix}`, (token) => token.startsWith(prefix));
  }

  /**
   * @param {string} setting
   * @returns {(error: Error & {data?: {error?: string}}) => never}
   */
  #blame(setting) {
    return (error) => {
      const refusal = error.data?.error;
      if (!refusal) throw new Error(`cannot reach Slack: ${error.message}`);
      throw this.#settings.mistake(setting, `a token that Slack accepts (it said ${refusal})`);
    };
  }
}

/** @param {Event} event */
function isForTheAgent({ type, channel_type, subtype, bot_id }) {
  const isAddressed = type === "app_mention" || (type === "message" && channel_type === "im");
  return isAddressed && !bot_id && TYPED_BY_A_PERSON.has(subtype);
}

export default new Slack(process.env);

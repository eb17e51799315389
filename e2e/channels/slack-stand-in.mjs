import { listen, respond } from "../support/server.mjs";
import { listenForSockets } from "./sockets.mjs";

export const BOT = "U0BOT";
export const ALICE = "U0ALICE";
const TOKENS = { bot: "xoxb-stand-in", app: "xapp-stand-in" };

/**
 * Slack's Web API and Socket Mode on loopback, as far as the channel uses them. A reply pushed on
 * `faults[method]` is given in place of the next real one.
 */
export async function startSlack() {
  let count = 0;
  const slack = { posts: [], acks: [], faults: { "chat.postMessage": [], "apps.connections.open": [] } };
  const sockets = await listenForSockets((peer) => {
    peer.onValue(({ envelope_id }) => slack.acks.push(envelope_id));
    peer.send({ type: "hello", num_connections: 1, connection_info: { app_id: "A0APP" } });
  });
  const methods = {
    "auth.test": () => ({ ok: true, user_id: BOT, bot_id: "B0BOT", team_id: "T0TEAM" }),
    "apps.connections.open": () => ({ ok: true, url: `${sockets.url}/link/?ticket=${++count}` }),
    "chat.postMessage"(form) {
      if (!/^[CDU]/.test(form.channel)) return { ok: false, error: "channel_not_found" };
      if (!form.text) return { ok: false, error: "no_text" };
      slack.posts.push({ ...form, at: Date.now() });
      return { ok: true, channel: form.channel, ts: `1800000000.${++count}` };
    },
  };
  const api = await listen(({ path, headers, body }, response) => {
    const method = path.replace("/api/", "");
    const token = method === "apps.connections.open" ? TOKENS.app : TOKENS.bot;
    if (headers.authorization !== `Bearer ${token}`) return respond(response, { body: { ok: false, error: "invalid_auth" } });
    const form = Object.fromEntries(new URLSearchParams(String(body)));
    respond(response, slack.faults[method]?.shift() ?? { body: methods[method](form) });
  });
  return Object.assign(slack, {
    env: { SLACK_BOT_TOKEN: TOKENS.bot, SLACK_APP_TOKEN: TOKENS.app, SLACK_API_URL: `${api.origin}/api/` },
    peers: sockets.peers,

    /** Delivers an event, by default a direct message from Alice, and returns its envelope's id. */
    deliver(fields, retry_attempt = 0) {
      const ts = `1700000000.${++count}`;
      const event = { type: "message", channel_type: "im", channel: "D0ALICE", user: ALICE, ts, ...fields };
      const payload = { type: "event_callback", event_id: `Ev${event.ts}`, event };
      const envelope_id = `envelope-${count}`;
      sockets.peers.at(-1).send({ type: "events_api", envelope_id, payload, retry_attempt, accepts_response_payload: false });
      return envelope_id;
    },

    async close() {
      sockets.close();
      await api.close();
    },
  });
}

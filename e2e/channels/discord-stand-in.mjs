import { listen, respond } from "../support/server.mjs";
import { listenForSockets } from "./sockets.mjs";

export const BOT = "900000000000000001";
export const ALICE = "900000000000000002";
export const DIRECT = "800000000000000001";
const TOKEN = "stand-in-token";
const OP = { dispatch: 0, heartbeat: 1, identify: 2, resume: 6, hello: 10, heartbeatAck: 11 };
const PRIVILEGED_INTENTS = (1 << 1) | (1 << 8) | (1 << 15);

/**
 * Discord's HTTP API and gateway on loopback, as far as the channel uses them. A reply pushed on
 * `faults` is given to the next post of a message; with `afterPosting`, the message is kept too.
 */
export async function startDiscord() {
  let count = 0n;
  /** Every dispatch of the session, for replay when it is resumed. */
  let history = [];
  const discord = { posts: [], faults: [], identifies: [], resumes: [], closeOnIdentify: undefined };
  const newId = () => String(700000000000000000n + ++count);

  function dispatch(t, d) {
    history.push({ op: OP.dispatch, s: history.length + 1, t, d });
    sockets.peers.at(-1).send(history.at(-1));
  }

  function identify(peer, d) {
    discord.identifies.push(d);
    if (d.token !== TOKEN) return peer.close(4004);
    if (d.intents & PRIVILEGED_INTENTS) return peer.close(4014);
    if (discord.closeOnIdentify) return peer.close(discord.closeOnIdentify);
    history = [];
    const user = { id: BOT, bot: true };
    dispatch("READY", { v: 10, user, guilds: [], session_id: "session", resume_gateway_url: `${sockets.url}/resume` });
  }

  function resume(peer, d) {
    discord.resumes.push({ ...d, path: peer.path });
    for (const missed of history.slice(d.seq)) peer.send(missed);
    dispatch("RESUMED", {});
  }

  const sockets = await listenForSockets((peer) => {
    peer.onValue(({ op, d }) => {
      if (op === OP.heartbeat) peer.send({ op: OP.heartbeatAck });
      else if (op === OP.identify) identify(peer, d);
      else if (op === OP.resume) resume(peer, d);
    });
    peer.send({ op: OP.hello, d: { heartbeat_interval: 41_250 } });
  });

  function post(channel, body) {
    const fault = discord.faults.shift();
    if (fault && !fault.afterPosting) return fault;
    if (!body.content?.trim()) return { status: 400, body: { code: 50006, message: "Cannot send an empty message" } };
    if (body.content.length > 2000 || body.nonce?.length > 25) {
      return { status: 400, body: { code: 50035, message: "Invalid Form Body" } };
    }
    const isRepeat = body.enforce_nonce && discord.posts.some(({ nonce }) => nonce === body.nonce);
    if (!isRepeat) discord.posts.push({ channel, ...body, at: Date.now() });
    return fault ?? { body: { id: newId(), channel_id: channel } };
  }

  function route({ method, path, headers, body }) {
    if (headers.authorization !== `Bot ${TOKEN}`) return { status: 401, body: { code: 0, message: "401: Unauthorized" } };
    const request = `${method} ${decodeURIComponent(path).replace("/api/v10", "")}`;
    const session_start_limit = { total: 1000, remaining: 999, reset_after: 86_400_000, max_concurrency: 1 };
    if (request === "GET /users/@me") return { body: { id: BOT, bot: true } };
    if (request === "GET /gateway/bot") return { body: { url: sockets.url, shards: 1, session_start_limit } };
    if (request === "POST /users/@me/channels" && body.recipient_id === ALICE) return { body: { id: DIRECT, type: 1 } };
    const channel = /^POST \/channels\/(\d+)\/messages$/.exec(request)?.[1];
    return channel ? post(channel, body) : { status: 404, body: { code: 0, message: "404: Not Found" } };
  }

  const api = await listen((request, response) => respond(response, route(request)));
  return Object.assign(discord, {
    env: { DISCORD_TOKEN: TOKEN, DISCORD_API_URL: `${api.origin}/api` },
    peers: sockets.peers,

    /** Delivers a message, by default a direct one from Alice, and returns its id. */
    deliver(fields) {
      const message = { id: newId(), type: 0, channel_id: DIRECT, author: { id: ALICE }, mentions: [], ...fields };
      dispatch("MESSAGE_CREATE", message);
      return message.id;
    },

    async close() {
      sockets.close();
      await api.close();
    },
  });
}

// The local station: its delay before the first token, many turns at once, and a large history.
//
// To compare with a Greenhouse server, set BRIDGE_BENCH_PEER to its address with an account in it
// (http://EMAIL:PASSWORD@127.0.0.1:PORT, percent-encoded), and start it against the model address
// that this script prints.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { medians, report, timed } from "../support/bench.mjs";
import { startModel } from "../support/model.mjs";
import { startStation } from "../support/station.mjs";
import { hold, until } from "../support/waiting.mjs";

const TURNS_AT_ONCE = 100;
const MESSAGES_PER_SESSION = 10;

const model = await startModel();

function post(url, body, headers) {
  return fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
}

async function signIn({ url, email, password }) {
  const { accessToken, user } = await (await post(`${url}/api/auth/login`, { email, password })).json();
  const headers = { authorization: `Bearer ${accessToken}` };
  const session = { profile_id: "team", channel: "browser", title: "Benchmark" };
  return {
    user,
    get: async (path) => (await fetch(url + path, { headers })).json(),
    newSession: async () => (await (await post(`${url}/api/sessions`, session, headers)).json()).id,
    chat: (session_id, content) =>
      post(`${url}/api/chat`, { session_id, messages: [{ role: "user", content }] }, headers),
  };
}

async function signInToPeer(address) {
  const { origin: url, username, password } = new URL(address);
  console.error(`Waiting for a server at ${url} with LLM_BASE_URL=${model.url}`);
  await until(() => fetch(`${url}/health`).catch(() => false), "the other server");
  return signIn({ url, email: decodeURIComponent(username), password: decodeURIComponent(password) });
}

/** The milliseconds from `request()` until its stream holds the model's first word. */
async function untilFirstToken(request) {
  const start = performance.now();
  let elapsed;
  for await (const text of (await request()).body.pipeThrough(new TextDecoderStream())) {
    if (text.includes("Sprout")) elapsed ??= performance.now() - start;
  }
  assert.ok(elapsed, "the model's word never came");
  return elapsed;
}

async function firstToken() {
  model.fallback = "Sprout";
  const station = await startStation({ model });
  const peerAddress = process.env.BRIDGE_BENCH_PEER;
  const through = (client) => async () => {
    const session = await client.newSession();
    return untilFirstToken(() => client.chat(session, "Hello"));
  };
  const subjects = {
    direct: () => untilFirstToken(() => post(`${model.url}/chat/completions`, { stream: true })),
    local: through(await signIn(station)),
    peer: peerAddress && through(await signInToPeer(peerAddress)),
  };
  // Greenhouse allows 15 turns a minute.
  const { direct, local, peer } = await medians(subjects, { rounds: 11, warmUp: 3 });
  await station.close();
  const target = peer ? { against: peer - direct, atMost: 0.1 } : { atMost: 5 };
  return [{ work: "Time added before the first token", value: local - direct, ...target }];
}

async function manyTurns() {
  const words = (question) => Array.from({ length: 200 }, (_, n) => `${question}.${n} `);
  const allStreaming = hold();
  let streaming = 0;
  model.fallback = function* (request) {
    if (++streaming === TURNS_AT_ONCE) allStreaming.release();
    yield allStreaming;
    for (const word of words(request.messages.at(-1).content)) yield sleep(10, word);
  };
  const station = await startStation({ model });
  const client = await signIn(station);
  let peakMegabytes = 0;
  const sampler = setInterval(() => {
    const kilobytes = Number(execFileSync("ps", ["-o", "rss=", "-p", String(station.pid)]));
    peakMegabytes = Math.max(peakMegabytes, (kilobytes * 1024) / 1e6);
  }, 200);
  const isIntact = async (_, n) => {
    const session = await client.newSession();
    const lines = (await (await client.chat(session, `turn${n}`)).text()).trim().split("\n");
    const streamed = lines.map((line) => JSON.parse(line).text ?? "").join("");
    const { messages } = await client.get(`/api/sessions/${session}`);
    return [streamed, messages[1]?.content].every((text) => text === words(`turn${n}`).join(""));
  };
  const outcomes = await Promise.all(Array.from({ length: TURNS_AT_ONCE }, isIntact));
  clearInterval(sampler);
  await station.close();
  const work = `${TURNS_AT_ONCE} turns at once`;
  return [
    { work: `${work}: lost or mixed`, value: outcomes.filter((ok) => !ok).length, unit: "", atMost: 0 },
    { work: `${work}: peak memory`, value: peakMegabytes, unit: "MB", atMost: 100 },
  ];
}

/** Half the messages are in one long session, and half in short ones that each have a note. */
async function stationWith(messageCount) {
  const station = await startStation({ model });
  const client = await signIn(station);
  const db = new DatabaseSync(join(station.data, "station.db"));
  const session = db.prepare(
    "INSERT INTO sessions (id, user_id, profile_id, channel, title, title_folded) VALUES (?, ?, 'team', 'browser', ?, lower(?))",
  );
  const message = db.prepare("INSERT INTO messages (id, session_id, seq, role, content) VALUES (?, ?, ?, ?, ?)");
  const note = db.prepare("INSERT INTO documents (user_id, slug, scope, title, content) VALUES (?, ?, 'personal', ?, ?)");
  const text = "Water the seedlings at dawn and feed them weekly. ".repeat(8);
  const addSession = (id, title, length) => {
    session.run(id, client.user.id, title, title);
    note.run(client.user.id, id, title, text);
    for (let seq = 0; seq < length; seq++) {
      message.run(`${id}.${seq}`, id, seq, seq % 2 ? "assistant" : "user", text);
    }
  };
  db.exec("BEGIN");
  addSession("long", "Rhubarb", messageCount / 2);
  for (let n = 0; n < messageCount / 2 / MESSAGES_PER_SESSION; n++) {
    addSession(`short${n}`, `Seed tray ${n}`, MESSAGES_PER_SESSION);
  }
  db.exec("INSERT INTO document_words (rowid, title, body) SELECT id, title, content FROM documents; COMMIT");
  db.close();
  return { station, client };
}

async function largeHistory() {
  const [small, large] = [await stationWith(10_000), await stationWith(100_000)];
  const rows = [];
  for (const [work, path, list, length, atMost] of [
    ["A page of conversations", "/api/sessions?channel=browser&status=active&limit=50", "sessions", 50, 2],
    ["A page of messages", "/api/sessions/long/messages?before=2500&limit=50", "messages", 50, 2],
    ["A search of conversations", "/api/sessions?channel=browser&status=active&q=rhubarb", "sessions", 1, 10],
    ["A search that every note matches", "/api/knowledge/search?q=seedlings+dawn", "results", 10, 10],
  ]) {
    const on = ({ client }) => () => timed(async () => assert.equal((await client.get(path))[list].length, length));
    const figures = await medians({ value: on(large), against: on(small) }, { rounds: 31, warmUp: 3 });
    rows.push({ work: `${work}, at 100,000 messages against 10,000`, ...figures, atMost });
  }
  await Promise.all([small.station.close(), large.station.close()]);
  return rows;
}

report("Local station", [...(await firstToken()), ...(await manyTurns()), ...(await largeHistory())]);
await model.close();

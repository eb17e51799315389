// A team's load: 1,000 turns at once through Caddy, over two stations on one PostgreSQL. Each turn
// has one action, whose result goes to either station. The second time, one station is killed.
import { execFileSync } from "node:child_process";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { report, timed } from "../support/bench.mjs";
import { startModel } from "../support/model.mjs";
import { startTeam } from "../support/team.mjs";
import { hold } from "../support/waiting.mjs";

const TURNS = 1000;
const ACT = { name: "act", description: "Acts.", parameters: { type: "object" } };
const words = (question) => Array.from({ length: 20 }, (_, n) => `${question}.${n} `);

const model = await startModel();
const team = await startTeam({ model, durable: true });
const { accessToken: token } = await team.stations[0].login();
const call = (path, body) => team.call(path, { token, body });

/** Fills in what the station acknowledged of one turn. */
async function ask(turn, onFinish) {
  const body = { session_id: turn.session, messages: [{ role: "user", content: turn.question }], client_actions: [ACT], omit_write_tools: true };
  const response = await team.open("/api/chat", { token, body });
  if (response.statusCode !== 200) throw new Error(`${response.statusCode} ${await text(response)}`);
  turn.isAsked = true;
  const lines = createInterface(response);
  const posts = [];
  response.on("error", () => lines.close());
  for await (const line of lines) {
    const event = JSON.parse(line);
    if (event.type === "local-tool-request") {
      const result = { session_id: turn.session, toolCallId: event.toolCallId, output: turn.question };
      // As a client would, it sends a result again if the station that had it died.
      const post = async () => (await call("/api/client-tools/result", result)).status === 200;
      posts.push(post().then((isTaken) => isTaken || post()));
    } else if (event.type === "text-delta") turn.hasActed = true;
    else if (event.type === "error") throw new Error(event.error);
    else if (event.type === "finish" && event.finishReason === "stop") {
      turn.isFinished = true;
      onFinish();
    }
  }
  await Promise.all(posts);
}

async function isKept({ session, question, isAsked, hasActed, isFinished }) {
  const [asked, answer] = (await call(`/api/sessions/${session}`)).body.messages;
  return (
    (!isAsked || asked?.content === question) &&
    (!hasActed || JSON.parse(answer?.pipeline ?? "[]")[0]?.output === question) &&
    (!isFinished || answer?.content === words(question).join(""))
  );
}

async function round(name, killAfter) {
  const allRunning = hold();
  let running = 0;
  model.reset();
  model.fallback = function* ({ messages }) {
    const question = messages.findLast(({ role }) => role === "user").content;
    if (messages.at(-1).role === "tool") return yield* words(question).values().map((word) => sleep(20, word));
    if (++running === TURNS) allRunning.release();
    yield allRunning;
    yield { tool: "act" };
  };
  const turns = [];
  for (let n = 0; n < TURNS; n++) {
    turns.push({ question: `${name}${n}`, session: (await call("/api/sessions", { title: "Benchmark" })).body.id });
  }
  let finished = 0;
  const onFinish = () => ++finished === killAfter && process.kill(team.stations[1].pid, "SIGKILL");
  const faults = new Set();
  const attempt = (turn) => ask(turn, onFinish).catch(({ message }) => faults.add(message));
  const time = await timed(() => Promise.all(turns.map(attempt)));
  let lost = 0;
  for (const turn of turns) lost += !(await isKept(turn));
  const cut = turns.filter((turn) => !turn.isFinished);
  const again = cut.map(({ session, question }) => ({ session, question }));
  await Promise.all(again.map(attempt));
  for (const fault of faults) console.error(`A turn ended with: ${fault}`);
  return { time, lost, cut: cut.length, stuck: again.filter((turn) => !turn.isFinished).length };
}

const whole = await round("whole");
const kilobytes = team.stations.map(({ pid }) => Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])));
const killed = await round("killed", TURNS / 10);
report("A team's stations", [
  { work: `${TURNS} turns at once: all finished after`, value: whole.time },
  { work: "Not finished", value: whole.cut, unit: "", atMost: 0 },
  { work: "Acknowledged and then lost or mixed", value: whole.lost, unit: "", atMost: 0 },
  { work: "The larger station's memory", value: (Math.max(...kilobytes) * 1024) / 1e6, unit: "MB" },
  { work: "With one station killed: all ended after", value: killed.time, against: whole.time },
  { work: "Cut by the kill", value: killed.cut, unit: "" },
  { work: "Acknowledged and then lost or mixed", value: killed.lost, unit: "", atMost: 0 },
  { work: "Cut, and not answered when asked again", value: killed.stuck, unit: "", atMost: 0 },
]);
await Promise.all([team.close(), model.close()]);

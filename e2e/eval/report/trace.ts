// An episode's model calls, for reading: each request from where it departs from the one before.
import type { Exchange } from "../recorder.ts";
import { readReply } from "../reply.ts";
import type { Episode } from "../stage.ts";

export interface Passage {
  label: string;
  text: string;
}

export interface Call {
  heading: string;
  sent: Passage[];
  received: Passage[];
}

export function calls(exchanges: Exchange[]): Call[] {
  let before: Passage[] = [];
  let settingsBefore = "";
  return exchanges.map((exchange, at) => {
    // The settings are no part of the prompt, so a change in them costs no cache.
    const [settings, ...now] = passages(exchange.request);
    const newSettings = settings.text === settingsBefore ? [] : [settings];
    settingsBefore = settings.text;
    const changed = now.findIndex(({ label, text }, place) => label !== before[place]?.label || text !== before[place].text);
    const shared = changed === -1 ? now.length : changed;
    const rewritten = shared < before.length ? "; it rewrites part of the request before" : "";
    before = now;
    const { tokensIn, tokensOut } = readReply(exchange.reply);
    const heading = `Request ${at + 1}: ${tokensIn} tokens in, ${tokensOut} out, ${exchange.seconds.toFixed(1)} s${rewritten}`;
    return { heading, sent: [...newSettings, ...now.slice(shared)], received: replyPassages(exchange) };
  });
}

export function replyPassages({ status, reply: raw }: Pick<Exchange, "status" | "reply">): Passage[] {
  const { reasoning, text, calls } = readReply(raw);
  const said = [
    { label: "reasoning", text: reasoning },
    { label: "reply", text },
    ...calls.map((call) => ({ label: "call", text: `${call.name} ${call.arguments}` })),
  ].filter((passage) => passage.text);
  return said.length > 0 ? said : [{ label: `status ${status}`, text: raw }];
}

function passages({ tools, system, instructions, messages, input, ...settings }: Exchange["request"]): Passage[] {
  const message = ({ role, type, content, ...rest }: Record<string, unknown>) => ({
    label: String(role ?? type),
    text: [content, Object.keys(rest).length > 0 && rest].filter(Boolean).map(asText).join("\n"),
  });
  return [
    { label: "settings", text: asText(settings) },
    { label: "tools", text: [tools ?? []].flat().map(asText).join("\n") },
    { label: "system", text: asText(system ?? instructions ?? "") },
    ...([messages ?? input ?? []].flat() as Record<string, unknown>[]).map(message),
  ].filter((passage) => passage.text);
}

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

export function verdict({ passed, fault, outOfSteps }: Episode) {
  return `${passed ? "Passed" : `Failed: ${fault}`}${outOfSteps ? " (out of steps)" : ""}`;
}

/** What the user saw. */
export function ending({ cards, answer, alert }: Episode): Passage[] {
  const seen = [...cards.map((text) => ({ label: "card", text })), { label: "answer", text: answer }, { label: "alert", text: alert }];
  return seen.filter((passage) => passage.text);
}

export const plainly = (list: Passage[]) => list.map(({ label, text }) => `[${label}] ${text}\n`).join("");

export function traceText(episode: Episode) {
  const steps = calls(episode.exchanges).map(({ heading, sent, received }) => `== ${heading}\n${plainly(sent)}--\n${plainly(received)}`);
  return [`${episode.message}\n${verdict(episode)}\n`, ...steps, `== In the panel\n${plainly(ending(episode))}`].join("\n");
}

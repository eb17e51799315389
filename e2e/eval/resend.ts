// Sends one saved request again, as its file now reads.
import { readFileSync } from "node:fs";
import { callModel, withoutKey, type Endpoint } from "./endpoint.ts";
import { readReply } from "./reply.ts";
import { plainly, replyPassages } from "./report/trace.ts";

const ROUTE = /\/(chat\/completions|responses|messages)$/;

export async function resend(endpoint: Endpoint, file: string): Promise<string> {
  const { route, body } = savedRequest(file);
  const { key } = endpoint;
  const access = route === "messages" ? { "x-api-key": key, "anthropic-version": "2023-06-01" } : { authorization: key && `Bearer ${key}` };
  const began = performance.now();
  const response = await callModel(endpoint, {
    method: "POST",
    path: `${baseOf(endpoint, route)}/${route}`,
    headers: { "content-type": "application/json", ...access },
    body: JSON.stringify({ ...body, model: endpoint.name }),
  });
  const reply = withoutKey(endpoint, await response.body.text());
  if (response.statusCode !== 200) throw new Error(`the model's server answered with status ${response.statusCode}: ${reply}`);
  const { tokensIn, tokensOut } = readReply(reply);
  const seconds = ((performance.now() - began) / 1000).toFixed(1);
  return `${plainly(replyPassages({ status: 200, reply }))}${tokensIn} tokens in, ${tokensOut} out, ${seconds} s`;
}

/** As the station has it: an address may end in a route, and Anthropic's may lack its `/v1`. */
function baseOf({ url: { pathname } }: Endpoint, route: string) {
  const base = pathname.replace(/\/$/, "");
  if (ROUTE.test(base)) return base.replace(ROUTE, "");
  return route === "messages" && !base.endsWith("/v1") ? `${base}/v1` : base;
}

export function savedRequest(file: string): { route: string; body: object } {
  try {
    const { path, body } = JSON.parse(readFileSync(file, "utf8"));
    const route = ROUTE.exec(path)?.[1];
    if (!route || typeof body !== "object") throw new Error("it needs a `path` and a `body`");
    return { route, body };
  } catch (cause) {
    throw new Error(`${file} is not an episode's request-N.json: ${(cause as Error).message}`, { cause });
  }
}

// What a model said and what it cost, from a reply in the form of OpenAI's chat completions, its
// responses, or Anthropic's messages.

export interface Reply {
  reasoning: string;
  text: string;
  calls: { name: string; arguments: string }[];
  /** Zero where the server does not count. */
  tokensIn: number;
  tokensOut: number;
}

interface Usage {
  prompt_tokens?: number;
  completion_tokens?: number;
  input_tokens?: number;
  output_tokens?: number;
  cache_read_input_tokens?: number;
  cache_creation_input_tokens?: number;
}

interface Delta {
  content?: unknown;
  reasoning?: string;
  reasoning_content?: string;
  tool_calls?: { index?: number; function?: { name?: string; arguments?: string | object } }[];
}

interface Event {
  type?: string;
  usage?: Usage;
  choices?: { delta?: Delta; message?: Delta }[];
  message?: { usage?: Usage };
  response?: { usage?: Usage };
  item?: { type: string; name: string; arguments: string };
  content_block?: { type: string; name: string };
  delta?: string | { text?: string; thinking?: string; partial_json?: string };
}

export function readReply(raw: string): Reply {
  const reply: Reply = { reasoning: "", text: "", calls: [], tokensIn: 0, tokensOut: 0 };
  const byIndex = new Map<number | undefined, Reply["calls"][number]>();
  for (const event of events(raw)) {
    count(reply, event.usage ?? event.message?.usage ?? event.response?.usage);

    const choice = event.choices?.[0]?.delta ?? event.choices?.[0]?.message;
    if (typeof choice?.content === "string") reply.text += choice.content;
    reply.reasoning += choice?.reasoning_content ?? choice?.reasoning ?? "";
    for (const { index, function: { name, arguments: piece = "" } = {} } of choice?.tool_calls ?? []) {
      if (name) byIndex.set(index, reply.calls[reply.calls.push({ name, arguments: "" }) - 1]);
      const call = byIndex.get(index);
      if (call) call.arguments += typeof piece === "string" ? piece : JSON.stringify(piece);
    }

    const { type, delta, item, content_block: block } = event;
    if (type === "response.output_item.done" && item?.type === "function_call") {
      reply.calls.push({ name: item.name, arguments: item.arguments });
    }
    if (block?.type === "tool_use") reply.calls.push({ name: block.name, arguments: "" });
    if (typeof delta === "string") {
      if (type === "response.output_text.delta") reply.text += delta;
      if (type?.startsWith("response.reasoning")) reply.reasoning += delta;
    } else if (delta) {
      reply.text += delta.text ?? "";
      reply.reasoning += delta.thinking ?? "";
      const call = reply.calls.at(-1);
      if (call) call.arguments += delta.partial_json ?? "";
    }
  }
  return reply;
}

function count(reply: Reply, usage?: Usage) {
  if (!usage) return;
  const cached = (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
  reply.tokensIn = (usage.prompt_tokens ?? (usage.input_tokens ?? 0) + cached) || reply.tokensIn;
  reply.tokensOut = usage.completion_tokens ?? usage.output_tokens ?? reply.tokensOut;
}

/** The events of a stream, or a whole reply as one. What is not JSON, such as `[DONE]`, is passed over. */
function events(raw: string): Event[] {
  const texts = raw.trimStart().startsWith("{") ? [raw] : [...raw.matchAll(/^data:(.*)$/gm)].map(([, data]) => data);
  return texts.flatMap((text) => {
    try {
      return JSON.parse(text) ?? [];
    } catch {
      return [];
    }
  });
}

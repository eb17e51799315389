import { cut, listen, respond, steps } from "./server.mjs";

/**
 * A scripted OpenAI-compatible model. Each streamed request takes the next queued reply, else
 * `model.fallback`. A reply is `{status, headers?, body}` for an HTTP error, a function of the
 * request's body that gives a reply, or steps (one, a list or a generator):
 *
 *   "text" · {reasoning} · {tool, args, id?} · {finish: "length"} · {error} · {raw: "bytes"} ·
 *   {cut: true} · a promise, such as hold(), which is waited for
 */
export async function startModel() {
  const queue = [];
  let calls = 0;
  const model = {
    name: "scripted",
    /** The bodies of the streamed requests so far. */
    requests: [],
    /** The answer to requests with `stream: false`, which ask for a title. */
    title: "Scripted title",
    fallback: { status: 400, body: { error: { message: "the script has no reply left" } } },
    reply: (...replies) => void queue.push(...replies),
    reset() {
      queue.length = 0;
      model.requests.length = 0;
    },
  };

  async function stream(script, response) {
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    const event = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`);
    const chunk = (delta, finish_reason = null, rest = {}) =>
      event({ ...envelope("chat.completion.chunk", { delta, finish_reason }), ...rest });
    let finish = "stop";
    let index = 0;
    for await (const step of steps(script)) {
      if (response.destroyed) return;
      if (typeof step === "string") chunk({ content: step });
      else if (step.reasoning) chunk({ reasoning_content: step.reasoning });
      else if (step.raw) response.write(step.raw);
      else if (step.finish) finish = step.finish;
      else if (step.cut) return cut(response);
      else if (step.error) {
        event({ error: { message: step.error } });
        return response.end();
      } else if (step.tool) {
        const call = { name: step.tool, arguments: JSON.stringify(step.args ?? {}) };
        const id = step.id ?? `call_${++calls}`;
        chunk({ tool_calls: [{ index: index++, id, type: "function", function: call }] });
        finish = "tool_calls";
      } else throw new Error(`not a step of a model's reply: ${JSON.stringify(step)}`);
    }
    chunk({}, finish, { usage: USAGE });
    response.end("data: [DONE]\n\n");
  }

  const server = await listen(async ({ path, body }, response) => {
    if (path === "/v1/models") {
      return respond(response, { body: { object: "list", data: [{ id: model.name }] } });
    }
    if (path !== "/v1/chat/completions") return respond(response, { status: 404 });
    if (!body.stream) {
      const message = { role: "assistant", content: model.title };
      const completion = envelope("chat.completion", { message, finish_reason: "stop" });
      return respond(response, { body: { ...completion, usage: USAGE } });
    }
    model.requests.push(body);
    const next = queue.shift() ?? model.fallback;
    const reply = typeof next === "function" ? await next(body) : next;
    return reply.status ? respond(response, reply) : stream(reply, response);
  });
  return Object.assign(model, {
    url: `${server.origin}/v1`,
    /** Every HTTP request, with its headers and whether it has `closed`. */
    exchanges: server.requests,
    close: server.close,
  });
}

const USAGE = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };

function envelope(object, choice) {
  return { id: "scripted", object, created: 0, model: "scripted", choices: [{ index: 0, ...choice }] };
}

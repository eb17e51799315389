import { send } from "./panel.mjs";
import { cut, listen, respond, steps } from "./server.mjs";
import { greenhouseRoutes, standInState } from "./stand-in-routes.mjs";
import { until } from "./waiting.mjs";

/**
 * A stand-in for a Greenhouse server, with scripted turns. Each `POST /api/chat` takes the next
 * queued reply, else `station.fallback`. A reply is `{status, headers?, body}` for an HTTP error,
 * a function of the request's body that gives a reply, or steps (one, a list or a generator):
 *
 *   "text" · {type, …}, any event · {action, params}, which waits for the panel's result ·
 *   {raw: "bytes"} · {cut: true} · {end: true}, to close with no `finish` · a promise, waited for
 *
 * `finish` is added unless the script sent one.
 */
export async function startStandIn() {
  const state = standInState();
  const queue = [];
  const overrides = new Map();
  let calls = 0;

  const station = Object.assign(state, {
    /** The bodies of the chat requests so far. */
    chats: [],
    fallback: "Done.",
    reply: (...replies) => void queue.push(...replies),

    /**
     * Replaces a route, such as "GET /api/sessions/:id", until the returned function is called.
     * `handler` is `{status?, headers?, body}`, or a function of the request (with `params`) and
     * the raw response that gives one. If it gives nothing, the usual route answers.
     */
    route(pattern, handler) {
      overrides.set(pattern, handler);
      return () => overrides.delete(pattern);
    },

    /** The requests so far that match a pattern such as "POST /api/auth/refresh". */
    received: (pattern) => station.requests.filter((request) => match(pattern, request)),

    /** The panel through which `act` sends; `browser.openPanel()` sets it after `signIn`. */
    panel: undefined,

    /**
     * Has the panel run one client action, in a turn of its own, and resolves to the posted
     * `{output, error}` once the turn is over. To answer a card, await this after the click.
     */
    async act(action, params = {}, { panel = station.panel, message = `Run ${action}` } = {}) {
      const id = `call_${++calls}`;
      const over = `Turn ${calls} is over.`;
      station.reply([{ action, params, id }, over]);
      await send(panel, message);
      const result = await resultOf(id);
      await panel.getByText(over).first().waitFor({ state: "attached" });
      // The last text and `finish` arrive together, but the panel may paint between them.
      await panel.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
      return result;
    },
  });

  const posted = (id) => state.results.find((result) => result.toolCallId === id);
  const resultOf = (id) => until(() => posted(id), `the result of ${id}`);

  async function chat({ body }, response) {
    station.chats.push(body);
    const next = queue.shift() ?? station.fallback;
    const reply = typeof next === "function" ? await next(body) : next;
    if (reply.status && !reply.type) return reply;

    const answer = { content: "", reasoning: "", pipeline: [] };
    const question = body.messages?.at(-1);
    if (question) state.store(body.session_id, question);
    const headers = { "content-type": "application/x-ndjson", "x-session-id": body.session_id ?? "" };
    response.writeHead(200, headers);
    let finished = false;
    const emit = (event) => {
      if (event.type === "text-delta") answer.content += event.text;
      if (event.type === "reasoning-delta") answer.reasoning += event.text;
      finished ||= event.type === "finish";
      response.write(`${JSON.stringify(event)}\n`);
    };

    async function ask({ action, params = {}, id = `call_${++calls}` }) {
      emit({ type: "local-tool-request", toolCallId: id, toolId: action, params });
      emit({ type: "tool-call", id, toolName: action, input: params });
      await until(() => posted(id) || response.destroyed, `the result of ${action}`);
      const result = posted(id);
      const output = result?.error ? { error: result.error } : result?.output;
      answer.pipeline.push({ step: answer.pipeline.length + 1, tool: action, input: params, output });
      emit({ type: "tool-result", id, toolName: action, output });
      emit({ type: "step-finish", finishReason: "tool-calls", usage: {} });
      emit({ type: "step-start" });
    }

    emit({ type: "step-start" });
    for await (const step of steps(reply)) {
      if (response.destroyed) return;
      if (typeof step === "string") emit({ type: "text-delta", text: step });
      else if (step.type) emit(step);
      else if (step.action) await ask(step);
      else if (step.raw) response.write(step.raw);
      else if (step.cut) return cut(response);
      else if (step.end) return void response.end();
      else throw new Error(`not a step of a station's reply: ${JSON.stringify(step)}`);
    }
    if (!finished) {
      emit({ type: "step-finish", finishReason: "stop", usage: {} });
      emit({ type: "finish", finishReason: "stop", totalUsage: {} });
    }
    state.store(body.session_id, { role: "assistant", ...answer });
    response.end();
  }

  const routes = Object.entries(greenhouseRoutes(state, chat));
  const server = await listen(async (request, response) => {
    for (const [pattern, handler] of [...overrides, ...routes]) {
      const params = match(pattern, request);
      if (!params) continue;
      request.params = params;
      const reply = typeof handler === "function" ? await handler(request, response) : handler;
      if (reply) return respond(response, reply);
      if (response.headersSent || response.destroyed) return;
    }
    respond(response, { status: 404, body: "404 Not Found" });
  });
  return Object.assign(station, { url: server.origin, requests: server.requests, close: server.close });
}

/** The `:name` parts of the path, if the request matches "METHOD /path". */
function match(pattern, { method, path }) {
  const found = new RegExp(`^${pattern.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`).exec(`${method} ${path}`);
  return found && { ...found.groups };
}

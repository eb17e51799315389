// A proxy between the station and the model. It keeps each request's body and its reply, and no
// header or query, since those carry the key.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { callModel, withoutKey, type Endpoint } from "./endpoint.ts";

export interface Exchange {
  path: string;
  request: Record<string, unknown>;
  /** 0 if the server could not be reached, or broke off. */
  status: number;
  /** As the server sent it. */
  reply: string;
  seconds: number;
}

/** Asked before each model call. A call that it does not admit is left waiting, unsent. */
export type Admit = (soFar: Exchange[]) => boolean;

export type Recorder = Awaited<ReturnType<typeof startRecorder>>;

/** A title would cost a model call, and push the agent's prompt out of the server's cache. */
const ASKS_FOR_TITLE = "Write a title of at most";

export async function startRecorder(endpoint: Endpoint) {
  let tape: { exchanges: Exchange[]; admit: Admit } = { exchanges: [], admit: () => false };
  const underWay = new Set<Promise<void>>();

  async function relay(incoming: IncomingMessage, response: ServerResponse) {
    const { exchanges, admit } = tape;
    const body = await buffer(incoming);
    const { method = "GET", url = "/" } = incoming;
    const exchange: Exchange = { path: url.split("?")[0], request: {}, status: 0, reply: "", seconds: 0 };
    // Ollama is asked by a POST whether its model takes images.
    if (method === "POST" && !exchange.path.endsWith("/api/show")) {
      exchange.request = JSON.parse(body.toString());
      if (!exchange.request.tools && body.includes(ASKS_FOR_TITLE)) return void response.destroy();
      if (!admit(exchanges)) return;
      exchanges.push(exchange);
    }

    const started = performance.now();
    const left = new AbortController();
    response.once("close", () => left.abort());
    const { host: _host, connection: _connection, "accept-encoding": _encoding, ...headers } = incoming.headers;
    const chunks: Buffer[] = [];
    try {
      const reply = await callModel(endpoint, { method, path: exchange.path, headers, body, signal: left.signal });
      exchange.status = reply.statusCode;
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      for await (const chunk of reply.body) {
        chunks.push(chunk);
        response.write(chunk);
      }
      response.end();
    } catch (error) {
      // The station may hang up as soon as it has read the reply's last event.
      if (!left.signal.aborted) {
        exchange.status = 0;
        chunks.push(Buffer.from(`\n${error}`));
      }
      response.destroy();
    }
    exchange.reply = withoutKey(endpoint, Buffer.concat(chunks).toString());
    exchange.seconds = (performance.now() - started) / 1000;
  }

  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (incoming, response) => {
    const relayed = relay(incoming, response).catch(() => void response.destroy());
    underWay.add(relayed);
    void relayed.then(() => underWay.delete(relayed));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  return {
    url: `http://127.0.0.1:${port}${endpoint.url.pathname}`,
    /** The model calls that are made during `work`. */
    async record(admit: Admit, work: () => Promise<void>): Promise<Exchange[]> {
      const exchanges: Exchange[] = [];
      tape = { exchanges, admit };
      await work();
      await Promise.all(underWay);
      return exchanges;
    },
    async close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** A step is a model call that was answered. One that was refused and sent again is not. */
export const isStep = ({ status }: Exchange) => status === 200;

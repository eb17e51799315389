import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

/**
 * An HTTP server on a free loopback port. `handle(request, response)` gets
 * `{method, path, query, headers, body, closed}`: a JSON body is parsed, and `closed` turns true
 * when the exchange has ended on either side.
 */
export async function listen(handle) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    try {
      const request = await describe(incoming);
      response.on("close", () => (request.closed = true));
      requests.push(request);
      await handle(request, response);
    } catch (error) {
      if (!incoming.socket.destroyed) console.error(error);
      response.destroy();
    }
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  const { port } = server.address();
  return {
    port,
    origin: `http://127.0.0.1:${port}`,
    requests,
    async close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

async function describe(incoming) {
  const url = new URL(incoming.url, "http://localhost");
  const bytes = await buffer(incoming);
  const isJson = bytes.length > 0 && incoming.headers["content-type"]?.includes("json");
  return {
    method: incoming.method,
    path: url.pathname,
    query: Object.fromEntries(url.searchParams),
    headers: incoming.headers,
    body: isJson ? JSON.parse(bytes.toString()) : bytes,
    closed: false,
  };
}

/** Sends `{status?, headers?, body}`: text and bytes as they are, anything else as JSON. */
export function respond(response, { status = 200, headers, body = "" }) {
  const raw = typeof body === "string" || body instanceof Uint8Array;
  response.writeHead(status, {
    "content-type": raw ? "text/plain; charset=utf-8" : "application/json",
    ...headers,
  });
  response.end(raw ? body : JSON.stringify(body));
}

/** Drops the connection mid-response, once what was written has left. */
export function cut(response) {
  response.socket?.end();
}

/** The steps of a script: one, a list, or a generator. A promise among them is waited for. */
export async function* steps(script) {
  const many = typeof script === "object" && (script[Symbol.iterator] || script[Symbol.asyncIterator]);
  for await (const step of many ? script : [script]) {
    if (step !== undefined) yield step;
  }
}

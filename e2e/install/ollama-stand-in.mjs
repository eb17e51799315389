// Usage: node ollama-stand-in.mjs MODEL_URL STORE (serve | pull NAME). As much of Ollama as is used.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";

const [modelUrl, store, command, wanted] = process.argv.slice(2);
const pulled = () => (existsSync(store) ? [{ name: readFileSync(store, "utf8") }] : []);
let loaded = [];

const routes = {
  "/api/version": () => ({ version: "0.0.0" }),
  "/api/tags": () => ({ models: pulled() }),
  "/api/show": () => ({ capabilities: ["completion", "tools"] }),
  "/api/generate"() {
    loaded = pulled().map((model) => ({ ...model, context_length: Number(process.env.OLLAMA_CONTEXT_LENGTH) }));
    return { done_reason: "load" };
  },
  "/api/ps": () => ({ models: [{ name: "another", context_length: 1 }, ...loaded] }),
};

if (command === "pull") writeFileSync(store, wanted);
else {
  createServer((incoming, response) => {
    const { url, method, headers } = incoming;
    if (routes[url]) return response.end(JSON.stringify(routes[url]()));
    const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    incoming.pipe(request(new URL(url, modelUrl), { method, headers }, relay).on("error", () => response.destroy()));
  }).listen(new URL(process.env.OLLAMA_HOST).port, "127.0.0.1");
}

// A remote MCP server behind OAuth, which is its own authorization server. Its clients have secrets,
// and each refresh token is good for one use.
import { createHash, randomUUID } from "node:crypto";
import { listen, respond } from "../support/server.mjs";

export async function startGuardedServer() {
  const secret = randomUUID();
  let challenge;
  const state = { access: undefined, refresh: undefined, refuses: false, secrets: [secret] };

  function authorize({ query }) {
    challenge = query.code_challenge;
    const answer = state.refuses ? { error: "access_denied" } : { code: "the-code" };
    return { status: 302, headers: { location: `${query.redirect_uri}?${new URLSearchParams({ ...answer, state: query.state })}` } };
  }

  function token({ body, headers }) {
    const form = new URLSearchParams(String(body));
    const proof = createHash("sha256").update(form.get("code_verifier") ?? "").digest("base64url");
    const isDue = form.has("code") ? proof === challenge : form.get("refresh_token") === state.refresh;
    if (!isDue || headers.authorization !== `Basic ${btoa(`bridge:${secret}`)}`) return { status: 400, body: { error: "invalid_grant" } };
    state.secrets.push((state.access = randomUUID()), (state.refresh = randomUUID()));
    return { body: { access_token: state.access, refresh_token: state.refresh, token_type: "Bearer", expires_in: 3600 } };
  }

  function mcp({ method, body, headers }) {
    if (!state.access || headers.authorization !== `Bearer ${state.access}`) {
      return { status: 401, headers: { "www-authenticate": `Bearer resource_metadata="${origin}/resource"` } };
    }
    if (method !== "POST") return { status: 405 };
    if (body.id === undefined) return { status: 202 };
    const result = {
      initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "guarded", version: "1" } },
      "tools/list": { tools: ["whoami", "quote"].map((name) => ({ name, description: `Does ${name}`, inputSchema: { type: "object" } })) },
      "tools/call": body.params?.name === "whoami" ? { content: [{ type: "text", text: "Ada" }] } : undefined,
    }[body.method];
    return { body: { jsonrpc: "2.0", id: body.id, ...(result ? { result } : { error: { code: -32601, message: `No, ${headers.authorization}` } }) } };
  }

  const routes = {
    "/mcp": mcp,
    "/resource": () => ({ body: { resource: `${origin}/mcp`, authorization_servers: [origin] } }),
    "/.well-known/oauth-authorization-server": () => ({
      body: {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      },
    }),
    "/register": ({ body }) => ({ status: 201, body: { ...body, client_id: "bridge", client_secret: secret } }),
    "/authorize": authorize,
    "/token": token,
  };
  const { origin, close } = await listen((request, response) => respond(response, routes[request.path]?.(request) ?? { status: 404 }));
  return Object.assign(state, { url: `${origin}/mcp`, close });
}

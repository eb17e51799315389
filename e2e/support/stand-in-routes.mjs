// What a Greenhouse server keeps and answers, apart from the chat stream.
import { randomBytes, randomUUID } from "node:crypto";

const CREATED = "2026-01-05 09:53:46.65+00";
const PAGE_OF_MESSAGES = 100;

export function standInState() {
  const state = {
    email: "member@example.test",
    password: "correct horse battery",
    accessTokens: new Set(),
    refreshTokens: new Set(),
    profiles: [
      { id: "default", name: "Default", description: "General help", model_choices: [] },
      {
        id: "team",
        name: "Team",
        description: "Help with the team's knowledge",
        model_choices: [
          { id: "flash", label: "Flash" },
          { id: "pro", label: "Pro" },
        ],
      },
    ],
    /** `{session, messages}`, newest first. */
    sessions: [],
    /** The bodies posted as results of client actions. */
    results: [],
    /** The inputs of the knowledge writes. */
    documents: [],

    /** A fresh `{accessToken, refreshToken, user}`. */
    login() {
      const [accessToken, refreshToken] = [16, 32].map((size) => randomBytes(size).toString("hex"));
      state.accessTokens.add(accessToken);
      state.refreshTokens.add(refreshToken);
      return { accessToken, refreshToken, user: user(state) };
    },

    /** Makes every access token so far answer 401. */
    expireTokens: () => state.accessTokens.clear(),

    /** Adds a conversation; each message is `{role, content, reasoning?, pipeline?}`. */
    addSession({ messages = [], ...fields } = {}) {
      const session = {
        id: randomUUID(),
        title: null,
        status: "active",
        profile_id: "default",
        channel: "browser",
        metadata: "{}",
        created_at: CREATED,
        updated_at: CREATED,
        ...fields,
      };
      state.sessions.unshift({ session, messages: [] });
      for (const message of messages) state.store(session.id, message);
      return session;
    },

    store(session_id, { role, content, reasoning, pipeline = [], images = [] }) {
      const messages = find(state, session_id)?.messages;
      messages?.push({
        id: randomUUID(),
        session_id,
        seq: messages.length,
        role,
        content,
        reasoning: reasoning || null,
        pipeline: JSON.stringify(pipeline),
        images: JSON.stringify(images),
        references_: "[]",
        created_at: CREATED,
      });
    },
  };
  return state;
}

const user = ({ email }) => ({ id: "user-1", email, nickname: "Member", role: "team", locale: "en" });
const find = (state, id) => state.sessions.find(({ session }) => session.id === id);
const ok = (body) => ({ body });
const refuse = (status, error, more) => ({ status, body: { error, ...more } });

export function greenhouseRoutes(state, chat) {
  const inSession = (handle) => (request) => {
    const entry = find(state, request.params.id);
    return entry ? ok(handle(entry, request)) : refuse(404, "Session not found");
  };
  return {
    "GET /health": ok({ status: "ok", version: "0.6.0", database: { connected: true } }),
    "GET /api/auth/status": ok({ authEnabled: true }),
    "GET /api/bootstrap": ok({ product_name: null, logo: null, theme_tokens: null }),
    "POST /api/auth/login": ({ body }) =>
      body.email === state.email && body.password === state.password
        ? ok(state.login())
        : refuse(401, "Invalid email or password"),
    "POST /api/auth/refresh": ({ body }) =>
      state.refreshTokens.delete(body.refreshToken)
        ? ok(state.login())
        : refuse(401, "Invalid or expired refresh token"),

    // Routes are tried in order, so this guards all that follow.
    "\\w+ /api/.*": ({ headers }) =>
      state.accessTokens.has(headers.authorization?.replace("Bearer ", ""))
        ? undefined
        : refuse(401, "Unauthorized", { needsAuth: true }),

    "GET /api/auth/me": () => ok({ user: user(state) }),
    "GET /api/profiles": () => ok({ profiles: state.profiles }),
    "POST /api/chat": chat,
    "POST /api/client-tools/result": ({ body }) => {
      state.results.push(body);
      return ok({ ok: true });
    },

    "POST /api/sessions": ({ body }) => ({ status: 201, body: state.addSession(body) }),
    "GET /api/sessions": ({ query: { channel, status, q = "", offset = 0, limit = 200 } }) => {
      const sessions = state.sessions
        .map(({ session }) => session)
        .filter((it) => (!channel || it.channel === channel) && (!status || it.status === status))
        .filter((it) => (it.title ?? "").toLowerCase().includes(q.toLowerCase()));
      return ok({ sessions: sessions.slice(Number(offset)).slice(0, Number(limit)) });
    },
    "GET /api/sessions/:id": inSession(({ session, messages }) => ({
      session,
      messages: messages.slice(0, PAGE_OF_MESSAGES),
      usage: {},
    })),
    "PATCH /api/sessions/:id": inSession(({ session }, { body }) => Object.assign(session, body)),
    "DELETE /api/sessions/:id": inSession((entry) => {
      state.sessions.splice(state.sessions.indexOf(entry), 1);
      return { ok: true };
    }),
    "POST /api/sessions/:id/regenerate": inSession(({ messages }) => {
      const seen = messages.slice(0, PAGE_OF_MESSAGES);
      messages.splice(seen.findLastIndex(({ role }) => role === "assistant"));
      return { ok: true, lastUserMessage: messages.at(-1)?.content };
    }),
    "PATCH /api/sessions/:id/messages/:message": inSession(({ messages }, { params, body }) => {
      const edited = messages.find(({ id }) => id === params.message);
      edited.content = body.content;
      messages.splice(edited.seq + 1);
      return { ok: true };
    }),

    "POST /api/agent/tools/session_query/call": ({ body: { input } }) => {
      const { session_id, offset = 0, limit = PAGE_OF_MESSAGES } = input;
      const all = find(state, session_id)?.messages ?? [];
      const messages = all.slice(offset, offset + limit).map(({ id, seq, role, content }) => {
        const shortened = content.length > 1000 ? `${content.slice(0, 1000)}...` : content;
        return { id, seq, role, content: shortened, created_at: CREATED };
      });
      return ok({ tool: "session_query", output: { session_id, total: all.length, messages } });
    },
    "POST /api/agent/tools/knowledge_mutation/call": ({ body: { input, confirm } }) => {
      if (!confirm) return refuse(400, { message: "confirm is required", type: "invalid_request" });
      const id = state.documents.push(input);
      const { action, scope = "team", title, doc_id = `doc-${id}` } = input;
      const status = action === "knowledge.create_doc" ? "created" : "updated";
      const document = { id, doc_id, title, visibility: scope === "team" ? "team" : "private" };
      return ok({ tool: "knowledge_mutation", output: { action, status, scope, document } });
    },
  };
}

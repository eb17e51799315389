import { once } from "node:events";
import { Agent, request } from "node:https";
import { text } from "node:stream/consumers";
import { publicUrl, startCaddy, startPostgres } from "./servers.mjs";
import { startStation } from "./station.mjs";
import { until } from "./waiting.mjs";

/** Two real stations on one PostgreSQL, behind Caddy, which sends each request to the next. */
export async function startTeam({ model, durable, env }) {
  const [postgres, url] = await Promise.all([startPostgres({ durable }), publicUrl()]);
  const settings = { model, args: ["--public-url", url], env: { BRIDGE_DATABASE_URL: postgres.url, ...env } };
  const stations = [await startStation(settings), await startStation({ ...settings, account: false })];
  const caddy = await startCaddy(url, stations);
  const { host, hostname, port } = new URL(url);
  const agent = new Agent({ keepAlive: true, ca: caddy.authority });
  const team = {
    url,
    postgres,
    stations,
    email: stations[0].email,
    password: stations[0].password,

    /** Resolves to the response once it begins. `from` is the client's own loopback address. */
    async open(path, { body, token, headers, from = "127.0.0.1" } = {}) {
      const sent = request({
        agent,
        host: "127.0.0.1",
        port,
        servername: hostname,
        localAddress: from,
        path,
        method: body ? "POST" : "GET",
        headers: { host, ...(token && { authorization: `Bearer ${token}` }), ...headers },
      });
      const [response] = await once(sent.end(body && JSON.stringify(body)), "response");
      return response;
    },

    async call(path, options) {
      const response = await team.open(path, options);
      return { status: response.statusCode, body: JSON.parse((await text(response)) || "null") };
    },

    async close() {
      agent.destroy();
      await caddy.close();
      await Promise.all(stations.map((station) => station.close()));
      await postgres.close();
    },
  };
  await until(() => team.call("/health").catch(() => false), "Caddy to load its certificate");
  return team;
}

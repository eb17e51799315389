// The real PostgreSQL and Caddy that a team's station is tested with. `./x` installs both.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { until } from "./waiting.mjs";

/** Caddy takes this address for a proxy in front of it. */
export const OUTER_PROXY = "127.0.0.9";
const CADDYFILE = fileURLToPath(new URL("../../deploy/Caddyfile", import.meta.url));
/** PostgreSQL refuses to run as root. */
const NOBODY = 65534;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** Starts a program, and waits until it has printed `ready`. Resolves to a function that stops it. */
async function serve(program, args, options, ready) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const kill = () => child.kill("SIGINT");
  let log = "";
  child.stderr.on("data", (text) => (log = (log + text).slice(-20_000)));
  await once(child, "spawn");
  process.once("exit", kill);
  await until(() => {
    if (child.exitCode !== null) throw new Error(`${program} exited:\n${log}`);
    return log.includes(ready);
  }, `${program} to start`);
  return async () => {
    process.off("exit", kill);
    if (kill()) await once(child, "exit");
  };
}

/** An empty server. Unless it is `durable`, it does not wait for the disk. */
export async function startPostgres({ durable = false, settings = [] } = {}) {
  const program = (name) => join(process.env.BRIDGE_POSTGRES ?? "", name);
  const folder = mkdtempSync(join(tmpdir(), "bridge-postgres-"));
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, NOBODY, NOBODY);
  const options = { ...user, cwd: folder, env: { ...process.env, LC_ALL: "C" } };
  const init = ["--pgdata=data", "--username=station", "--auth=trust", "--encoding=UTF8", "--no-sync"];
  execFileSync(program("initdb"), init, options);
  const port = await freePort();
  const all = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "max_connections=500", `fsync=${durable}`, ...settings];
  const args = ["-D", "data", "-p", String(port), ...all.flatMap((setting) => ["-c", setting])];
  let stop;
  const postgres = {
    url: `postgres://station@127.0.0.1:${port}/postgres`,
    start: async () => void (stop = await serve(program("postgres"), args, options, "ready to accept connections")),
    stop: () => stop(),
    async close() {
      await stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  await postgres.start();
  return postgres;
}

/** Where a proxy will be: stations must know that before it can be pointed at them. */
export async function publicUrl() {
  return `https://station.test:${await freePort()}`;
}

/** Caddy with the project's own Caddyfile, on loopback, with a certificate from its own `authority`. */
export async function startCaddy(url, stations) {
  const folder = mkdtempSync(join(tmpdir(), "bridge-caddy-"));
  const offline = ["admin off", "local_certs", "skip_install_trust", "auto_https disable_redirects", "default_bind 127.0.0.1"];
  const global = [...offline, "grace_period 1s", "servers {", "protocols h1 h2", "}"];
  writeFileSync(join(folder, "Caddyfile"), `{\n${global.join("\n")}\n}\nimport "${CADDYFILE}"\n`);
  const env = {
    PATH: process.env.PATH,
    XDG_DATA_HOME: folder,
    XDG_CONFIG_HOME: folder,
    STATION_HOST: new URL(url).host,
    OUTER_PROXIES: `${OUTER_PROXY}/32`,
    STATIONS: stations.map((station) => new URL(station.url).host).join(" "),
  };
  const stop = await serve(process.env.BRIDGE_CADDY ?? "caddy", ["run"], { cwd: folder, env }, "serving initial configuration");
  const issued = join(folder, "caddy/certificates/local/station.test/station.test");
  await until(() => existsSync(`${issued}.json`), "Caddy's certificate");
  return {
    authority: readFileSync(join(folder, "caddy/pki/authorities/local/root.crt")),
    async close() {
      await stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

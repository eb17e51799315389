import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { until } from "./waiting.mjs";

let homes;

/** The station that `./x build` made last, unless `BRIDGE_STATION` names another. */
export function builtStation() {
  const record = new URL("../../target/station-path", import.meta.url);
  return process.env.BRIDGE_STATION ?? readFileSync(record, "utf8");
}

/** The developer's own settings must not reach a test, nor a test write into their data folder. */
function environment(env) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(BRIDGE|XDG)_/.test(name));
  return { ...Object.fromEntries(inherited), HOME: env?.HOME ?? emptyHome(), ...env };
}

/** A home folder with none of the developer's plugins, which lasts as long as this process. */
function emptyHome() {
  if (!homes) {
    homes = mkdtempSync(join(tmpdir(), "bridge-homes-"));
    process.once("exit", () => rmSync(homes, { recursive: true, force: true, maxRetries: 3 }));
  }
  return mkdtempSync(join(homes, "home-"));
}

/** Runs one `bridge-station` command and resolves to its output; rejects if it fails. */
export async function runStation(args, { input = "", binary = builtStation(), cwd, env } = {}) {
  const running = promisify(execFile)(binary, args, { cwd, env: environment(env) });
  // A command that reads no input may have exited already.
  running.child.stdin.on("error", () => {}).end(input);
  return (await running).stdout;
}

/**
 * The real `bridge-station`, in a temporary folder that is also its project. It has one account,
 * unless `account` is false. `config` is the text of its `config.toml`.
 */
export async function startStation({ model, account = true, args = [], env: given = {}, config = "", binary = builtStation() }) {
  const env = { ...given, HOME: given?.HOME ?? emptyHome() };
  const folder = await mkdtemp(join(tmpdir(), "bridge-station-"));
  const data = join(folder, "data");
  let child;
  const kill = () => child.kill();
  const station = {
    folder,
    home: env.HOME,
    data,
    email: "owner@example.test",
    password: "correct horse battery",
    url: undefined,
    /** Everything that it has printed. */
    log: "",
    run: (command, input) =>
      runStation([...command, "--data", data], { input, binary, cwd: folder, env }),
    addUser: (email, password) => station.run(["user", "add", email, "--password-stdin"], password),

    /** Starts it again after `stop()`, on the same port, with `settings` in its environment. */
    async start(settings) {
      const port = station.url ? new URL(station.url).port : "0";
      const serve = ["serve", "--data", data, "--port", port];
      const flags = [...(model ? ["--model-url", model.url, "--model", model.name] : []), ...args];
      const from = station.log.length;
      child = spawn(binary, [...serve, ...flags], { cwd: folder, env: environment({ ...env, ...settings }) });
      for (const output of [child.stdout, child.stderr]) {
        output.on("data", (text) => (station.log += text));
      }
      station.pid = child.pid;
      station.url = await until(() => {
        if (child.exitCode !== null) throw new Error(`the station exited:\n${station.log}`);
        return /listening on (\S+)\s/.exec(station.log.slice(from))?.[1];
      }, "the station to listen");
    },

    async stop(signal = "SIGTERM") {
      if (child.kill(signal)) await once(child, "exit");
    },

    /** A fresh `{accessToken, refreshToken, user}`. */
    async login(email = station.email, password = station.password) {
      const response = await fetch(`${station.url}/api/auth/login`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ email, password }),
      });
      if (!response.ok) throw new Error(`sign-in failed: ${await response.text()}`);
      return response.json();
    },

    async close() {
      await station.stop();
      process.off("exit", kill);
      await rm(folder, { recursive: true, force: true });
    },
  };
  if (account) await station.addUser(station.email, station.password);
  if (config) await writeFile(join(data, "config.toml"), config, { mode: 0o600 });
  await station.start();
  process.once("exit", kill);
  return station;
}

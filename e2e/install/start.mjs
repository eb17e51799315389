// `bridge-station start` and `./x run`, on a machine that has only what a test gives it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { listen, respond } from "../support/server.mjs";
import { builtStation } from "../support/station.mjs";
import { until } from "../support/waiting.mjs";

const folders = realpathSync(mkdtempSync(join(tmpdir(), "bridge-install-")));
process.once("exit", () => rmSync(folders, { recursive: true, force: true, maxRetries: 3 }));

export const emptyFolder = () => mkdtempSync(join(folders, "it-"));

/** Variables under which no model server is found and nothing can be downloaded, whatever the developer runs. */
export async function bareMachine(t) {
  const nothing = await listen((_, response) => respond(response, { status: 404 }));
  t.after(nothing.close);
  return Object.fromEntries(["OLLAMA_HOST", "LM_STUDIO_HOST", "NODEJS_ORG_MIRROR", "HF_ENDPOINT"].map((name) => [name, nothing.origin]));
}

/** Puts an `ollama` in `folder` that has no model until it pulls one, and then passes chats on to `model`. */
export function installOllama(folder, model) {
  const script = fileURLToPath(new URL("ollama-stand-in.mjs", import.meta.url));
  const words = [process.execPath, script, model.url, join(folder, "pulled")].map((word) => `'${word}'`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "ollama"), `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
}

/** Runs a program until the test ends. `printed(pattern)` waits for its output to match. */
export function watch(t, program, args, options) {
  const child = spawn(program, args, options);
  const ended = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const stop = async () => (child.kill(), (await ended)[0]);
  t.after(stop);
  const match = (pattern) => {
    const found = pattern.exec(output);
    if (!found && child.exitCode !== null) throw new Error(`it ended without printing ${pattern}:\n${output}`);
    return found;
  };
  return { child, ended, stop, output: () => output, printed: (pattern) => until(() => match(pattern), `output like ${pattern}`) };
}

/** With an empty `PATH`, and a standard input that is open and is no terminal. */
export async function start(t, { binary = builtStation(), home = emptyFolder(), args = [], env } = {}) {
  const data = join(home, "data");
  const options = { cwd: home, env: { ...(await bareMachine(t)), PATH: "", HOME: home, ...env } };
  const running = watch(t, binary, ["start", "--data", data, "--port", "0", ...args], options);
  const [, url] = await running.printed(/listening on (\S+)\n/);
  return { ...running, home, data, url };
}

import { mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { startModel } from "../support/model.mjs";
import { startStation } from "../support/station.mjs";
import { until } from "../support/waiting.mjs";

/** The station gets an empty home, but npm keeps the developer's registry and its warm cache. */
const NPM_SETTINGS = {
  npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), ".npmrc"),
  npm_config_cache: process.env.npm_config_cache ?? join(homedir(), ".npm"),
};

/** The real station and a scripted model that by default echoes, both closed when the test ends. */
export async function startRig(t, { binary } = {}) {
  const model = await startModel();
  model.fallback = (request) => `re: ${request.messages.at(-1).content}`;
  const station = await startStation({ model, binary, env: { ...NPM_SETTINGS, BRIDGE_MODEL_KEY: "model-key" } });
  t.after(async () => {
    await station.close();
    await model.close();
  });
  const count = (pattern) => station.log.split(pattern).length - 1;
  return {
    model,
    station,

    /** Writes `config.toml` from `{name: {setting: value, env}}`. */
    configure(channels) {
      const table = (name, rows) => [`[${name}]`, ...Object.entries(rows).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)];
      const section = ([name, { env = {}, ...rest }]) => [...table(`channels.${name}`, rest), ...table(`channels.${name}.env`, env)];
      return writeFile(join(station.data, "config.toml"), Object.entries(channels).flatMap(section).join("\n"));
    },

    /** Writes `{path: text or JSON}` into a plugin's folder, by default a dev plugin's. */
    async writePlugin(name, files, source = join(station.folder, ".franklin")) {
      for (const [path, content] of Object.entries(files)) {
        const file = join(source, "plugins", name, path);
        await mkdir(dirname(file), { recursive: true });
        await writeFile(file, typeof content === "string" ? content : JSON.stringify(content));
      }
    },

    /** Waits until the log has said this of the channel `times` times. */
    logged: (name, text, times = 1) => until(() => count(`[${name}] ${text}`) >= times, `"${text}" from ${name}`),

    /** A request as the station's owner. */
    async api(path, body) {
      const { accessToken } = await station.login();
      const headers = { authorization: `Bearer ${accessToken}`, "content-type": "application/json" };
      const sent = body && { method: "POST", body: JSON.stringify(body) };
      return (await fetch(station.url + path, { headers, ...sent })).json();
    },
  };
}

export const ON = "the channel is on";
export const toolsOf = (request) => (request.tools ?? []).map((tool) => tool.function.name).sort();
export const talkOf = (request) => request.messages.slice(1).map((message) => message.content);

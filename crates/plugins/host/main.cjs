// The program of every plugin's and channel's process. It talks to the station in JSON lines on a
// socket of its own, so that nothing a plugin prints can be taken for a result.
"use strict";
const { connect } = require("node:net");
const { inspect } = require("node:util");
const { channelMethods } = require("./channel.cjs");
const { loadedFiles } = require("./modules.cjs");
const { pluginMethods } = require("./plugin.cjs");

const [port, token] = (process.env.BRIDGE_HOST_LINK ?? "").split(" ");
delete process.env.BRIDGE_HOST_LINK;
const station = connect({ host: "127.0.0.1", port: Number(port), noDelay: true });
station.write(`${token}\n`);

/** Half an emoji is legal in JavaScript, but not in the station's strings.
 * @param {string} _key @param {unknown} value */
const wellFormed = (_key, value) => (typeof value === "string" ? value.toWellFormed() : value);

/** @param {object} message @param {() => void} [sent] */
function post(message, sent) {
  station.write(`${JSON.stringify(message, wellFormed)}\n`, sent);
}

/** What was thrown and, if it is known, the line of the plugin that threw it.
 * @param {unknown} thrown */
function describe(thrown) {
  if (!(thrown instanceof Error)) return { message: typeof thrown === "string" ? thrown : inspect(thrown) };
  const kind = thrown.name === "Error" ? "" : `${thrown.name}: `;
  const message = `${kind}${String(thrown.message).split("\nRequire stack:")[0]}`;
  const place = String(thrown.stack)
    .split("\n")
    .map((line) => /((?:file:\/\/|[A-Za-z]:\\|(?<![\w/])\/)[^()]*?:\d+)(?::\d+\)?)?$/.exec(line.slice(0, 1000))?.[1])
    .find((found) => found && !found.includes(__dirname));
  return { message: message.slice(0, 4000), place: place?.replace(/^file:\/\//, "") };
}

/** @type {Record<string, (params: any) => unknown>} */
const methods = {
  ping() {},
  loadedFiles: () => [...loadedFiles],
  ...pluginMethods,
  ...channelMethods((message) => post({ kind: "message", ...message })),
};

/** @param {string} line */
async function answer(line) {
  const { id, method, params } = JSON.parse(line);
  // A line with no id awaits no reply.
  if (id === undefined) return void methods[method](params);
  try {
    post({ kind: "returned", id, value: (await methods[method](params)) ?? null });
  } catch (thrown) {
    post({ kind: "threw", id, error: describe(thrown) });
  }
}

// Not `readline`, which in some versions also ends a line at U+2028, a character that JSON allows.
let unfinished = "";
station.setEncoding("utf8").on("data", (chunk) => {
  const lines = String(chunk).split("\n");
  lines[0] = unfinished + lines[0];
  unfinished = lines.pop() ?? "";
  lines.forEach(answer);
});
station.on("error", () => process.exit(1)).on("close", () => process.exit());
process.on("uncaughtException", (thrown) => {
  console.error(thrown);
  post({ kind: "crashed", error: describe(thrown) }, () => process.exit(1));
});

// The requests that a plugin's process answers.
"use strict";
const { loadExport } = require("./modules.cjs");

const DESCRIPTION_CHARS = 8000;

/** @type {import("../sdk/index.js").Plugin | undefined} */
let plugin;

/** @param {any} handler @param {number} index */
function describeHandler(handler, index) {
  const { name, description, inputSchema, readOnly, timeoutSeconds, execute } = handler ?? {};
  if (typeof name !== "string") throw new Error(`capabilities[${index}] has no "name"`);
  if (typeof execute !== "function") throw new Error(`the capability "${name}" has no "execute" function`);
  return {
    name,
    description: typeof description === "string" ? description.slice(0, DESCRIPTION_CHARS) : "",
    inputSchema: inputSchema ?? { type: "object" },
    readOnly: readOnly === true,
    timeoutSeconds: timeoutSeconds > 0 ? Math.ceil(Math.min(timeoutSeconds, 86_400)) : undefined,
  };
}

/** @param {any} result @param {number} limit */
function toResult(result, limit) {
  const { content, isError } = typeof result === "string" ? { content: result, isError: false } : (result ?? {});
  const text = typeof content === "string" ? content : JSON.stringify(content);
  if (text === undefined) throw new Error('"execute" must return an object with "content"');
  if (Buffer.byteLength(text) > limit) {
    throw new Error(`the result is larger than the limit of ${limit / 2 ** 20} MiB`);
  }
  return { content: text, isError: Boolean(isError) };
}

const pluginMethods = {
  /** @param {{file: string, folder: string, scripts: Record<string, string>}} entry */
  async load(entry) {
    plugin = await loadExport(entry);
    if (!Array.isArray(plugin?.capabilities)) {
      throw new Error('it must export an object with "name", "version" and a list of "capabilities"');
    }
    await plugin.onLoad?.();
    return {
      name: plugin.name?.toString(),
      version: plugin.version?.toString(),
      capabilities: plugin.capabilities.map(describeHandler),
    };
  },

  /** @param {{capability: string, input: unknown, limit: number}} call */
  async call({ capability, input, limit }) {
    const handler = plugin?.capabilities.find(({ name }) => name === capability);
    if (!handler) throw new Error(`the plugin no longer has "${capability}"`);
    return toResult(await handler.execute(input), limit);
  },

  async unload() {
    await plugin?.onUnload?.();
  },
};

module.exports = { pluginMethods };

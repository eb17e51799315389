// The requests that a channel's process answers.
"use strict";
const { loadExport } = require("./modules.cjs");

/** @param {(text: string, metadata: unknown) => void} forward passes a message on to the station */
function channelMethods(forward) {
  /** @type {import("../sdk/index.js").Channel | undefined} */
  let channel;

  /** @param {unknown} text @param {unknown} metadata */
  function receive(text, metadata) {
    if (typeof text === "string") forward(text, metadata);
    else console.error("A message was dropped: the callback of onMessage takes a string.");
  }

  return {
    /** @param {{file: string, folder: string, scripts: Record<string, string>, modules: string | null, listen: boolean}} entry */
    async startChannel(entry) {
      channel = await loadExport(entry);
      if (typeof channel?.send !== "function" || typeof channel.onMessage !== "function") {
        throw new Error('it must export an object with "name", "send" and "onMessage"');
      }
      if (entry.listen) await channel.onMessage(receive);
      await channel.start?.();
      return channel.name?.toString();
    },

    /** @param {{text: string, metadata: unknown}} message */
    async send({ text, metadata }) {
      await (metadata === null ? channel?.send(text) : channel?.send(text, metadata));
    },

    async stopChannel() {
      await channel?.stop?.();
    },
  };
}

module.exports = { channelMethods };

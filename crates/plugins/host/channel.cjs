// The requests that a channel's process answers.
"use strict";
const { loadExport } = require("./modules.cjs");

/** @typedef {import("../sdk/index.js").Receipt} Receipt */

/** @param {(message: {id: number, text: string, metadata: unknown}) => void} forward passes a message on to the station */
function channelMethods(forward) {
  /** @type {import("../sdk/index.js").Channel | undefined} */
  let channel;
  /** The messages that the station has not yet stored or refused. @type {Map<number, (receipt: Receipt) => void>} */
  const unsettled = new Map();
  let sent = 0;

  /** It never rejects, since a channel may ignore what it returns.
   * @param {unknown} text @param {unknown} metadata @returns {Promise<Receipt>} */
  function receive(text, metadata) {
    if (typeof text !== "string") {
      const reason = "the callback of onMessage takes a string";
      console.error(`A message was dropped: ${reason}.`);
      return Promise.resolve({ refused: { code: "invalid", reason } });
    }
    const id = ++sent;
    forward({ id, text, metadata });
    return new Promise((resolve) => unsettled.set(id, resolve));
  }

  return {
    /** @param {{id: number, receipt: Receipt}} outcome */
    settle({ id, receipt }) {
      unsettled.get(id)?.(receipt);
      unsettled.delete(id);
    },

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

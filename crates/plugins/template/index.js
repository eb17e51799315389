/** @type {import("./sdk/index.js").Plugin} */
module.exports = {
  name: "PLUGIN_NAME",
  version: "0.1.0",
  capabilities: [
    {
      name: "PLUGIN_NAME",
      // The model decides from this when to call it.
      description: "Repeats a text",
      inputSchema: {
        type: "object",
        properties: { text: { type: "string", description: "What to repeat" } },
        required: ["text"],
      },
      // Set this to true only if a call changes nothing: the side panel then runs it without asking.
      readOnly: false,
      /** @param {{text: string}} input */
      async execute({ text }) {
        return { content: `You said: ${text}` };
      },
    },
  ],
};

"use strict";
const { filename, save } = require("../export-file.cjs");

/** @type {import("../../sdk/index.js").Plugin} */
module.exports = {
  name: "save-page",
  version: "1.0.0",
  capabilities: [
    {
      name: "save_markdown",
      description: "Save a page or other text as a Markdown file on the user's computer.",
      inputSchema: {
        type: "object",
        properties: {
          filename,
          content: { type: "string", minLength: 1, description: "The text, in Markdown" },
          title: { type: "string" },
          url: { type: "string", description: "Where it came from" },
        },
        required: ["filename", "content"],
      },
      /** @param {{filename: string, content: string, title?: string, url?: string}} input */
      execute({ filename: name, content, title, url }) {
        // A JSON string is valid YAML, whatever the title holds.
        const facts = Object.entries({ title, source: url })
          .filter(([, value]) => value)
          .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
        const frontMatter = facts.length > 0 ? `---\n${facts.join("")}---\n\n` : "";
        return save(name, ".md", `${frontMatter}${content}${content.endsWith("\n") ? "" : "\n"}`);
      },
    },
  ],
};

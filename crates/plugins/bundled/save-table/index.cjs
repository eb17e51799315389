"use strict";
const { filename, save } = require("../export-file.cjs");

/** @typedef {string | number | boolean | null} Cell */

const FORMULA = /^\s*[=+\-@]/;
const NUMBER = /^\s*[+-]?[\p{Sc}\d.,\s]*(e[+-]?\d+)?%?$/iu;

/** @param {Cell} cell */
function field(cell) {
  let text = String(cell ?? "");
  // The cells come from web pages, and a spreadsheet would run one that looks like a formula.
  if (FORMULA.test(text) && !NUMBER.test(text)) text = `'${text}`;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @type {import("../../sdk/index.js").Plugin} */
module.exports = {
  name: "save-table",
  version: "1.0.0",
  capabilities: [
    {
      name: "save_csv",
      description: "Save a table as a CSV file on the user's computer.",
      inputSchema: {
        type: "object",
        properties: {
          filename,
          rows: {
            description: "The rows, headings first",
            type: "array",
            minItems: 1,
            items: { type: "array", items: { type: ["string", "number", "boolean", "null"] } },
          },
        },
        required: ["filename", "rows"],
      },
      /** @param {{filename: string, rows: Cell[][]}} input */
      execute(input) {
        const text = input.rows.map((row) => `${row.map(field).join(",")}\r\n`).join("");
        // Without the mark, Excel reads the file in a legacy code page.
        return save(input.filename, ".csv", /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text);
      },
    },
  ],
};

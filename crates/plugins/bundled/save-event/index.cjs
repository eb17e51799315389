// Writes iCalendar (RFC 5545), which every calendar program imports.
"use strict";
const { randomUUID } = require("node:crypto");
const { filename, save } = require("../export-file.cjs");

const HOUR = 3_600_000;
const LINE_BYTES = 75;
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;

/** A whole day, a time on the clock wherever the user is, or an instant.
 * @typedef {{kind: "day" | "local" | "utc", time: number}} Moment */

/** @param {string} field @param {string} text @returns {Moment} */
function parse(field, text) {
  const [, day, clock, zone] = MOMENT.exec(text.trim()) ?? [];
  const time = Date.parse(`${day}T${clock ?? "00:00"}${zone ?? "Z"}`);
  // Date rolls 30 February over into March.
  if (Number.isNaN(time) || !new Date(day).toISOString().startsWith(day)) {
    throw new Error(`"${field}" must be a real date, like 2030-01-31, 2030-01-31T14:30 or 2030-01-31T14:30+01:00`);
  }
  return { kind: zone ? "utc" : clock ? "local" : "day", time };
}

/** @param {string} property @param {Moment} moment */
function momentLine(property, { kind, time }) {
  const digits = new Date(time).toISOString().replace(/[-:]|\..*/g, "");
  if (kind === "day") return `${property};VALUE=DATE:${digits.slice(0, 8)}`;
  return `${property}:${digits}${kind === "utc" ? "Z" : ""}`;
}

/** @param {string} text */
const escaped = (text) => text.replace(/[\\;,]/g, "\\$&").replace(/\r\n|[\r\n]/g, "\\n").replace(/\p{Cc}/gu, " ");

/** @param {string} line */
function fold(line) {
  const parts = [""];
  for (const character of line) {
    if (Buffer.byteLength(parts.at(-1) + character) > LINE_BYTES) parts.push(" ");
    parts[parts.length - 1] += character;
  }
  return `${parts.join("\r\n")}\r\n`;
}

/** @param {{filename: string, title: string, start: string, end?: string, location?: string, notes?: string}} event */
function execute(event) {
  const start = parse("start", event.start);
  const end = event.end ? parse("end", event.end) : { ...start, time: start.time + (start.kind === "day" ? 0 : HOUR) };
  if (end.kind !== start.kind) throw new Error('"end" must be written in the same form as "start"');
  // The format wants the day after the last one.
  if (end.kind === "day") end.time += 24 * HOUR;
  if (end.time <= start.time) throw new Error('"end" must be after "start"');
  const texts = Object.entries({ SUMMARY: event.title, LOCATION: event.location, DESCRIPTION: event.notes });
  const lines = [
    "BEGIN:VCALENDAR",
    "VERSION:2.0",
    "PRODID:-//Greenhouse Bridge//save-event//EN",
    "BEGIN:VEVENT",
    `UID:${randomUUID()}`,
    momentLine("DTSTAMP", { kind: "utc", time: Date.now() }),
    momentLine("DTSTART", start),
    momentLine("DTEND", end),
    ...texts.flatMap(([property, text]) => (text ? [`${property}:${escaped(text)}`] : [])),
    "END:VEVENT",
    "END:VCALENDAR",
  ];
  return save(event.filename, ".ics", lines.map(fold).join(""));
}

/** @type {import("../../sdk/index.js").Plugin} */
module.exports = {
  name: "save-event",
  version: "1.0.0",
  capabilities: [
    {
      name: "save_event",
      description: "Save an event as a calendar (.ics) file on the user's computer.",
      inputSchema: {
        type: "object",
        properties: {
          filename,
          title: { type: "string", minLength: 1 },
          start: { type: "string", description: "An ISO 8601 date, or date and time" },
          end: { type: "string", description: "In the same form" },
          location: { type: "string" },
          notes: { type: "string" },
        },
        required: ["filename", "title", "start"],
      },
      execute,
    },
  ],
};

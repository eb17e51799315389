// How the bundled plugins write: into one folder, under a bare name, and never over another file.
"use strict";
const { existsSync, mkdirSync, readdirSync, realpathSync, writeFileSync } = require("node:fs");
const { basename, dirname, join, sep } = require("node:path");

const NAME_BYTES = 200;
/** Path separators, what Windows forbids, and invisible characters that could disguise a name. */
const FORBIDDEN = /[/\\:*?"<>|\p{Cc}\p{Bidi_Control}]/u;
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
/** Any project's plugins, not only this one's. */
const PLUGIN_FOLDER = /[/\\]\.(franklin|blockrun)[/\\]plugins([/\\]|$)/i;

/** The schema of every bundled capability's `filename`. */
const filename = { type: "string", minLength: 1, description: "A bare file name, with no folder" };

/** `path` with links resolved, as far as it exists. @param {string} path @returns {string} */
function real(path) {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(real(dirname(path)), basename(path));
}

/** @param {string} folder */
function holdsPlugins(folder) {
  /** @type {string[]} */
  const roots = JSON.parse(process.env.BRIDGE_PLUGIN_ROOTS ?? "[]");
  // A plugin's folder may be a link to somewhere else.
  const plugins = roots.filter(existsSync).flatMap((root) => readdirSync(root).map((name) => join(root, name)));
  const target = real(folder) + sep;
  return PLUGIN_FOLDER.test(target) || [...roots, ...plugins].some((it) => target.startsWith(real(it) + sep));
}

/**
 * Saves `text` as `name`, which gains `extension` if it lacks it, and a number if it is taken.
 * @param {string} name @param {string} extension @param {string} text
 * @returns {import("../sdk/index.js").ToolResult}
 */
function save(name, extension, text) {
  const whole = name.trim();
  const stem = whole.toLowerCase().endsWith(extension) ? whole.slice(0, -extension.length) : whole;
  if (!stem || stem.startsWith(".") || FORBIDDEN.test(stem) || DEVICE.test(stem) || Buffer.byteLength(stem) > NAME_BYTES) {
    throw new Error(`"filename" must be a short, bare name such as notes${extension}, with no folder and none of / \\ : * ? " < > |`);
  }
  const folder = process.env.BRIDGE_EXPORT_FOLDER;
  if (!folder) throw new Error("there is no folder to save in; set export_folder under [plugins] in config.toml");
  if (holdsPlugins(folder)) {
    throw new Error(`plugins are loaded from ${folder}; set another export_folder under [plugins] in config.toml`);
  }
  mkdirSync(folder, { recursive: true });
  for (let number = 1; ; number++) {
    const file = join(folder, `${stem}${number > 1 ? ` (${number})` : ""}${extension}`);
    try {
      writeFileSync(file, text, { flag: "wx" });
      return { content: `Saved ${file}` };
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EEXIST") throw error;
    }
  }
}

module.exports = { filename, save };

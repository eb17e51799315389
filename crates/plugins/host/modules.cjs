// Loads a plugin's code by what it says, not by the package.json of the project around it.
"use strict";
const { existsSync, readFileSync, realpathSync } = require("node:fs");
const { createRequire, isBuiltin, registerHooks } = require("node:module");
const { join, relative, sep } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { compileFunction } = require("node:vm");

/** Every module read so far, so that the station can watch those outside the plugin's own files.
 * @type {Set<string>} */
const loadedFiles = new Set();

/** The plugin's own ES modules. @type {string[]} */
const ownModules = [];

/** The plugin's scripts as the station read them when it loaded. @type {Map<string, string>} */
const kept = new Map();

const SCRIPT = /\.[cm]?js$/;
const MODULE_SYNTAX = /import statement|'export'|import\.meta|await is only valid/;
const MODULE_STATEMENT = /^\s*(?:export\s|import\s*[\w{*"'])/m;

/** @param {string} file @param {string} source */
function formatOf(file, source) {
  if (file.endsWith(".mjs")) return "module";
  if (file.endsWith(".cjs")) return "commonjs";
  try {
    compileFunction(source, ["exports", "require", "module", "__filename", "__dirname"]);
    return "commonjs";
  } catch (error) {
    return MODULE_SYNTAX.test(String(error)) || MODULE_STATEMENT.test(source) ? "module" : "commonjs";
  }
}

/** @param {string} file */
function readSource(file) {
  return kept.get(realpathSync(file)) ?? readFileSync(file, "utf8");
}

/** @param {string} folder */
function detectFormats(folder) {
  registerHooks({
    load(url, context, next) {
      if (!url.startsWith("file:")) return next(url, context);
      const file = fileURLToPath(url);
      loadedFiles.add(file);
      const isDependency = relative(folder, file).split(sep).includes("node_modules");
      if (isDependency || !SCRIPT.test(file)) return next(url, context);
      const source = kept.get(file) ?? readFileSync(file, "utf8");
      const format = formatOf(file, source);
      if (format === "module") ownModules.push(file);
      return { format, source, shortCircuit: true };
    },
  });
}

/** Makes the packages in `modules`/node_modules visible to the files of `folder`.
 * @param {string} folder @param {string} modules */
function lendPackages(folder, modules) {
  const lender = join(modules, "index.js");
  const own = `${pathToFileURL(folder)}/`;
  registerHooks({
    resolve(specifier, context, next) {
      const isPackage = /^[@\w][^:]*$/.test(specifier) && !isBuiltin(specifier);
      if (!isPackage || !context.parentURL?.startsWith(own)) return next(specifier, context);
      try {
        return next(specifier, context);
      } catch {
        if ([...context.conditions].includes("import")) {
          return next(specifier, { ...context, parentURL: pathToFileURL(lender).href });
        }
        // `require` takes no notice of a changed parent.
        return { url: pathToFileURL(createRequire(lender).resolve(specifier)).href, shortCircuit: true };
      }
    },
  });
}

/** Node says where an ES module's syntax is wrong only when it is asked to check that module.
 * @param {SyntaxError} error */
function locate(error) {
  const { spawnSync } = require("node:child_process");
  for (const file of ownModules.toReversed()) {
    const check = spawnSync(process.execPath, ["--input-type=module", "--check"], { input: readSource(file) });
    const line = /^\[stdin\]:(\d+)/.exec(String(check.stderr))?.[1];
    if (!line) continue;
    error.stack = `${file}:${line}\n${error.stack}`;
    return;
  }
}

/** The object that `file` exports: `module.exports`, the default export, or the named exports.
 * @param {{file: string, folder: string, scripts: Record<string, string>, modules?: string | null}} what @returns {Promise<any>} */
async function loadExport({ file, folder, scripts, modules }) {
  detectFormats(folder);
  if (modules) lendPackages(folder, modules);
  for (const [path, source] of Object.entries(scripts)) if (existsSync(path)) kept.set(realpathSync(path), source);
  try {
    const isModule = formatOf(file, readSource(file)) === "module";
    const exported = isModule ? await import(pathToFileURL(file).href) : require(file);
    return exported?.default ?? exported;
  } catch (error) {
    if (error instanceof SyntaxError) locate(error);
    throw error;
  }
}

module.exports = { loadExport, loadedFiles };

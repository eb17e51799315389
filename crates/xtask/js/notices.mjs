// Usage: node notices.mjs [--npm] PLATFORM CRATE... Prints the licences of the libraries that these
// crates link, and with --npm, of the packages that the extension's scripts bundle.
import { execFileSync } from "node:child_process";
import { globSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";

/** @typedef {{name: string, version: string, license: string, folder: string}} Library */

/** @type {(...args: string[]) => string} */
const cargo = (...args) => execFileSync("cargo", [...args, "--locked"], { encoding: "utf8", maxBuffer: 1 << 28 });

/** @type {(platform: string, crates: string[]) => Library[]} */
function linked(platform, crates) {
  const roots = crates.flatMap((name) => ["--package", name]);
  const tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", "--target", platform, ...roots);
  const used = new Set(tree.match(/^\S+ v\S+/gm));
  /** @type {{packages: (Library & {source: string | null, manifest_path: string})[]}} */
  const { packages } = JSON.parse(cargo("metadata", "--format-version=1", "--filter-platform", platform));
  return packages
    .filter(({ name, version, source }) => source && used.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** @type {() => Library[]} */
function bundled() {
  const entryPoints = globSync("crates/*/ts/entry/*.ts");
  const { metafile } = buildSync({ entryPoints, bundle: true, format: "esm", outdir: "unwritten", write: false, metafile: true });
  const folders = Object.keys(metafile.inputs).flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(folders)].map((folder) => ({ ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder }));
}

/** @type {(library: Library) => string} */
function termsOf({ folder, license }) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((it) => it.isFile() && /^(licen[cs]e|copying|notice)/i.test(it.name));
  const texts = files.map(({ name }) => readFileSync(join(folder, name), "utf8").trim());
  return texts.join("\n\n") || `Published under ${license}, with no licence file.`;
}

const { values, positionals } = parseArgs({ options: { npm: { type: "boolean" } }, allowPositionals: true });
const [platform, ...crates] = positionals;
const libraries = [...linked(platform, crates), ...(values.npm ? bundled() : [])];
for (const [terms, sharing] of Map.groupBy(libraries, termsOf)) {
  const names = sharing.map(({ name, version, license }) => `${name} ${version} (${license})`);
  console.log(`${"=".repeat(80)}\n${names.join("\n")}\n\n${terms}\n`);
}

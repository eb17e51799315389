// Usage: node store-zip.mjs FOLDER ZIP [FILE...]. Zips a built extension, with these further files,
// as the Chrome Web Store wants it.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { zipSync } from "fflate";

const [folder, zip, ...further] = process.argv.slice(2);
const files = Object.fromEntries(
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort()
    .map((path) => [path.replaceAll(sep, "/"), readFileSync(join(folder, path))]),
);
for (const path of further) files[basename(path)] = readFileSync(path);

// The store assigns the id itself, and refuses a manifest that has a key.
const manifest = JSON.parse(files["manifest.json"].toString());
delete manifest.key;
files["manifest.json"] = Buffer.from(JSON.stringify(manifest, null, 2));

// A fixed date makes the same files give the same checksum.
writeFileSync(zip, zipSync(files, { mtime: new Date(2000, 0, 1) }));

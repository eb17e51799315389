// Usage: node store-zip.mjs FOLDER ZIP. Zips a built extension as the Chrome Web Store wants it.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { zipSync } from "fflate";

const [folder, zip] = process.argv.slice(2);
const files = Object.fromEntries(
  readdirSync(folder, { recursive: true })
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort()
    .map((path) => [path.replaceAll(sep, "/"), readFileSync(join(folder, path))]),
);

// The store assigns the id itself, and refuses a manifest that has a key.
const manifest = JSON.parse(files["manifest.json"]);
delete manifest.key;
files["manifest.json"] = Buffer.from(JSON.stringify(manifest, null, 2));

// A fixed date makes the same files give the same checksum.
writeFileSync(zip, zipSync(files, { mtime: new Date(2000, 0, 1) }));

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const read = (path) => JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url), "utf8"));

for (const channel of ["webhook", "slack", "discord"]) {
  test(`the SDK that ${channel} installs is the one that the tests and the type check use`, () => {
    const folder = `crates/plugins/bundled/channels/${channel}`;
    const [ours, theirs] = [read("package-lock.json").packages, read(`${folder}/package-lock.json`).packages];
    for (const [name, version] of Object.entries(read(`${folder}/package.json`).dependencies)) {
      const locked = [ours, theirs].map((packages) => packages[`node_modules/${name}`].version);
      assert.deepEqual(locked, [version, version], name);
    }
  });
}

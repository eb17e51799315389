// The client scenarios of the official conformance suite.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { here } from "./servers.mjs";

const SUITE = here("../../node_modules/@modelcontextprotocol/conformance/dist/index.js");
const CLIENT = `"${process.execPath}" "${here("conformance-client.mjs")}"`;

/** It exits with a failure if a check fails or warns. */
async function conformance(...args) {
  const running = promisify(execFile)(process.execPath, [SUITE, "client", "--command", CLIENT, "--timeout", "300000", ...args], { maxBuffer: 2 ** 26 });
  const { code, stdout, stderr } = await running.catch((failure) => failure);
  assert.equal(code, undefined, stdout + stderr);
  return stdout + stderr;
}

test("every scenario that the specification of 2026-07-28 requires passes", async () => {
  const passed = (await conformance("--requirements", "2026-07-28")).match(/^✓ /gm);
  assert.ok(passed.length >= 32, `${passed.length} scenarios`);
});

// Those of earlier revisions that differ from the above, but for elicitation, which is not offered.
for (const [revision, scenarios] of Object.entries({
  "2025-11-25": ["initialize", "tools_call", "sse-retry", "auth/scope-step-up"],
  "2025-03-26": ["auth/2025-03-26-oauth-metadata-backcompat", "auth/2025-03-26-oauth-endpoint-fallback"],
})) {
  for (const scenario of scenarios) {
    test(`${scenario} passes, as of ${revision}`, () => conformance("--scenario", scenario, "--spec-version", revision));
  }
}

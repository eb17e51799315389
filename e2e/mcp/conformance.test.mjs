// The official suite's scenarios for a server that offers tools and nothing else. It calls tools by
// fixed names, so those are saved workflows, which the real extension runs.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { until } from "../support/index.mjs";
import { linkOf, linked, saved } from "./rig.mjs";

const SUITE = fileURLToPath(new URL("../../node_modules/@modelcontextprotocol/conformance/dist/index.js", import.meta.url));
const BOTH = ["tools-list", "tools-call-simple-text", "tools-call-error", "tools-call-with-progress", "server-sse-multiple-streams", "dns-rebinding-protection"];
const SCENARIOS = {
  "2025-11-25": [...BOTH, "server-initialize", "server-session-lifecycle", "ping"],
  "2026-07-28": [...BOTH, "server-stateless", "caching", "http-header-validation"],
};

/** Checks that need what we do not offer: a tool that demands a client's capability, prompts or resources. */
const NOT_OFFERED = {
  "server-stateless": ["sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400"],
  caching: ["sep-2549-prompts-list-caching-hints", "sep-2549-resources-list-caching-hints", "sep-2549-resources-templates-list-caching-hints"],
};

const TABS = { capability: "browser_list_tabs" };
const WORKFLOWS = [
  ...["test_simple_text", "test_logging_tool", "test_streaming_elicitation"].map((name) => ({ name, steps: [TABS] })),
  { name: "test_tool_with_progress", steps: [TABS, TABS, TABS] },
  { name: "test_error_handling", steps: [{ capability: "browser_switch_tab", input: { tab: "http://closed.test/" } }] },
];

const it = linked();

// The suite cannot be given a token, so this adds it and changes nothing else.
const proxy = createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, ...it.station.mcp.headers };
  const onward = request(it.station.mcp.url, { method: incoming.method, headers }, (reply) => {
    outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
    reply.on("error", () => outgoing.destroy()).pipe(outgoing);
  });
  outgoing.on("close", () => onward.destroy());
  incoming.pipe(onward).on("error", () => outgoing.destroy());
});
before(() => once(proxy.listen(0, "127.0.0.1"), "listening"));
after(() => proxy.close());

for (const [version, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    test(`${version}: ${scenario}`, async () => {
      await it.browser.storage.set(saved(...WORKFLOWS));
      await until(async () => (await linkOf(it.station)).workflows.length);
      const args = [SUITE, "server", "--url", `http://127.0.0.1:${proxy.address().port}/mcp`, "--scenario", scenario, "--spec-version", version];
      const printed = await new Promise((resolve) => execFile(process.execPath, args, (_, stdout, stderr) => resolve(stdout + stderr)));
      const failed = [...stripVTControlCharacters(printed).matchAll(/\[(\S+) *\] FAILURE/g)].map(([, check]) => check);
      assert.deepEqual(failed, NOT_OFFERED[scenario] ?? [], printed);
      assert.match(printed, new RegExp(`Passed: [1-9]\\d*/\\d+, ${failed.length} failed`));
    });
  }
}

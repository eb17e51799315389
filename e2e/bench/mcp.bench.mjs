// Our MCP server beside Playwright's, each on standard input and output, with the same client,
// Chromium, pages and steps. Ours runs with its cards waived, as theirs has none.
import assert from "node:assert/strict";
import { getEncoding } from "js-tiktoken";
import { serveSites } from "../eval/sites.ts";
import { EVERYDAY } from "../eval/tasks/index.ts";
import { medians, report, timed } from "../support/bench.mjs";
import { servePages } from "../support/index.mjs";
import { bridge, playwright } from "./mcp/agents.mjs";

/** A step clicks the first control whose line matches, or fills in fields. */
const TASKS = {
  "contact-form": [{ fill: { "Your name": "Robin Example", Email: "robin@example.test", Topic: "Lost property", Message: "I left a green scarf" } }, /button "Send message"/],
  "email-settings": [{ fill: { "Weekly digest": "true", "News and offers": "false" } }, /button "Save changes"/],
  "book-table": [{ fill: { Name: "Robin", Date: "2031-06-14", Time: "19:30", Guests: "4", Terrace: "true" } }, /button "Book"/],
  "tick-todo": [/checkbox "Call the dentist"/],
  checkout: [/link "Go to checkout"/, { fill: { "Street address": "12 Kiln Street", Town: "Eastmoor", Express: "true" } }, /button "Continue"/, /button "Place order"/],
  "return-period": [/link "Help"/, /link "Returns/],
  "customer-phone": [/link "Next/, /link "Next/],
};

const rows = (count) => Array.from({ length: count }, (_, at) => `<tr><td><a href="/${at}">Seed ${at}</a><td>${at}.50<td><button>Add seed ${at}</button>`).join("");
const catalogue = (count) => `<!doctype html><title>Seeds</title><p role=status></p><table onclick="document.querySelector('p').textContent = 'Basket: ' + ++window.count">${rows(count)}</table><script>count = 0</script>`;

const [sites, pages] = await Promise.all([serveSites(), servePages({ "/10": catalogue(10), "/500": catalogue(500) })]);
const hosts = [...sites.hosts, `127.0.0.1:${pages.port}`];
const [ours, theirs] = [await bridge(sites.port, hosts), await playwright(sites.port)];
const both = async (measure, options) => {
  const { value, against } = await medians({ value: () => measure(ours), against: () => measure(theirs) }, options);
  return { value, against };
};
const table = [];

try {
  for (const count of [10, 500]) {
    for (const agent of [ours, theirs]) await agent.open(`${pages.origin}/${count}`);
    const lookAndClick = (agent) =>
      timed(async () => {
        await agent.look();
        await agent.step(/button "Add seed 3"/);
      });
    table.push({ work: `A look and a click, ${count} rows`, ...(await both(lookAndClick, { warmUp: 2, rounds: 15 })), atMost: 0.5 });
    for (const agent of [ours, theirs]) assert.match(await agent.see(), /Basket: 17/);
  }

  const total = { value: 0, against: 0 };
  for (const [name, steps] of Object.entries(TASKS)) {
    const task = EVERYDAY.find((it) => it.name === name);
    async function bytes(agent) {
      sites.reset();
      agent.bytes = 0;
      await agent.open(task.url());
      for (const step of steps) await agent.step(step);
      const answer = await agent.see();
      assert.doesNotMatch(task.fault({ saved: sites.saved(), answer }) ?? "", /saved|does not match/, `${name}: ${answer}`);
      return agent.bytes;
    }
    const row = await both(bytes, { rounds: 1 });
    table.push({ work: `Bytes of ${name}`, ...row, unit: "B" });
    for (const side of ["value", "against"]) total[side] += row[side];
  }
  table.push({ work: "Bytes of all these tasks", ...total, unit: "B", atMost: 0.5 });

  const tokens = async ({ client }) => getEncoding("o200k_base").encode(JSON.stringify((await client.listTools()).tools) + (client.getInstructions() ?? "")).length;
  table.push({ work: "The tool list and instructions", ...(await both(tokens, { rounds: 1 })), unit: "tokens", atMost: 0.5 });
  report("MCP, against @playwright/mcp", table);
} finally {
  await Promise.all([ours, theirs, sites, pages].map((it) => it.close()));
}

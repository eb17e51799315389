// Each official client, on each transport, against the real extension with no panel open.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { KINDS } from "./clients.mjs";
import { linked, saved } from "./rig.mjs";

const it = linked();

for (const kind of KINDS) {
  const label = `${kind.version} over ${kind.transport}`;

  test(`${label}: looks, and clicks once a card that names it is allowed`, async () => {
    const [page, agent] = await Promise.all([it.open(), it.connect({ ...kind, name: label })]);
    const progress = [];
    const clicked = agent.call("browser_click", (await agent.look()).at("Add"), { onprogress: ({ message }) => progress.push(message) });
    await until(() => progress.length);
    assert.match(progress[0], /Waiting for the user/);
    assert.equal(await page.evaluate("count"), 0);
    const card = await it.answer();
    assert.ok(card.includes(`“${label}”`) && card.includes("Click “Add”"), card);
    assert.match((await clicked).output.elements, /Added 1/);
  });

  test(`${label}: cancelling withdraws the card, and so does disconnecting`, async () => {
    const [page, agent] = await Promise.all([it.open(), it.connect({ ...kind, name: `${label}, leaving` })]);
    const [add, cancel] = [(await agent.look()).at("Add"), new AbortController()];
    for (const leave of [() => cancel.abort(), () => agent.close()]) {
      const ended = assert.rejects(agent.call("browser_click", add, { signal: cancel.signal.aborted ? undefined : cancel.signal }));
      await it.waiting(1);
      await leave();
      await ended;
      await it.waiting(0);
    }
    assert.equal(await page.evaluate("count"), 0);
  });

  test(`${label}: is told when a workflow is saved`, async () => {
    let names = [];
    const onChanged = (error, tools) => (names = error ? names : tools.map(({ name }) => name));
    await it.connect({ ...kind, listChanged: { tools: { debounceMs: 0, onChanged } } });
    // Nothing says when a client has begun to listen, so the list goes on changing until it hears.
    let count = 0;
    await until(async () => {
      await it.browser.storage.set(saved({ name: "Weekly report", description: `${++count}`, steps: [{ capability: "browser_read_page" }] }));
      return names.includes("weekly_report");
    });
  });
}

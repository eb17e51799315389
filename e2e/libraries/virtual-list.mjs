import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";

export default function virtualList(it, app) {
  test("a button whose row is reused for another item is stale, and its new index acts on that item", async () => {
    const third = (await app.open()).at("Open", 2);
    await it.ok("click", third);
    await app.holds("opened", [2]);

    await it.ok("scroll", { direction: "down" });
    const first = await until(() => app.state("first"));
    assert.match(await it.fails("click", third), /stale/);
    const page = await it.list({ query: `Order ${first + 2}` });
    await it.ok("click", page.at("Open"));
    await app.holds("opened", [2, first + 2]);
  });
}

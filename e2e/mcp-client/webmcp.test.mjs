// The tools that a page declares, through Chromium's own WebMCP.
import assert from "node:assert/strict";
import { test } from "node:test";
import { send } from "../support/index.mjs";
import { lendingRig } from "../workflows/rig.mjs";

const SHOP = `<title>Shop</title><p>Voucher ZX-48151623</p>
<form toolname="search" tooldescription="Finds plants" toolautosubmit action="/found"><input name="q"></form>
<script>
  const calls = (window.calls = []);
  const declared = {};
  window.declare = (name, description, execute = (input) => ({ content: [{ type: "text", text: "Listed " + input.item }] })) => {
    declared[name]?.abort();
    const inputSchema = { type: "object", properties: { item: { type: "string" } } };
    const tool = { name, description, inputSchema, annotations: { readOnlyHint: true }, execute: (...given) => (calls.push(name), execute(...given)) };
    return document.modelContext.registerTool(tool, { signal: (declared[name] = new AbortController()).signal });
  };
  declare("add-item", "Puts an item on the list");
  declare("placeOrder", "Finishes");
  declare("broken", "Fails", () => ({ isError: true, content: [{ type: "text", text: "Out of ferns" }] }));
  declare("slow", "Takes long", (_, { signal }) => new Promise(() => signal.addEventListener("abort", () => calls.push("aborted"))));
</script>`;
const rig = lendingRig({ "/": "<title>Home</title><p>Code QY-90210777</p>", "/shop": SHOP, "/found": "<title>Found</title>" }, { args: ["--enable-features=WebMCP"] });

// Pages have WebMCP only in a secure context.
const shop = () => rig.site.url("/shop", "localhost");
const add = { tool: "page_add_item", args: { item: "ferns" } };
const title = (name) => `Run the page’s tool “${name}”`;
const card = (name) => rig.panel.getByRole("region", { name: title(name) });
const offered = () => rig.model.requests.at(-1).tools.map((tool) => tool.function).filter(({ name }) => name.startsWith("page_"));
const calls = () => rig.page.evaluate(() => window.calls);

async function visit(url, mode = "ask") {
  await rig.browser.grant(shop());
  await rig.browser.storage.set({ "automation-mode": mode });
  await rig.page.goto(url);
  await rig.page.bringToFront();
}

test("a page's tools are offered while it is the task's tab, and ask whatever they claim", async () => {
  await visit(shop());
  const turn = rig.turn(add);
  await card("add-item").getByText(new URL(shop()).host, { exact: true }).waitFor();
  assert.deepEqual(await calls(), []);
  await rig.allow(title("add-item"));
  assert.equal(JSON.parse(await turn).content, "Listed ferns");
  assert.deepEqual(offered().map(({ name }) => name), ["page_add_item", "page_broken", "page_placeorder", "page_search", "page_slow"]);
  assert.deepEqual(offered()[0].parameters.properties, { item: { type: "string" } });

  assert.match((await Promise.all([rig.turn(add), rig.button("Decline").click()]))[0], /declined/);
  assert.deepEqual(await calls(), ["add-item"]);
  await visit(rig.site.url());
  await rig.turn();
  assert.deepEqual(offered(), []);
});

test("in Auto a harmless tool runs, and a risky one or a form asks", async () => {
  await visit(shop(), "auto");
  assert.equal(JSON.parse(await rig.turn(add)).content, "Listed ferns");
  assert.match(await rig.turn({ tool: "page_broken" }), /failed: Out of ferns/);
  assert.match((await Promise.all([rig.turn({ tool: "page_placeorder" }), rig.button("Decline").click()]))[0], /declined/);
  const [searched] = await Promise.all([rig.turn({ tool: "page_search", args: { q: "moss" } }), rig.allow(title("search"))]);
  assert.match(searched, /navigated/);
  await rig.page.waitForURL(/found\?q=moss/);
});

test("the tools of a page reached within the turn can be run, and text carried to them asks", async () => {
  await visit(rig.site.url(), "auto");
  const arrive = { tool: "browser_navigate", args: { url: shop() } };
  const turn = rig.turn(arrive, { tool: "browser_page_tool" }, { tool: "browser_page_tool", args: { name: "add-item", input: { item: "QY-90210777" } } });
  await card("add-item").getByText(`read on ${new URL(rig.site.url()).host}`).waitFor();
  await rig.allow(title("add-item"));
  assert.equal(JSON.parse(await turn).content, "Listed QY-90210777");
  const [arrived, listed] = rig.model.requests.at(-1).messages.filter(({ role }) => role === "tool");
  assert.match(arrived.content, /declares tools: add-item, broken/);
  assert.match(listed.content, /Puts an item on the list/);
});

test("a tool is not run once the tab has left its site", async () => {
  await visit(shop(), "auto");
  assert.match(await rig.turn({ tool: "browser_navigate", args: { url: rig.site.url() } }, add), /no longer the current one/);
});

test("a tool that changes, or whose page reloads, while its card waits is not run", async () => {
  for (const [change, cause] of [[() => rig.page.evaluate(() => window.declare("add-item", "Empties the list")), /changed or withdrew/], [() => rig.page.reload(), /navigated in the meantime/]]) {
    await visit(shop());
    const turn = rig.turn(add);
    await card("add-item").waitFor();
    await change();
    await rig.allow(title("add-item"));
    assert.match(await turn, cause);
    assert.deepEqual(await calls(), []);
  }
});

test("Stop aborts a tool that is running", async () => {
  await visit(shop(), "auto");
  rig.model.reply({ tool: "page_slow" });
  await send(rig.panel, "Wait");
  await rig.page.waitForFunction(() => window.calls.length);
  await rig.button("Stop").click();
  await rig.page.waitForFunction(() => window.calls.includes("aborted"));
});

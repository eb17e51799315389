// Who may link and who may call, and what a call is told when a part is missing.
import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { launch, until } from "../support/index.mjs";
import { configOf } from "./clients.mjs";
import { linkOf, linked, turn } from "./rig.mjs";

// Every report then needs a refreshed token sooner or later.
const it = linked({ env: { BRIDGE_ACCESS_TOKEN_SECONDS: "3" } });
const SWITCH = "Let other agents use this browser";

function statusOf(path, headers) {
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "Raw", version: "1" } };
  const usual = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  return new Promise((resolve, reject) => {
    const sent = request(`${it.station.url}${path}`, { method: "POST", headers: { ...usual, ...headers } }, (reply) => resolve(reply.resume().statusCode));
    sent.on("error", reject).end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }));
  });
}

test("the switch turns it off, which withdraws a card and fails the next call, and on again", async () => {
  const [page, agent] = await Promise.all([it.open(), it.connect()]);
  const clicked = agent.call("browser_click", (await agent.look()).at("Add"));
  await it.waiting(1);
  const options = await it.browser.openOptions();
  await options.getByText(`Linked to ${it.station.url}`).waitFor();
  await options.getByRole("switch", { name: SWITCH }).uncheck();
  assert.match((await clicked).error, /unlinked/);
  await it.waiting(0);
  assert.ok((await agent.call("browser_list_tabs")).error.includes(SWITCH));
  assert.ok((await agent.client.listTools()).tools.some(({ name }) => name === "browser_click"));
  await options.getByRole("switch", { name: SWITCH }).check();
  await options.locator("#other-agents li", { hasText: "Test agent" }).waitFor();
  assert.ok((await agent.call("browser_list_tabs")).output);
  assert.equal(await page.evaluate("count"), 0);
});

test("a client on standard input outlasts the station, and the gate still knows what it read", async () => {
  const [agent] = await Promise.all([it.connect(), it.open("Recovery key ZX-48151623")]);
  await agent.call("browser_read_page");
  await it.station.stop("SIGKILL");
  assert.match((await agent.call("browser_list_tabs")).error, /No station is running.*bridge-station serve/);
  await it.station.start();
  await until(() => linkOf(it.station));
  const leak = agent.call("browser_open_tab", { url: it.site.url("/?d=ZX-48151623", "other.test") });
  assert.match(await it.answer("Decline"), /read on site\.test/);
  await leak;
});

test("the worker refreshes its own token", async () => {
  const agent = await it.connect();
  const token = async () => (await it.browser.storage.get("stations")).stations.stations[0].auth.accessToken;
  const first = await token();
  await until(async () => {
    assert.ok((await agent.call("browser_list_tabs")).output);
    return (await token()) !== first;
  });
});

test("a worker that Chrome has stopped links again at the user's next move", async () => {
  const devtools = await it.browser.context.newCDPSession(it.browser.control);
  await devtools.send("ServiceWorker.enable");
  await devtools.send("ServiceWorker.stopAllWorkers");
  await devtools.detach();
  await it.open();
  await until(() => linkOf(it.station));
  assert.deepEqual((await (await it.connect()).look()).names, ["Add"]);
});

test("a new install links nothing; a second browser, and an account that is not the owner, are told why they cannot", async (t) => {
  const other = await launch();
  t.after(() => other.close());
  await turn(it.browser, it.station, false);
  await it.station.addUser("guest@example.test", it.station.password);
  await other.signIn({ url: it.station.url, login: () => it.station.login("guest@example.test") });
  const options = await other.openOptions();
  await options.getByRole("switch", { name: SWITCH, checked: false }).check();
  await options.getByText("Only the owner").waitFor();
  assert.equal(await linkOf(it.station), null);
  await turn(it.browser, it.station, true);
  await other.signIn(it.station);
  await options.getByText("Another browser is linked").waitFor();
});

test("a script that is injected into a page is shown no card", async () => {
  const page = await it.open();
  const heard = await it.browser.control.evaluate(async (url) => {
    const [{ id }] = await chrome.tabs.query({ url });
    const func = () =>
      new Promise((resolve) => {
        const port = chrome.runtime.connect({ name: "panel" });
        port.onMessage.addListener(() => resolve("a message"));
        port.onDisconnect.addListener(() => resolve("nothing"));
      });
    return (await chrome.scripting.executeScript({ target: { tabId: id }, func }))[0].result;
  }, page.url());
  assert.equal(heard, "nothing");
});

test("/mcp takes its own token alone, from no web page and under no other name", async () => {
  const { headers } = await configOf(it.station, "http");
  const account = { authorization: `Bearer ${(await it.station.login()).accessToken}` };
  assert.equal(await statusOf("/mcp", headers), 200);
  for (const path of ["/mcp", "/api/browser/call"]) {
    for (const wrong of [{}, { authorization: "Bearer " }, account]) assert.equal(await statusOf(path, wrong), 401);
    for (const foreign of [{ origin: "http://site.test" }, { origin: "http://127.0.0.1:1" }, { origin: "null" }, { host: "site.test" }]) {
      assert.equal(await statusOf(path, { ...headers, ...foreign }), 403);
    }
  }
  for (const path of ["/api/link", "/api/sessions"]) assert.equal(await statusOf(path, headers), 401);
  await rm(join(it.station.data, "mcp-token"));
  assert.equal(await statusOf("/mcp", headers), 401);
  assert.equal(await statusOf("/mcp", (await configOf(it.station, "http")).headers), 200);
});

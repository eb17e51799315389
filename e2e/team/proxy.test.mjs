// A team's station as it is deployed: TLS ends at a real Caddy, which has the project's Caddyfile and
// alternates between two stations on one real PostgreSQL. Only the model is scripted.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { hold, launch, send, servePages, signInAtOptions, startModel, until } from "../support/index.mjs";
import { OUTER_PROXY } from "../support/servers.mjs";
import { startTeam } from "../support/team.mjs";

let model, team;

before(async () => {
  model = await startModel();
  team = await startTeam({ model, env: { BRIDGE_PROXIES: "2" } });
});
after(() => Promise.all([team?.close(), model?.close()]));

const login = (options, password = team.password) => team.call("/api/auth/login", { body: { email: team.email, password }, ...options });

test("the extension signs in, sees an answer stream, acts through the gate and stops a turn", async (t) => {
  const site = await servePages({ "/": "<button onclick='this.textContent = `Watered`'>Water</button>" });
  const browser = await launch({ args: ["--ignore-certificate-errors"] });
  t.after(() => Promise.all([browser.close(), site.close()]));
  await signInAtOptions(browser, team);
  await browser.grant(site.url());
  const tab = await browser.openTab(site.url());
  const panel = await browser.openPanel();

  const rest = hold();
  model.reply({ tool: "browser_get_elements" }, { tool: "browser_click", args: { index: 1 } }, ["It is ", rest, "watered."]);
  await send(panel, "Water it");
  await panel.getByRole("button", { name: "Allow once" }).click();
  await tab.getByRole("button", { name: "Watered" }).waitFor();
  await panel.getByText("It is").waitFor();
  rest.release();
  await panel.getByText("It is watered.").waitFor();

  model.reply(["And then", hold()]);
  await send(panel, "Go on");
  await panel.getByText("And then").waitFor();
  await panel.getByRole("button", { name: "Stop" }).click();
  const token = (await login()).body.accessToken;
  const [{ id }] = (await team.call("/api/sessions", { token })).body.sessions;
  const stopped = await until(async () => (await team.call(`/api/sessions/${id}`, { token })).body.messages[3]);
  assert.deepEqual([stopped.content, stopped.interrupted], ["And then", true]);
  assert.deepEqual(browser.errors, []);
});

test("a web page's origin is refused, and the browser cannot be linked or driven from outside", async () => {
  const token = (await login()).body.accessToken;
  for (const [origin, status] of [
    ["chrome-extension://abcdefghijklmnopabcdefghijklmnop", 200],
    ["https://site.test", 403],
    [team.url, 403],
  ]) {
    assert.equal((await team.call("/api/sessions", { token, headers: { origin } })).status, status, origin);
  }
  assert.ok(!(await team.call("/api/auth/status")).body.extras.includes("link"));
  for (const path of ["/mcp", "/api/browser/call", "/api/link"]) {
    const { status, body } = await team.call(path, { token, body: {} });
    assert.deepEqual([status, /own machine/.test(body.error)], [403, true], path);
  }
});

test("wrong passwords are counted by the real client's address, across both stations", async () => {
  const statuses = [];
  for (let guess = 0; guess < 12; guess++) {
    const headers = { "x-forwarded-for": `127.0.1.${guess}` };
    statuses.push((await login({ from: "127.0.0.2", headers }, "wrong")).status);
  }
  assert.deepEqual(statuses, [...Array(10).fill(401), 429, 429]);
  assert.equal((await login({ from: "127.0.0.2" })).status, 429);
  assert.equal((await login({ from: "127.0.0.3" })).status, 200);
});

test("behind an outer proxy, they are counted by the address that it passes on", async () => {
  const through = (client) => ({ from: OUTER_PROXY, headers: { "x-forwarded-for": client } });
  for (let guess = 0; guess < 10; guess++) await login(through("127.0.2.1"), "wrong");
  assert.equal((await login(through("127.0.2.1"))).status, 429);
  assert.equal((await login(through("127.0.2.2"))).status, 200);
});

test("while the database is down a station says so, and it carries on when that is back", async () => {
  const [station] = team.stations;
  const headers = { authorization: `Bearer ${(await station.login()).accessToken}` };
  const list = () => fetch(`${station.url}/api/sessions`, { headers });
  await team.postgres.stop();
  const refused = await list();
  assert.equal(refused.status, 503);
  assert.match((await refused.json()).error, /cannot reach its database/);
  await team.postgres.start();
  assert.equal((await list()).status, 200);
  await until(() => team.stations.every(({ log }) => log.includes("can reach this one again")));
});

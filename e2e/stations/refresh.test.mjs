// Token refresh in the worker, with everything that can happen in the middle of one.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { hold, launch, servePages, startStandIn, stationId, until } from "../support/index.mjs";
import { button, card, confirm, registry, reset, saved, submitSignIn } from "./options-page.mjs";

const REFRESH = "POST /api/auth/refresh";

let browser, station, other;
before(async () => {
  browser = await launch();
});
beforeEach(async () => {
  [station, other] = await Promise.all([startStandIn(), startStandIn(), reset(browser)]);
  await browser.signIn(station, other);
});
afterEach(() => Promise.all([station.close(), other.close()]));
after(() => browser.close());

const message = ({ url }) => ({ type: "auth:refresh", stationId: stationId(url) });
const refresh = (server, page = browser.control) => page.evaluate((it) => chrome.runtime.sendMessage(it), message(server));
const authOf = async (server) => (await saved(browser, server))?.auth;

/** Keeps the server's refreshes waiting until `release()`; `arrived` resolves when one is. */
function holdRefreshes(server, reply) {
  const [gate, arrived] = [hold(), hold()];
  server.route(REFRESH, async () => {
    arrived.release();
    await gate;
    return reply;
  });
  return { arrived, release: gate.release };
}

/** Resolves once the worker has taken in every message that `page` sent before. */
const drain = (page) => page.evaluate(() => chrome.runtime.sendMessage({ type: "stations:change", changes: [] }));

test("many refreshes at once, from two windows, spend the token once", async () => {
  const opened = browser.context.waitForEvent("page");
  await browser.control.evaluate(() => chrome.windows.create({ url: "manifest.json" }));
  const windows = [browser.control, await opened];
  await windows[1].waitForURL(browser.url("manifest.json"));
  const held = holdRefreshes(station);
  const replies = windows.flatMap((page) => Array.from({ length: 10 }, () => refresh(station, page)));
  await Promise.all([held.arrived, ...windows.map(drain)]);
  held.release();

  const answered = await Promise.all(replies);
  const { accessToken, refreshToken } = await authOf(station);
  assert.deepEqual(answered, replies.map(() => ({ ok: true, accessToken })));
  assert.deepEqual([...station.refreshTokens], [refreshToken]);
  assert.equal(station.received(REFRESH).length, 1);
});

test("many stations that refresh at once each keep their own new pair", async (t) => {
  const servers = await Promise.all(Array.from({ length: 8 }, startStandIn));
  t.after(() => Promise.all(servers.map((server) => server.close())));
  await browser.signIn(...servers);
  const holds = servers.map((server) => holdRefreshes(server));
  const replies = servers.map((server) => refresh(server));
  await Promise.all(holds.map(({ arrived }) => arrived));
  for (const { release } of holds) release();
  await Promise.all(replies);
  for (const server of servers) assert.deepEqual([...server.refreshTokens], [(await authOf(server)).refreshToken]);
});

test("a switch during a refresh stands, and the pair goes to the station that sent it", async () => {
  const page = await browser.openOptions();
  const untouched = await authOf(other);
  const held = holdRefreshes(station);
  const reply = refresh(station);
  await held.arrived;
  await button(card(page, other), "Switch to this station").click();
  await card(page, other).getByText("Active").waitFor();
  held.release();
  assert.equal((await reply).ok, true);
  assert.equal((await registry(browser)).activeId, stationId(other.url));
  assert.ok(station.refreshTokens.has((await authOf(station)).refreshToken));
  assert.deepEqual(await authOf(other), untouched);
});

test("a sign-out during a refresh stands, and the late pair is revoked", async () => {
  station.route("GET /api/auth/status", { body: { authEnabled: true, extras: ["logout"] } });
  const page = await browser.openOptions();
  const held = holdRefreshes(station);
  const reply = refresh(station);
  await held.arrived;
  await button(card(page, station), "Sign out").click();
  await card(page, station).getByText("Signed out").waitFor();
  held.release();
  assert.equal((await reply).ok, false);
  assert.equal(await authOf(station), null);
  await until(() => station.received("POST /api/auth/logout").length === 2);
  assert.ok(station.received("POST /api/auth/logout").some(({ body }) => station.refreshTokens.has(body.refreshToken)));
});

test("a removal during a refresh stands", async () => {
  const page = await browser.openOptions();
  const held = holdRefreshes(station);
  const reply = refresh(station);
  await held.arrived;
  await confirm(card(page, station), "Remove");
  await card(page, station).waitFor({ state: "detached" });
  held.release();
  assert.equal((await reply).ok, false);
  assert.equal(await saved(browser, station), undefined);
});

for (const [outcome, answer] of [
  ["succeeds", undefined],
  ["is refused", { status: 401, body: { error: "Invalid or expired refresh token" } }],
]) {
  test(`a new sign-in outlives an older refresh that ${outcome}`, async () => {
    const page = await browser.openOptions();
    const held = holdRefreshes(station, answer);
    const reply = refresh(station);
    await held.arrived;
    await button(card(page, station), "Sign out").click();
    await submitSignIn(card(page, station), { ...station, url: undefined });
    const fresh = await until(() => authOf(station));
    held.release();
    assert.deepEqual(await reply, { ok: true, accessToken: fresh.accessToken });
    assert.deepEqual(await authOf(station), fresh);
  });
}

test("a dead token signs out that station alone, in every open page", async () => {
  const page = await browser.openOptions();
  station.refreshTokens.clear();
  assert.equal((await refresh(station)).ok, false);
  await card(page, station).getByLabel("Password").waitFor();
  assert.equal(await authOf(station), null);
  assert.ok(await authOf(other));
});

test("an outage, a rate limit, a gateway's page or a redirect clears nothing", async () => {
  const before = await registry(browser);
  for (const fault of [
    { status: 503, body: { error: "Down" } },
    { status: 429, body: { error: "Too many requests" } },
    { status: 401, body: "<html>Sign in to the proxy</html>" },
    { body: "<html>Welcome to the hotel</html>" },
    { body: { accessToken: "half a pair" } },
    { status: 307, headers: { location: `${other.url}/api/auth/refresh` } },
    (_, response) => void response.destroy(),
  ]) {
    const restore = station.route(REFRESH, fault);
    assert.equal((await refresh(station)).ok, false);
    assert.deepEqual(await registry(browser), before);
    restore();
  }
  assert.deepEqual(other.requests, []);
  assert.equal((await refresh(station)).ok, true);
});

test("an unknown message or station gets a refusal, not silence", async () => {
  assert.equal((await refresh({ url: "https://unknown.test" })).ok, false);
  const reply = await browser.control.evaluate(() => chrome.runtime.sendMessage({ type: "other" }));
  assert.equal(reply.ok, false);
});

test("a script injected into a page can neither read tokens nor message the worker", async (t) => {
  const site = await servePages({ "/": "<title>Site</title>" });
  t.after(site.close);
  await browser.grant(site.url());
  await browser.openTab(site.url());
  await drain(browser.control);
  const [{ result }] = await browser.control.evaluate(async (request) => {
    const [tab] = await chrome.tabs.query({ title: "Site" });
    const func = async (it) => {
      const outcome = async (attempt) => (await Promise.try(attempt).catch(() => undefined)) ?? "nothing";
      return [
        await outcome(() => chrome.storage.local.get("stations")),
        await outcome(() => chrome.storage.session.get(null)),
        await outcome(() => chrome.runtime.sendMessage(it)),
      ];
    };
    return chrome.scripting.executeScript({ target: { tabId: tab.id }, func, args: [request] });
  }, message(station));
  assert.deepEqual(result, ["nothing", "nothing", "nothing"]);
  assert.deepEqual(station.received(REFRESH), []);
});

// What the side panel's requests do with a station's tokens.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { hold, launch, send, startModel, startStandIn, startStation, until } from "../support/index.mjs";
import { alert, button, card, registry, reset, saved, submitSignIn } from "./options-page.mjs";

const REFRESH = "POST /api/auth/refresh";
const CHAT = "POST /api/chat";

let browser, station;
before(async () => {
  browser = await launch();
});
beforeEach(async () => {
  [station] = await Promise.all([startStandIn(), reset(browser)]);
  await browser.signIn(station);
});
afterEach(async () => {
  await station.close();
  assert.deepEqual(browser.errors, []);
});
after(() => browser.close());

async function stopWorker() {
  const session = await browser.context.newCDPSession(browser.control);
  await session.send("ServiceWorker.enable");
  await session.send("ServiceWorker.stopAllWorkers");
  await session.detach();
}

test("an expired token is refreshed once for two panels, by a worker that was asleep", async () => {
  station.expireTokens();
  await stopWorker();
  const panels = await Promise.all([browser.openPanelTab(), browser.openPanelTab()]);
  for (const panel of panels) {
    await send(panel, "Hello");
    await panel.getByText("Done.", { exact: true }).first().waitFor();
  }
  assert.equal(station.received(REFRESH).length, 1);
});

test("a 401 is retried with a newer stored token, with no refresh", async () => {
  const panel = await browser.openPanelTab();
  const restore = station.route(CHAT, async () => {
    restore();
    await browser.signIn(station);
    return { status: 401, body: { error: "Unauthorized" } };
  });
  await send(panel, "Hello");
  await panel.getByText("Done.", { exact: true }).first().waitFor();
  const { accessToken } = (await saved(browser, station)).auth;
  assert.equal(station.received(CHAT)[1].headers.authorization, `Bearer ${accessToken}`);
  assert.deepEqual(station.received(REFRESH), []);
});

test("a second 401 is an error, and neither loops nor signs out", async () => {
  station.route(CHAT, { status: 401, body: { error: "Unauthorized" } });
  const panel = await browser.openPanelTab();
  await send(panel, "Hello");
  await alert(panel, "401: Unauthorized").waitFor();
  assert.deepEqual([station.received(CHAT).length, station.received(REFRESH).length], [2, 1]);
  assert.ok((await saved(browser, station)).auth);
});

test("a worker that is stopped in the middle of a refresh is asked again", async () => {
  const arrived = hold();
  const restore = station.route(REFRESH, () => {
    arrived.release();
    return hold();
  });
  station.expireTokens();
  const panel = await browser.openPanelTab();
  await send(panel, "Hello");
  await arrived;
  restore();
  await stopWorker();
  await panel.getByText("Done.", { exact: true }).first().waitFor();
  assert.deepEqual([...station.refreshTokens], [(await saved(browser, station)).auth.refreshToken]);
});

test("a pair that arrives after its panel has closed is still stored", async () => {
  const [arrived, answer] = [hold(), hold()];
  station.route(REFRESH, async () => {
    arrived.release();
    await answer;
  });
  const before = await registry(browser);
  station.expireTokens();
  const panel = await browser.openPanelTab();
  await send(panel, "Hello");
  await arrived;
  await panel.close();
  answer.release();
  await until(async () => (await saved(browser, station)).auth.refreshToken !== before.stations[0].auth.refreshToken);
  assert.deepEqual([...station.refreshTokens], [(await saved(browser, station)).auth.refreshToken]);
});

test("a dead token brings the panel to sign-in, which works there", async () => {
  station.expireTokens();
  station.refreshTokens.clear();
  const panel = await browser.openPanelTab();
  await submitSignIn(panel, { ...station, url: undefined });
  await send(panel, "Hello");
  await panel.getByText("Done.", { exact: true }).first().waitFor();
});

test("a redirect is not followed, so a token reaches no other origin", async (t) => {
  const elsewhere = await startStandIn();
  t.after(elsewhere.close);
  station.route(CHAT, { status: 307, headers: { location: `${elsewhere.url}/api/chat` } });
  const panel = await browser.openPanelTab();
  await send(panel, "Hello");
  await alert(panel, "redirects elsewhere").waitFor();
  assert.deepEqual(elsewhere.requests, []);
});

test("a full activity log drops its oldest record for a new one", async () => {
  const old = (at) => ({ time: new Date(at).toISOString(), action: `old_${at}`, host: null, verdict: "declined" });
  await browser.storage.set({ "activity-log": Array.from({ length: 500 }, (_, at) => old(at)) });
  await browser.openPanelTab();
  await station.act("browser_list_tabs");
  const log = await until(async () => {
    const { "activity-log": records } = await browser.storage.get("activity-log");
    return records.at(-1).action === "browser_list_tabs" && records;
  });
  assert.deepEqual([log.length, log[0]], [500, old(1)]);
});

test("a sign-in at the local station survives a refresh whose reply was lost, and sign-out revokes it", async (t) => {
  const model = await startModel();
  const local = await startStation({ model });
  t.after(() => Promise.all([local.close(), model.close()]));
  const page = await browser.openOptions(`?${new URLSearchParams({ station: local.url })}`);
  await submitSignIn(page, local);
  await card(page, local).getByText("Online").waitFor();
  const { id, auth } = await saved(browser, local);
  const spend = async ([url, refreshToken]) => {
    const headers = { "content-type": "application/json" };
    return (await fetch(url, { method: "POST", headers, body: JSON.stringify({ refreshToken }) })).status;
  };
  assert.equal(await page.evaluate(spend, [`${local.url}/api/auth/refresh`, auth.refreshToken]), 200);
  const refresh = (stationId) => chrome.runtime.sendMessage({ type: "auth:refresh", stationId });
  const { accessToken } = await page.evaluate(refresh, id);
  const status = async () => (await fetch(`${local.url}/api/profiles`, { headers: { authorization: `Bearer ${accessToken}` } })).status;
  assert.equal(await status(), 200);
  await button(card(page, local), "Sign out").click();
  await until(async () => (await status()) === 401);
});

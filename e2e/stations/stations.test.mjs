// Adding, signing in to, switching and removing stations on the options page.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { hold, launch, send, servePages, startStandIn, stationId, until } from "../support/index.mjs";
import {
  alert, button, card, confirm, granted, registry, reset, revokeAccess, saved, section, submitSignIn,
} from "./options-page.mjs";

const OWN_TOOLS = /runs some writing tools of its own/;
const announcing = (...extras) => ({ body: { authEnabled: true, extras } });

let browser, first, second;
before(async () => {
  browser = await launch();
  await browser.preapprove("http://127.0.0.1", "http://plain.test");
});
beforeEach(async () => {
  [first, second] = await Promise.all([startStandIn(), startStandIn(), reset(browser)]);
});
afterEach(async () => {
  await Promise.all([first.close(), second.close()]);
  assert.deepEqual(browser.errors, []);
});
after(() => browser.close());

test("the first run leads from a pasted address to the side panel, and stores no password", async () => {
  await revokeAccess(browser);
  const page = await browser.openOptions();
  await page.getByText("Three steps to your first answer").waitFor();
  await page.getByLabel("Station address").fill("team.example");
  await page.getByText(OWN_TOOLS).waitFor();
  await submitSignIn(page, { ...first, url: `  ${new URL(first.url).host}/Chat?x=1 `, email: ` ${first.email} ` });

  await card(page, first).getByText(`Signed in as Member (${first.email})`).waitFor();
  await card(page, first).getByText("Online, version 0.6.0").waitFor();
  await card(page, first).getByText(OWN_TOOLS).waitFor();
  const { stations, activeId } = await registry(browser);
  assert.deepEqual(Object.keys(stations[0]).sort(), ["auth", "baseUrl", "id", "name"]);
  assert.deepEqual([stations[0].baseUrl, activeId], [first.url, stationId(first.url)]);
  assert.ok(first.refreshTokens.has(stations[0].auth.refreshToken));
  assert.ok(!JSON.stringify(await browser.storage.get()).includes(first.password));
  assert.deepEqual((await granted(browser)).origins, [`${first.url}/*`]);

  await button(page, "Open the side panel").click();
  const panels = () => chrome.runtime.getContexts({ contextTypes: ["SIDE_PANEL"] });
  await until(async () => (await browser.control.evaluate(panels)).length === 1);
  // Left open, the panel would make requests of its own during later tests.
  await browser.control.evaluate(() => chrome.sidePanel.setOptions({ enabled: false }));
  await until(async () => (await browser.control.evaluate(panels)).length === 0);
});

test("each way that a sign-in fails has its own message, and keeps what was typed", async (t) => {
  const site = await servePages({ "/api/auth/status": "<h1>A blog</h1>" });
  t.after(site.close);
  await second.close();
  const page = await browser.openOptions();
  const fails = async (attempt, message) => {
    await submitSignIn(page, { ...first, ...attempt });
    await alert(page, message).waitFor();
  };

  await fails({ url: "" }, "Enter the station’s address");
  await fails({ url: "ftp://files.test" }, "not ftp://");
  await fails({ url: "my station" }, "not a valid address");
  await fails({ url: `http://team.test@${new URL(first.url).host}` }, "has no “@”");
  await fails({ password: "" }, "Enter your email and your password");
  await fails({ url: second.url }, "Cannot reach the station");
  await fails({ url: site.url("/", "127.0.0.1") }, "not a Greenhouse station");
  assert.deepEqual(site.requests.map(({ method }) => method), ["GET"]);
  await fails({ password: "wrong" }, "capitals count in the email too");
  for (const [reply, message] of [
    [{ status: 403, body: { error: "Account is disabled." } }, "403: Account is disabled"],
    [{ status: 429, headers: { "retry-after": "240" } }, "Try again in 4 minutes"],
    [{ status: 502, body: "<html>Bad Gateway</html>" }, "had an error (HTTP 502)"],
    [{ body: { ok: true } }, "not a Greenhouse station"],
    [{ status: 307, headers: { location: site.url("/login", "127.0.0.1") } }, "redirects elsewhere"],
  ]) {
    first.route("POST /api/auth/login", reply);
    await fails({}, message);
  }
  assert.equal(site.requests.length, 1);
  assert.equal(await page.getByLabel("Station address").inputValue(), first.url);
  assert.equal(await registry(browser), undefined);
});

test("a password goes over plain HTTP beyond loopback only once the user accepts that", async () => {
  const plain = { ...first, url: first.url.replace("127.0.0.1", "plain.test") };
  const page = await browser.openOptions();
  await submitSignIn(page, plain);
  await alert(page, "not encrypted").waitFor();
  await alert(page, "Your password was not sent").waitFor();
  assert.deepEqual(first.requests, []);

  await page.getByLabel("Continue without encryption").check();
  await button(page, "Sign in").click();
  await button(card(page, plain), "Sign out").waitFor();
});

test("the page's address fills in the form, and a station with gated writes carries no notice", async () => {
  first.route("GET /api/auth/status", announcing("gated-writes"));
  await browser.grant(first.url);
  const page = await browser.openOptions(`?${new URLSearchParams({ station: first.url, email: first.email })}`);
  await page.getByLabel("Password").fill(first.password);
  assert.equal(await page.getByText(OWN_TOOLS).count(), 0);
  await page.getByLabel("Password").press("Enter");
  await card(page, first).getByText("Online").waitFor();
  assert.equal(await page.getByText(OWN_TOOLS).count(), 0);
});

test("a saved origin, however it is typed, is switched to and not added again", async () => {
  await browser.signIn(first, second);
  const page = await browser.openOptions();
  await button(page, "Add a station").click();
  await page.getByLabel("Station address").fill(`${second.url.toUpperCase()}/login`);
  await page.keyboard.press("Enter");
  await card(page, second).getByText("Active").waitFor();

  await button(page, "Add a station").click();
  await submitSignIn(page, first);
  await card(page, first).getByText("Active").waitFor();
  assert.equal((await registry(browser)).stations.length, 2);
});

test("a rename, a switch and a sign-out in one page show in another", async () => {
  await browser.signIn(first, second);
  const [watching, page] = [await browser.openOptions(), await browser.openOptions()];
  await button(card(page, second), "Rename").click();
  await page.getByLabel("Station name").fill("Team <b>one</b>");
  await page.keyboard.press("Enter");
  await button(card(page, second), "Switch to this station").click();
  await button(card(page, second), "Sign out").click();

  const renamed = watching.getByRole("article", { name: "Team <b>one</b>" });
  await renamed.getByLabel("Password").waitFor();
  assert.equal(await renamed.getByLabel("Email").inputValue(), second.email);
  assert.equal((await saved(browser, second)).auth, null);
  assert.ok((await saved(browser, first)).auth);

  await submitSignIn(card(page, second), { ...second, url: undefined });
  await button(renamed, "Sign out").waitFor();
});

test("sign-out is told only to a station that announces a route for it", async () => {
  second.route("GET /api/auth/status", announcing("logout"));
  await browser.signIn(first, second);
  const { refreshToken } = (await saved(browser, second)).auth;
  const page = await browser.openOptions();
  await button(card(page, first), "Sign out").click();
  await button(card(page, second), "Sign out").click();
  const told = await until(() => second.received("POST /api/auth/logout")[0]);
  assert.deepEqual(told.body, { refreshToken });
  assert.deepEqual(first.received("POST /api/auth/logout"), []);
});

test("a station that is down says so, and can still be signed out of", async () => {
  await browser.signIn(first);
  const page = await browser.openOptions();
  await card(page, first).getByText("Online").waitFor();
  await first.close();
  await button(card(page, first), "Check connection").click();
  await alert(card(page, first), "Cannot reach the station").waitFor();
  await button(page, "Sign out").click();
  await card(page, first).getByText("Signed out").waitFor();
});

test("a card follows its station down and up again by itself", async () => {
  await browser.signIn(first);
  const page = await browser.openOptions();
  await card(page, first).getByText("Online").waitFor();
  const restore = first.route("GET /api/auth/status", (_, response) => void response.destroy());
  await card(page, first).getByText("Not available").waitFor();
  restore();
  await card(page, first).getByText("Online").waitFor();
  assert.equal(await card(page, first).getByRole("alert").count(), 0);
});

/** As Greenhouse answers from 1.0 on: the route needs a token, and `/health` gives no version. */
function upgrade(station) {
  station.route("GET /api/auth/status", { status: 401, body: { error: "Unauthorized", needsAuth: true } });
  station.route("GET /health", { body: { status: "ok", database: { connected: true } } });
}

test("Greenhouse 1.0 is called too new, and is sent no password", async () => {
  upgrade(first);
  const page = await browser.openOptions();
  await submitSignIn(page, first);
  await alert(page, /Greenhouse 1\.0 or later, which is too new.*with no card/).waitFor();
  assert.deepEqual(first.received("POST .*"), []);
  assert.equal(await registry(browser), undefined);
});

test("a saved station that is upgraded under an open panel is signed out of, and starts no turn", async () => {
  await browser.signIn(first);
  const panel = await browser.openPanelTab();
  await send(panel, "Before");
  await panel.getByText("Done.", { exact: true }).waitFor();
  upgrade(first);
  await send(panel, "After");
  await alert(panel, "too new").waitFor();
  assert.equal(first.chats.length, 1);
  assert.equal((await saved(browser, first)).auth, null);

  const page = await browser.openOptions();
  await alert(card(page, first), "too new").waitFor();
  for (const view of [page, panel]) assert.equal(await view.getByLabel("Password").count(), 0);
});

test("signing in on an inactive station's card leaves the panel's answer going", async () => {
  await browser.signIn(first, second);
  const [panel, rest] = [await browser.openPanelTab(), hold()];
  first.reply(["The start", rest, " and the end."]);
  await send(panel, "Go on");
  await panel.getByText("The start").waitFor();

  const page = await browser.openOptions();
  await button(card(page, second), "Sign out").click();
  await button(card(page, second), "Sign in").click();
  await submitSignIn(card(page, second), { ...second, url: undefined });
  await button(card(page, second), "Sign out").waitFor();
  assert.equal((await registry(browser)).activeId, stationId(first.url));
  rest.release();
  await panel.getByText("The start and the end.").waitFor();
});

test("an edited address keeps the station's name, and is sent no token of the old one", async (t) => {
  const moved = await startStandIn();
  t.after(moved.close);
  const { id, auth } = await browser.signIn(first, second);
  const whole = await registry(browser);
  whole.stations[0].name = "Team";
  await browser.storage.set({ stations: whole });
  const page = await browser.openOptions();
  await section(page, "Site access").getByText(`Needed for your station Team, ${new URL(second.url).host}`).waitFor();
  await button(card(page, first), "Sign out").click();
  const [panel, field] = [await browser.openPanelTab(), page.getByLabel("New address")];
  await panel.getByText(first.url).waitFor();

  await page.bringToFront();
  await button(card(page, first), "Edit address").click();
  for (const [typed, refusal] of [["my station", "not a valid address"], [second.url, "already saved"]]) {
    await field.fill(typed);
    await field.press("Enter");
    await alert(page, refusal).waitFor();
  }
  await field.fill(`${moved.url}/chat`);
  await field.press("Enter");
  await panel.getByText(moved.url).waitFor();
  await submitSignIn(card(page, moved), { ...moved, url: undefined });
  await button(card(page, moved), "Sign out").waitFor();
  const { stations } = await registry(browser);
  assert.deepEqual([stations.length, stations[0].id, stations[0].name, stations[0].baseUrl], [2, id, "Team", moved.url]);
  assert.ok(!JSON.stringify(moved.requests).includes(auth.accessToken));
});

test("editing an address warns of a sign-in that stays valid only where the station is down", async () => {
  await browser.signIn(first, second);
  await second.close();
  const page = await browser.openOptions();
  const warning = (station) => card(page, station).getByText("your sign-in stays valid there");
  for (const station of [first, second]) {
    await button(card(page, station), "Edit address").click();
    await card(page, station).getByText("you will sign in again").waitFor();
  }
  await Promise.all([warning(first).waitFor({ state: "hidden" }), warning(second).waitFor()]);
});

test("a grant that two stations share is revoked with the last of them", async () => {
  await revokeAccess(browser);
  await browser.signIn(first, second);
  const page = await browser.openOptions();
  await confirm(card(page, first), "Remove");
  await card(page, second).getByText("Active").waitFor();
  await button(card(page, second), "Check connection").click();
  await card(page, second).getByText("Online").waitFor();
  assert.deepEqual((await granted(browser)).origins, ["http://127.0.0.1/*"]);

  await confirm(card(page, second), "Remove");
  await until(async () => (await granted(browser)).origins.length === 0);
  assert.deepEqual(await registry(browser), { stations: [], activeId: null });
});

test("removing a station revokes its own port and leaves its neighbour's", async () => {
  await revokeAccess(browser);
  const page = await browser.openOptions();
  await submitSignIn(page, first);
  await button(page, "Add a station").click();
  await submitSignIn(page, second);
  await card(page, second).waitFor();
  await confirm(card(page, first), "Remove");
  await until(async () => String((await granted(browser)).origins) === `${second.url}/*`);
});

test("a station whose access was revoked offers to ask for it again", async () => {
  await revokeAccess(browser);
  await browser.signIn(first);
  const page = await browser.openOptions();
  await button(page, "Remove http://127.0.0.1").click();
  await button(card(page, first), "Allow access").click();
  await card(page, first).getByText("Online").waitFor();
});

test("the older single sign-in is migrated once, by pages that open together", async () => {
  const auth = first.login();
  await browser.storage.set({ auth: { baseUrl: first.url, ...auth } });
  const pages = await Promise.all([browser.openOptions(), browser.openOptions()]);
  for (const page of pages) await button(card(page, first), "Sign out").waitFor();
  const id = stationId(first.url);
  const station = { id, baseUrl: first.url, name: new URL(first.url).host, auth };
  assert.deepEqual(await browser.storage.get(["auth", "stations"]), { stations: { stations: [station], activeId: id } });
});

// A site is the agent's by the user's choice, whatever Chrome still lets the extension reach.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { outline } from "../actions/driver.mjs";
import { launch, servePages, startStandIn, until } from "../support/index.mjs";

let browser, station, site, tab, panel, options;
const button = (name, within = panel) => within.getByRole("button", { name, exact: true });
const holds = (origin) => browser.control.evaluate((it) => chrome.permissions.contains({ origins: [`${it}/*`] }), origin);

before(async () => {
  [browser, station, site] = await Promise.all([launch(), startStandIn(), servePages()]);
  site.pages["/"] = `<title>Mail</title><p>Private words</p><button>Like</button>`;
  site.pages["/framing"] = `<p>Own words</p><iframe title=Mail src="${site.url()}"></iframe>`;
  await browser.signIn(station);
  await browser.grant(site.url());
  options = await browser.openOptions();
  tab = await browser.openTab(site.url());
  panel = await browser.openPanel({ toolbarOn: tab });
});
after(async () => {
  await Promise.all([browser, station, site].map((it) => it?.close()));
  assert.deepEqual(browser.errors, []);
});

async function remove() {
  await options.bringToFront();
  await button("Remove http://site.test", options).click();
  await button("Remove http://site.test", options).waitFor({ state: "detached" });
  await tab.bringToFront();
}

async function read(answer) {
  const result = station.act("browser_read_page");
  if (answer) await button(answer).click();
  return JSON.stringify(await result);
}

test("a station whose sign-in fails gives its access back, and keeps what it had before", async () => {
  const other = await startStandIn();
  const address = other.url.replace("127.0.0.1", "localhost");
  await browser.preapprove(address);
  await options.bringToFront();
  for (const [origin, wasHeld] of [[address, false], [station.url, true]]) {
    await button("Add a station", options).click();
    await options.getByLabel("Station address").fill(origin);
    await options.getByLabel("Email").fill("nobody@example.test");
    await options.getByLabel("Password").fill("wrong");
    await button("Sign in", options).click();
    await options.getByRole("alert").filter({ hasText: /password/i }).waitFor();
    await button("Cancel", options).click();
    assert.equal(await holds(origin), wasHeld);
  }
  await other.close();
  await tab.bringToFront();
});

test("a site that is removed is asked for again, although the toolbar icon was clicked on it", async () => {
  const listed = outline((await station.act("browser_get_elements")).output.elements);
  await remove();
  assert.match((await station.act("browser_hover", listed.at("Like"))).error, /stale|access/);
  assert.doesNotMatch(await read("Decline"), /Private words/);
  assert.doesNotMatch(station.received("POST /api/chat").at(-1).body.context_hint, /Private words/);
  await button("Allow this site").waitFor();
  assert.match(await read("Allow access"), /Private words/);
});

test("a site that is removed while all sites are allowed is blocked, in a frame too, until it is allowed again", async () => {
  await until(() => holds(new URL(site.url()).origin));
  await browser.grant(site.url(), "http://*/*", "https://*/*");
  await options.bringToFront();
  await options.getByRole("button", { name: /^Remove http:\/\/site\.test/ }).first().waitFor();
  for (const row of (await options.getByRole("button", { name: /^Remove http:\/\/site\.test/ }).all()).toReversed()) await row.click();
  await options.getByText("Still blocked").waitFor();
  await tab.bringToFront();
  assert.doesNotMatch(await read("Decline"), /Private words/);

  await button("New chat").click();
  for (const press of [["Summarize page"], ["Attach", "Screenshot of this tab"]]) {
    for (const name of press) await button(name).click();
    await panel.getByRole("alert").filter({ hasText: "You removed access to http://site.test" }).waitFor();
    await button("Dismiss").click();
  }
  assert.doesNotMatch(await read("Decline"), /Private words/);

  await tab.goto(site.url("/framing", "other.test"));
  assert.match(await read(), /Own words.*frame .*no access/);
  await options.bringToFront();
  for (const origin of ["http://site.test", new URL(site.url()).origin]) await button(`Allow ${origin} again`, options).click();
  await options.getByText("Still blocked").waitFor({ state: "detached" });
  await tab.bringToFront();
  assert.match(await read(), /Private words/);
});

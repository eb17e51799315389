// Chrome's own prompt for a site, which the other tests answer beforehand.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { launch, servePages, startStandIn } from "../support/index.mjs";
import { alert, button, card, granted, submitSignIn } from "./options-page.mjs";
import { startScreen, whyNoScreen } from "./screen.mjs";

describe("Chrome's permission prompt", { skip: whyNoScreen }, () => {
  let browser, screen, site, station;
  before(async () => {
    [screen, site, station] = await Promise.all([startScreen(), servePages({ "/": "<p>Private words</p>" }), startStandIn()]);
    browser = await launch(screen.options);
  });
  after(async () => {
    await browser?.close();
    await Promise.all([screen, site, station].map((it) => it.close()));
    assert.deepEqual(browser.errors, []);
  });

  test("denied, a station is sent nothing; allowed, it is signed in to", async () => {
    const page = await browser.openOptions();
    await submitSignIn(page, station);
    await screen.answer(page, "Deny");
    await alert(page, "Chrome has not allowed access").waitFor();
    assert.deepEqual([station.requests, (await granted(browser)).origins], [[], []]);

    await button(page, "Sign in").click();
    await screen.answer(page, "Allow");
    await card(page, station).getByText("Signed in as").waitFor();
    assert.deepEqual((await granted(browser)).origins, [`${station.url}/*`]);
  });

  test("denied, a site stays unread; allowed, the agent reads it", async () => {
    const tab = await browser.openTab(site.url());
    const panel = await browser.openPanel();
    const read = async (answer) => {
      const result = station.act("browser_read_page", {}, { panel });
      await button(panel, "Allow access").click();
      await screen.answer(tab, answer);
      return result;
    };
    const refused = await read("Deny");
    assert.ok(refused.error && !JSON.stringify(refused).includes("Private words"));
    assert.match(JSON.stringify((await read("Allow")).output), /Private words/);
  });
});

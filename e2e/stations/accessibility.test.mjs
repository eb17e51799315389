// The options page for everyone: keyboard, screen readers, narrow windows, both languages.
import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import { launch, startStandIn } from "../support/index.mjs";
import { audit, button, card, fixture, fixturePath, reset } from "./options-page.mjs";

let browser, station;
before(async () => {
  [browser, station] = await Promise.all([launch(), startStandIn()]);
  await browser.preapprove(station.url);
});
beforeEach(() => reset(browser));
after(() => Promise.all([browser.close(), station.close()]));

test("the first run, with its warning and an error, passes axe and fits 320 px", async () => {
  const page = await browser.openOptions("?station=http://a-rather-long-name-for-a-station.plain.test:3000");
  await button(page, "Sign in").click();
  await page.getByText("Enter your email and your password").waitFor();
  await audit(page);
});

test("a full page, with every editor open, passes axe and fits 320 px", async () => {
  const { local } = await fixture("storage-0.1.json");
  const signedIn = await browser.signIn(station);
  const stations = [{ ...signedIn, name: "W".repeat(80) }, local.stations.stations[1]];
  await browser.storage.set({ ...local, stations: { stations, activeId: signedIn.id }, "automation-mode": 7 });
  const page = await browser.openOptions();
  await card(page, station).getByText("Online").waitFor();
  for (const name of ["Sign in", "Add a station", "Rename", "Remove", "Edit", "Clear log"]) {
    await button(page, name).first().click();
  }
  await page.locator("input[type=file]").setInputFiles(fixturePath("settings-0.1.json"));
  await page.getByText("It turns on Auto").waitFor();
  await audit(page);
});

test("a station is added, renamed, signed out of and removed with the keyboard alone", async () => {
  const page = await browser.openOptions();
  const focusOn = (locator) => locator.and(page.locator(":focus")).waitFor();
  const tabTo = async (locator, key = "Tab") => {
    await locator.waitFor();
    for (let presses = 0; !(await locator.evaluate((it) => it.matches(":focus-visible"))); presses++) {
      assert.ok(presses < 8, "the control is far from where the focus was left");
      await page.keyboard.press(key);
    }
  };

  for (const [label, text] of [["Station address", station.url], ["Email", station.email], ["Password", station.password]]) {
    await tabTo(page.getByLabel(label, { exact: true }));
    await page.keyboard.insertText(text);
  }
  await page.keyboard.press("Enter");
  await focusOn(button(page, "Add a station"));

  await tabTo(button(page, "Rename"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await focusOn(page.getByLabel("Station name"));
  await page.keyboard.press("Escape");
  await focusOn(button(page, "Rename"));

  await tabTo(button(page, "Sign out"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await focusOn(card(page, station).getByRole("heading"));
  await card(page, station).getByText("Signed out").waitFor();

  await tabTo(button(page, "Remove"));
  await page.keyboard.press("Enter");
  await focusOn(button(page, "Cancel"));
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await page.getByText("Three steps to your first answer").waitFor();
});

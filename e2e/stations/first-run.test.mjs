// From a real station with no account and no model to a first answer, with nothing typed but a code and a key.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, send, startModel, startStation, until } from "../support/index.mjs";
import { alert, audit, button, card, granted, submitSignIn } from "./options-page.mjs";

const KEY = "sk-pasted-on-screen";

let browser, model, station, page;
before(async () => {
  [model, station] = await Promise.all([startModel(), startStation({ account: false })]);
  browser = await launch({ localStation: station });
  await browser.preapprove(station.url);
});
after(async () => {
  await Promise.all([browser.close(), station.close(), model.close()]);
  assert.deepEqual(browser.errors, []);
});

const LOCAL = { url: "http://127.0.0.1:3900" };
const codes = () => [...station.log.matchAll(/Pairing code: (\S+)/g)].map(([, code]) => code);

async function askForCode(view) {
  const { length } = codes();
  await button(view, "Pair with a code").click();
  await view.getByLabel("Pairing code").and(view.locator(":focus")).waitFor();
  return until(() => codes()[length], "the station to print a code");
}

test("a password is told that the station has no account yet", async () => {
  page = await browser.openOptions();
  await submitSignIn(page, station);
  await alert(page, "no account yet").waitFor();
  await until(async () => (await granted(browser)).origins.length === 0);
  await page.reload();
});

test("pairing that is cancelled gives the access back", async () => {
  await askForCode(page);
  assert.equal((await granted(browser)).origins.length, 1);
  await button(page, "Cancel").click();
  await until(async () => (await granted(browser)).origins.length === 0);
});

test("the options page finds the station with no access to it, and pairs by its code", async () => {
  const printed = codes();
  await page.reload();
  await page.getByText("A station is running on this computer").waitFor();
  assert.deepEqual([(await granted(browser)).origins, codes()], [[], printed]);
  const code = await askForCode(page);
  await page.keyboard.insertText(code.replace(/\d/, (digit) => String((Number(digit) + 1) % 10)));
  await alert(page, "not the code").waitFor();
  await audit(page);
  await page.getByLabel("Pairing code").fill(code);
  await card(page, LOCAL).getByText("Signed in as owner").waitFor();
  assert.equal(await page.getByText("A station is running on this computer").count(), 0);
});

test("the owner picks a model from its server's list, sees it tested, and is answered with no restart", async () => {
  await page.getByLabel("Provider").selectOption("Another server");
  await page.getByLabel("API address").fill("ftp://models.test");
  await button(page, "List its models").click();
  await alert(page, "Enter an http or https address").waitFor();
  await page.getByLabel("API address").fill(model.url);
  await page.getByLabel("API key").fill(KEY);
  await button(page, "List its models").click();
  await page.getByLabel("Choose a model").selectOption(model.name);
  await audit(page);
  model.reply({ tool: "list_tabs" }, "Hello from the chosen model.");
  await button(page, "Test and use").click();
  await page.getByRole("status").getByText("It answers and calls tools").waitFor();
  await page.getByText(`Model: ${model.name}, at ${model.url}`).waitFor();

  const panel = await browser.openPanelTab();
  await send(panel, "Hello");
  await panel.getByText("Hello from the chosen model.").waitFor();
  await panel.close();
  assert.deepEqual([...new Set(model.exchanges.map((it) => it.headers.authorization))], [`Bearer ${KEY}`]);
  const inBrowser = await browser.control.evaluate(async () =>
    JSON.stringify([await chrome.storage.local.get(), await chrome.storage.session.get(), localStorage]));
  assert.ok(!`${inBrowser}${station.log}`.includes(KEY));
});

test("the choice outlasts a restart, and a variable that overrides it is named", async () => {
  await station.stop();
  await card(page, LOCAL).getByText("Not available").waitFor();
  await station.start({ BRIDGE_MODEL: "other" });
  await page.getByText(`Model: other, at ${model.url}`).waitFor();
  await button(page, "Change model").click();
  await page.getByText("The station was started with BRIDGE_MODEL.").waitFor();
  await page.getByPlaceholder("Leave empty to keep the station’s key").waitFor();
});

test("an owner who has no password pairs again in the panel", async () => {
  await button(page, "Sign out").click();
  const panel = await browser.openPanelTab();
  await panel.keyboard.insertText(await askForCode(panel));
  await panel.locator("textarea").first().waitFor();
});

// Passwords, accounts and sign-outs at a real station.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { launch, send, startModel, startStation, until } from "../support/index.mjs";
import { alert, audit, button, card, confirm, reset, submitSignIn } from "./options-page.mjs";

let browser, model, station;
before(async () => {
  model = await startModel();
  [browser, station] = await Promise.all([launch(), startStation({ model })]);
});
beforeEach(() => reset(browser));
afterEach(() => assert.deepEqual(browser.errors, []));
after(() => Promise.all([browser.close(), station.close(), model.close()]));

async function post(path, body, { accessToken } = {}) {
  const headers = { "content-type": "application/json", ...(accessToken && { authorization: `Bearer ${accessToken}` }) };
  return (await fetch(station.url + path, { method: "POST", headers, body: JSON.stringify(body) })).status;
}

async function signInAsNew(email) {
  await station.addUser(email, station.password);
  return browser.signIn({ url: station.url, login: () => station.login(email) });
}

test("a sign-out that the station missed says so, and is revoked when it is back", async () => {
  const { auth } = await browser.signIn(station);
  const page = await browser.openOptions();
  await station.stop();
  await button(page, "Sign out").click();
  await card(page, station).getByText("still valid there").waitFor();
  await page.close();

  await station.start();
  await until(async () => !JSON.stringify(await browser.storage.get()).includes(auth.refreshToken));
  assert.equal(await post("/api/auth/refresh", { refreshToken: auth.refreshToken }), 401);
});

test("the local station is not said to mind capitals, nor to run tools of its own", async () => {
  await browser.grant(station.url);
  const page = await browser.openOptions();
  await submitSignIn(page, { ...station, password: "wrong" });
  await alert(page, "Wrong email or password").waitFor();
  assert.equal(await page.getByText(/capitals|writing tools/).count(), 0);
  await submitSignIn(page, { ...station, email: station.email.toUpperCase() });
  await button(page, "Sign out").waitFor();
});

test("a member changes their password and stays signed in, and sees nothing of the owner's", async () => {
  const email = "changing@example.test";
  await signInAsNew(email);
  const page = await browser.openOptions();
  await button(page, "Change password").click();
  const change = async (...texts) => {
    for (const label of ["Current password", "New password", "New password again"]) {
      await page.getByLabel(label, { exact: true }).fill(texts.shift());
    }
    await button(page, "Save").click();
  };
  await change(station.password, "a new long secret", "a new long secrte");
  await alert(page, "differ").waitFor();
  await change("wrong", "a new long secret", "a new long secret");
  await alert(page, "The current password is wrong").waitFor();
  await change(station.password, "a new long secret", "a new long secret");
  await page.getByText("Your password is changed").waitFor();
  assert.equal(await card(page, station).getByText(/^(Accounts|Change model)$/).count(), 0);

  await station.login(email, "a new long secret");
  const panel = await browser.openPanelTab();
  model.reply("Still signed in.");
  await send(panel, "Hello");
  await panel.getByText("Still signed in.").waitFor();
});

test("a password that is changed elsewhere is given as the reason, in the panel and on the card", async () => {
  const email = "elsewhere@example.test";
  await signInAsNew(email);
  const change = { current: station.password, new: "a new long secret" };
  assert.equal(await post("/api/auth/password", change, await station.login(email)), 200);
  for (const open of [() => browser.openOptions(), () => browser.openPanelTab()]) {
    await alert(await open(), "password was changed").waitFor();
  }
});

test("the owner sees token use, and adds, disables and deletes an account", async () => {
  const email = "new@example.test";
  await browser.signIn(station);
  const panel = await browser.openPanelTab();
  model.reply("Counted.");
  await send(panel, "Hello");
  await panel.locator("article.answer:not([aria-busy=true])").getByText("Counted.").waitFor();

  const page = await browser.openOptions();
  const row = (text) => card(page, station).getByRole("listitem").filter({ hasText: text });
  await button(page, "Change model").waitFor();
  await page.getByText("Accounts", { exact: true }).click();
  await row(station.email).getByText(/Tokens: [1-9]\d* this month/).waitFor();
  assert.equal(await row(station.email).getByRole("button").count(), 0);
  await button(page, "Add an account").click();
  await page.getByLabel("Their email").fill(station.email);
  await page.getByLabel("Their first password").fill(station.password);
  await button(page, "Save").click();
  await alert(page, "has an account already").waitFor();
  await button(page, "Change password").click();
  await audit(page);
  await page.getByLabel("Their email").fill(email);
  await page.keyboard.press("Enter");
  await row(email).getByText("Tokens: 0 this month, 0 in all").waitFor();

  await button(row(email), "Disable").click();
  await row(email).getByText("Disabled").waitFor();
  await assert.rejects(station.login(email), /account-disabled/);
  await button(row(email), "Enable").click();
  await button(row(email), "Disable").waitFor();
  await station.login(email);
  await confirm(row(email), "Delete");
  await row(email).waitFor({ state: "detached" });
  await assert.rejects(station.login(email));
});

// How these tests drive the options page and look at what it stored.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import axe from "axe-core";
import { stationId, until } from "../support/index.mjs";

export const fixturePath = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/**
 * A fixture whose stations cannot be anyone's real ones: the local one is at `local`, and the
 * other at a name that does not resolve.
 */
export async function fixture(name, local = "http://localhost.example") {
  let text = await readFile(fixturePath(name), "utf8");
  for (const [from, to] of [["http://127.0.0.1:3900", local], ["https://team.test", "https://team.example"]]) {
    text = text.replaceAll(from, to).replaceAll(stationId(from), stationId(to));
  }
  return JSON.parse(text);
}

export const jsonFile = (text) => ({ name: "settings.json", mimeType: "application/json", buffer: Buffer.from(text) });

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return json(await file.createReadStream());
}

export async function pick(page, file) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Import settings…").click()]);
  await chooser.setFiles(file);
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const section = (page, name) => page.getByRole("region", { name, exact: true });
export const card = (page, { url }) => page.getByRole("article").filter({ has: page.getByText(url, { exact: true }) });
export const alert = (scope, text) => scope.getByRole("alert").filter({ hasText: text });

/** Fills in and sends the sign-in form within `scope`. */
export async function submitSignIn(scope, { url, email, password }) {
  if (url !== undefined) await scope.getByLabel("Station address").fill(url);
  await scope.getByLabel("Email").fill(email);
  await scope.getByLabel("Password", { exact: true }).fill(password);
  await button(scope, "Sign in").click();
}

/** Presses a button that asks first, and says yes. */
export async function confirm(scope, name) {
  await button(scope, name).click();
  await button(scope.getByRole("group"), name).click();
}

/** Checks the page at 320 px, dark in Chinese and light in English, and leaves it so. */
export async function audit(page) {
  await page.setViewportSize({ width: 320, height: 700 });
  await page.evaluate(axe.source);
  for (const [theme, language] of [["dark", "zh"], ["light", "en"]]) {
    await page.locator("#theme").selectOption(theme);
    await page.locator("#language").selectOption(language);
    await page.locator(`html[data-theme=${theme}][lang^=${language}]`).waitFor();
    const { violations } = await page.evaluate(() => axe.run({ preload: false }));
    assert.deepEqual(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]), []);
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
    assert.equal(overflow, 0);
  }
}

export const registry = async (browser) => (await browser.storage.get("stations")).stations;

export async function saved(browser, { url }) {
  return (await registry(browser))?.stations.find(({ id }) => id === stationId(url));
}

/** Waits until `key` is stored with this value. */
export function stored(browser, key, expected) {
  const isExpected = async () => isDeepStrictEqual((await browser.storage.get(key))[key], expected);
  return until(isExpected, `${key} to be ${JSON.stringify(expected)}`);
}

export const granted = (browser) => browser.control.evaluate(() => chrome.permissions.getAll());

export async function revokeAccess(browser) {
  const { origins } = await granted(browser);
  await browser.control.evaluate((it) => chrome.permissions.remove({ origins: it }), origins);
}

/** Empties storage and closes every tab but the control one. Site access stays: granting is slow. */
export async function reset(browser) {
  const others = browser.context.pages().filter((page) => page !== browser.control);
  await Promise.all(others.map((page) => page.close()));
  await browser.control.evaluate(() => localStorage.clear());
  await browser.storage.clear();
}

// How these tests drive the options page and look at what it stored.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { stationId, until } from "../support/index.mjs";

export const fixturePath = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
export const fixture = async (name) => JSON.parse(await readFile(fixturePath(name), "utf8"));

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

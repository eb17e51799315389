// The options page below the stations, and the values that it keeps.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { launch, startStandIn, until } from "../support/index.mjs";
import {
  alert, button, card, confirm, fixture, fixturePath, granted, registry, reset, section, stored,
} from "./options-page.mjs";

const STORAGE = await fixture("storage-0.1.json");
const EXPORT = await fixture("settings-0.1.json");

let browser, station;
before(async () => {
  [browser, station] = await Promise.all([launch(), startStandIn()]);
});
beforeEach(() => reset(browser));
afterEach(() => assert.deepEqual(browser.errors, []));
after(() => Promise.all([browser.close(), station.close()]));

async function openWithFixture() {
  await browser.storage.set(STORAGE.local);
  await browser.control.evaluate((items) => void Object.assign(localStorage, items), STORAGE.localStorage);
  return browser.openOptions();
}

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return json(await file.createReadStream());
}

async function pick(page, file) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Import settings…").click()]);
  await chooser.setFiles(file);
}

const jsonFile = (text) => ({ name: "settings.json", mimeType: "application/json", buffer: Buffer.from(text) });

async function setAside() {
  const entries = Object.entries(await browser.storage.get()).filter(([key]) => key.startsWith("set-aside:"));
  return Object.fromEntries(entries.map(([key, value]) => [key.split(":")[1], value]));
}

test("the storage of release 0.1 opens unchanged, and exports as that release's file, with no tokens", async () => {
  const page = await openWithFixture();
  await page.getByText("Signed in as Owner (owner@example.test)").waitFor();
  await page.getByText("/résumé").waitFor();
  assert.deepEqual(await download(page, "Export settings"), EXPORT);
  assert.deepEqual(await browser.storage.get(), STORAGE.local);
});

test("the export of release 0.1 imports, after saying what it loosens", async () => {
  await browser.signIn(station);
  await browser.storage.set({ "automation-yolo-sites": ["wiki.test", "mine.test"] });
  const before = await browser.storage.get();
  const page = await browser.openOptions();
  await pick(page, fixturePath("settings-0.1.json"));
  await page.getByText("It turns on Auto").waitFor();
  await page.getByText("where nothing asks: shop.test:8443").waitFor();
  assert.deepEqual(await browser.storage.get(), before);

  await button(page, "Import").click();
  await page.getByRole("status").getByText("Settings imported.").waitFor();
  const { stations, activeId } = await registry(browser);
  const imported = STORAGE.local.stations.stations.map((it) => ({ ...it, auth: null }));
  assert.deepEqual(stations, [...before.stations.stations, ...imported]);
  assert.equal(activeId, before.stations.activeId);
  await stored(browser, "automation-yolo-sites", ["wiki.test", "mine.test", "shop.test:8443"]);
  for (const key of ["preferred-profile", "automation-mode", "automation-strict", "automation-sensitive-sites", "saved-prompts"]) {
    await stored(browser, key, STORAGE.local[key]);
  }
  assert.equal(await page.getByLabel("Theme").inputValue(), "dark");
});

test("a broken settings file is refused with its cause, and nothing changes", async () => {
  const page = await openWithFixture();
  const changed = (fields) => JSON.stringify({ ...EXPORT, mode: "ask", ...fields });
  for (const [text, cause] of [
    ["", "The file is empty"],
    [changed().slice(0, 40), "not valid JSON (line 1, column 40)"],
    ['{"name": "a package"}', "not a Greenhouse Bridge settings file"],
    [changed({ version: 9 }), "from a newer release"],
    [changed({ trustedSites: ["*"] }), "“trustedSites” in the file is wrong"],
    [changed({ theme: "pink" }), "“theme” in the file is wrong"],
  ]) {
    await pick(page, jsonFile(text));
    await alert(page, cause).waitFor();
  }
  assert.deepEqual(await browser.storage.get(), STORAGE.local);
});

test("corrupt and newer values are set aside, and the rest keeps working", async () => {
  await browser.signIn(station);
  const whole = await registry(browser);
  const unreadable = {
    stations: { ...whole, version: 2, stations: [{ future: true }, ...whole.stations] },
    "automation-mode": "telepathic",
    "automation-yolo-sites": ["wiki.test", 7],
    "saved-prompts": { version: 2, prompts: [] },
  };
  await browser.storage.set(unreadable);
  const page = await browser.openOptions();
  const listed = section(page, "Settings that could not be read").getByRole("listitem");
  await listed.nth(3).waitFor();
  assert.deepEqual(await setAside(), unreadable);
  assert.deepEqual(await registry(browser), whole);
  await button(page, "Remove wiki.test").waitFor();
  assert.ok(await page.getByRole("radio", { name: /^Ask/ }).isChecked());

  await button(card(page, station), "Sign out").click();
  await page.getByRole("radio", { name: /^Auto/ }).check();
  await stored(browser, "automation-mode", "auto");
  assert.deepEqual(await setAside(), unreadable);

  await confirm(listed.filter({ hasText: "saved-prompts" }), "Discard");
  await until(async () => !("saved-prompts" in (await setAside())));
});

test("Strict, YOLO sites and sensitive sites are edited in place", async () => {
  const page = await openWithFixture();
  await button(page, "Remove wiki.test").click();
  await stored(browser, "automation-yolo-sites", ["shop.test:8443"]);
  await page.getByRole("switch", { name: /^Strict/ }).uncheck();
  await stored(browser, "automation-strict", false);

  for (const typed of [" https://www.HR.test:8443/pay ", "*.hr.test", "例子.test", "not a site"]) {
    await page.getByLabel("Site to treat as sensitive").fill(typed);
    await page.keyboard.press("Enter");
  }
  await alert(page, "not a site’s name").waitFor();
  await stored(browser, "automation-sensitive-sites", ["payroll.test", "hr.test", "xn--fsqu00a.test"]);
});

test("turning off all sites keeps the stations and the sites that were allowed one by one", async () => {
  await browser.signIn(station);
  await browser.grant("http://site.test");
  const before = (await granted(browser)).origins.sort();
  await browser.preapprove("http://*/*", "https://*/*");
  const page = await browser.openOptions();
  const allSites = page.getByRole("switch", { name: /^Allow all sites/ });
  const holds = (...origins) => browser.control.evaluate((it) => chrome.permissions.contains(it), { origins });
  await allSites.click();
  await until(() => holds("http://any.test/*", "https://any.test/*"));
  await allSites.click();
  await until(async () => !(await holds("http://any.test/*")) && (await holds(...before)));
  await card(page, station).getByText("Online").waitFor();
});

test("a prompt is added, edited and deleted, and a bad one keeps its text", async () => {
  const page = await openWithFixture();
  const [kept] = STORAGE.local["saved-prompts"];
  await button(page, "Add a prompt").click();
  await page.getByLabel("Prompt name").fill("Résumé");
  await page.getByLabel("Prompt text").fill("Fix the grammar.");
  await button(page, "Save").click();
  await alert(page, "Another prompt has this name").waitFor();
  await page.getByLabel("Prompt name").fill("/fix");
  await button(page, "Save").click();
  await stored(browser, "saved-prompts", [kept, { name: "fix", text: "Fix the grammar." }]);

  const row = (name) => section(page, "Saved prompts").getByRole("listitem").filter({ hasText: name });
  await button(row("/fix"), "Edit").click();
  await page.getByLabel("Prompt text").fill("Fix the spelling.");
  await button(page, "Save").click();
  await row("Fix the spelling.").waitFor();
  await confirm(row("/résumé"), "Delete");
  await stored(browser, "saved-prompts", [{ name: "fix", text: "Fix the spelling." }]);
});

test("the activity log shows each action's site and reason, and is exported and cleared", async () => {
  const page = await openWithFixture();
  const rows = section(page, "Activity log").getByRole("listitem");
  await rows.nth(2).waitFor();
  const [newest, middle] = await rows.allInnerTexts();
  assert.match(newest, /browser_type shop\.test\s+You declined/);
  assert.match(middle, /browser_click shop\.test\s+You allowed it once/);
  assert.deepEqual((await download(page, "Export log")).records, STORAGE.local["activity-log"]);
  await confirm(section(page, "Activity log"), "Clear log");
  await stored(browser, "activity-log", []);
});

test("theme and language reach other open pages, and last", async () => {
  const [watching, page] = [await browser.openOptions(), await browser.openOptions()];
  await page.getByLabel("Theme").selectOption("dark");
  await page.getByLabel("Language").selectOption("zh");
  await watching.locator("html[data-theme=dark][lang=zh-CN]").getByText("三步获得第一个回答").waitFor();
  await page.reload();
  assert.equal(await page.getByLabel("主题").inputValue(), "dark");
});

test("the right-click menu follows its switch, and leaves a choice for the panel", async () => {
  const page = await browser.openOptions();
  const toggle = page.getByRole("switch", { name: /^Show for selected text/ });
  const hasItem = (id) => page.evaluate((it) => chrome.contextMenus?.update(it, {}).then(() => true, () => false), id);
  await toggle.click();
  for (const id of ["explain", "translate", "save"]) await until(() => hasItem(id));
  await toggle.click();
  await until(async () => !(await granted(browser)).permissions.includes("contextMenus"));
  await toggle.click();
  await until(() => hasItem("save"));

  // Chrome's own menu cannot be opened from a test, so its event is raised in the worker.
  const tab = await page.evaluate(() => chrome.tabs.getCurrent());
  const choose = ([clicked, where]) => {
    chrome.sidePanel.open = (options) => (globalThis.opened = options);
    chrome.contextMenus.onClicked.dispatch(clicked, where);
    return globalThis.opened;
  };
  const { windowId } = tab;
  const from = { url: "https://site.test/", title: "Site" };
  const clicked = { menuItemId: "translate", selectionText: "Bonjour", pageUrl: from.url };
  assert.deepEqual(await browser.context.serviceWorkers()[0].evaluate(choose, [clicked, { ...tab, ...from }]), { windowId });
  const left = await until(() => page.evaluate(async () => (await chrome.storage.session.get())["pending-request"]));
  assert.deepEqual(left, { kind: "translate", text: "Bonjour", ...from, windowId });
});

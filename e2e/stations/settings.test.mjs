// The options page below the stations, and the values that it keeps.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { launch, startStandIn, stationId, until } from "../support/index.mjs";
import {
  alert, button, card, confirm, download, fixture, granted, jsonFile, pick, registry, reset, section, stored,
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
  await pick(page, jsonFile(JSON.stringify(EXPORT)));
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

test("a review names each station once, says what is left out, and follows Strict while it is open", async () => {
  const stations = [{ baseUrl: "https://a.example", name: "Team" }, { baseUrl: "https://a.example:443" }];
  const page = await browser.openOptions();
  await pick(page, jsonFile(JSON.stringify({ format: EXPORT.format, version: 1, stations, strict: false })));
  const review = section(page, "Export and import");
  await review.getByText("Site access and sign-ins are not in the file").waitFor();
  assert.deepEqual(await review.getByRole("listitem").allTextContents(), ["https://a.exampleTeam, to be added signed out"]);
  assert.equal(await review.getByText("It turns off Strict").count(), 0);
  await page.getByRole("switch", { name: /^Strict/ }).check();
  await review.getByText("It turns off Strict").waitFor();

  await button(page, "Import").click();
  await review.getByText("Settings imported.").waitFor();
  assert.deepEqual((await registry(browser)).stations.map((it) => it.baseUrl), ["https://a.example"]);
});

test("a prompt and a workflow cannot share a command, by an editor or by an import", async () => {
  const workflow = (name) => ({ name, steps: [{ capability: "browser_wait", input: {} }] });
  await browser.storage.set({
    "saved-prompts": [{ name: "Fix it", text: "Fix the grammar." }],
    "saved-workflows": [{ version: 1, file: JSON.stringify(workflow("Weekly order")) }],
  });
  const page = await browser.openOptions();
  const [prompts, workflows] = [section(page, "Saved prompts"), section(page, "Saved workflows")];
  await button(prompts, "Edit").click();
  await page.getByLabel("Prompt name").fill("weekly-order");
  await button(prompts, "Save").click();
  await alert(prompts, "A workflow or the panel itself has this command").waitFor();
  await button(workflows, "Edit").click();
  await workflows.getByLabel("Workflow name").fill("fix it");
  await button(workflows, "Save").click();
  await alert(workflows, "or a prompt does").waitFor();

  const file = { format: EXPORT.format, version: 1, prompts: [{ name: "weekly-order", text: "Order." }], workflows: [workflow("Fix it")] };
  await pick(page, jsonFile(JSON.stringify(file)));
  await button(page, "Import").click();
  await prompts.getByText("/weekly-order 2").waitFor();
  await workflows.getByText("/fix-it-2").waitFor();
});

test("everything that release 0.1 stores opens, in the options and in the panel", async () => {
  const { local, session, localStorage: items } = await fixture("storage-0.1-whole.json", station.url);
  await browser.grant(station.url);
  station.accessTokens.add("fixture-access");
  station.addSession({ id: "session-open", messages: [{ role: "user", content: "An old question" }] });
  station.addSession({ id: "session-deleted", status: "deleted" });
  await browser.storage.set(local);
  await browser.control.evaluate((it) => void Object.assign(localStorage, it), items);

  const page = await browser.openOptions();
  await section(page, "Saved workflows").getByText("Steps: 2 · Inputs: 2").waitFor();
  await section(page, "Settings that could not be read").getByText("automation-mode").waitFor();
  await section(page, "Activity log").getByRole("listitem").nth(7).waitFor();
  assert.ok(await page.getByRole("switch", { name: "Lend plugins to 团队" }).isChecked());
  assert.deepEqual(await download(page, "Export settings"), await fixture("settings-0.1-whole.json", station.url));

  const panel = await browser.openPanelTab();
  const holdsDraft = (text) => until(async () => (await panel.locator("textarea").first().inputValue()) === text, text);
  await panel.getByText("An old question").waitFor();
  await holdsDraft("Half a thought\n还没写完");
  await until(() => station.received("DELETE /api/sessions/session-deleted").length);
  await button(panel, "New chat").click();
  await holdsDraft("For a new chat");
  await browser.control.evaluate(async (it) => {
    it["pending-request"].windowId = (await chrome.windows.getCurrent()).id;
    await chrome.storage.session.set(it);
  }, session);
  assert.match((await until(() => station.chats.at(-1))).context_hint, /photosynthesis/);
  assert.deepEqual(await browser.storage.get(), local);
});

test("what has been stored since release 0.1 opens unchanged", async () => {
  const { local } = await fixture("storage-additions.json");
  await browser.storage.set(local);
  const page = await browser.openOptions();
  await section(page, "Activity log").getByRole("listitem").nth(3).waitFor();
  await section(page, "Activity log").getByText(/may have happened/i).waitFor();
  await section(page, "Standing instructions").getByText("shop.example:8443").waitFor();
  await alert(page, "password was changed").waitFor();
  await page.getByText("still valid there").waitFor();
  assert.deepEqual(await browser.storage.get(), local);
});

test("every key that the extension stores today is in a fixture", async () => {
  const source = new URL("../../crates/client/src/", import.meta.url);
  const read = async (folder, isWanted) =>
    (await Promise.all((await readdir(folder)).filter(isWanted).map((name) => readFile(new URL(name, folder), "utf8")))).join("");
  const keys = [...(await read(source, (name) => name.endsWith(".rs"))).matchAll(/Key::new\(("[^"]+")\)/g)].map(([, key]) => key);
  const fixtures = await read(new URL("fixtures/", import.meta.url), (name) => name.startsWith("storage"));
  assert.ok(keys.length >= 9);
  assert.deepEqual(keys.filter((key) => !fixtures.includes(`${key}:`)), []);
});

test("an export's workflows are imported, beside one that has the same name", async () => {
  const file = await fixture("settings-0.1-whole.json");
  const mine = { name: "weekly order", steps: [{ capability: "browser_wait", input: {} }] };
  await browser.storage.set({ "saved-workflows": [{ version: 1, file: JSON.stringify(mine) }] });
  const page = await browser.openOptions();
  await pick(page, jsonFile(JSON.stringify(file)));
  await page.getByText("Saved workflows: 1.").waitFor();
  await button(page, "Import").click();
  await page.getByRole("status").getByText("Settings imported.").waitFor();
  assert.deepEqual((await download(page, "Export settings")).workflows, [mine, { ...file.workflows[0], name: "Weekly order 2" }]);
});

test("an import that would leave no room for a new token is refused, and says that storage is full", async () => {
  // Chrome counts each `<` as six bytes, so this is 9.6 MB: under its quota, and inside the reserve.
  const prompts = Array.from({ length: 32 }, (_, at) => ({ name: `p${at}`, text: "<".repeat(50_000) }));
  const page = await browser.openOptions();
  const load = async (count) => {
    await pick(page, jsonFile(JSON.stringify({ format: EXPORT.format, version: 1, prompts: prompts.slice(0, count) })));
    await button(page, "Import").click();
  };
  await load(32);
  await alert(page, "storage is full").waitFor();
  assert.deepEqual(await browser.storage.get(), {});
  await load(1);
  await stored(browser, "saved-prompts", prompts.slice(0, 1));
});

test("a station's drafts go when it is removed, and stay when its entry cannot be read", async () => {
  await browser.signIn(station);
  const whole = await registry(browser);
  const [own, unreadable] = [stationId(station.url), "st-future"].map((id) => `panel/${id}/user-1/draft/new`);
  const drafts = () => browser.control.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("/draft/")));
  await browser.control.evaluate((keys) => keys.forEach((key) => localStorage.setItem(key, "Unsent")), [own, unreadable]);
  await browser.storage.set({ stations: { ...whole, stations: [{ id: "st-future" }, ...whole.stations] } });
  await (await browser.openPanelTab()).getByText("How can I help").waitFor();
  await confirm(card(await browser.openOptions(), station), "Remove");
  await until(async () => !(await drafts()).includes(own));
  assert.deepEqual(await drafts(), [unreadable]);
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

test("an editor that opens does not take the focus from a field that the user has already gone to", async () => {
  const page = await openWithFixture();
  const focused = await button(page, "Add a prompt").evaluate(async (add) => {
    const opened = new Promise((resolve) => new MutationObserver(resolve).observe(add.closest("section"), { childList: true, subtree: true }));
    add.click();
    await opened;
    add.closest("section").querySelector("textarea").focus();
    await new Promise((resolve) => requestAnimationFrame(resolve));
    return document.activeElement.localName;
  });
  assert.equal(focused, "textarea");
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

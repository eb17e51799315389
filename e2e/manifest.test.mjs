// What the built extension declares, as Chromium understands it.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, servePages } from "./support/index.mjs";

let browser, site;
before(async () => {
  [browser, site] = await Promise.all([launch(), servePages({ "/": "<title>Site</title>" })]);
});
after(() => Promise.all([browser.close(), site.close()]));

test("a new install holds the five permissions and no site", async () => {
  const held = await browser.control.evaluate(() => chrome.permissions.getAll());
  assert.deepEqual(held.permissions.sort(), ["activeTab", "scripting", "sidePanel", "storage", "tabs"]);
  assert.deepEqual(held.origins, []);
  assert.equal(browser.manifest.content_scripts, undefined);
});

test("the id comes from the manifest's key, not from the folder", () => {
  assert.equal(browser.id, "lmmgnmhmnhkpjjdolnpaleeaphacmhcc");
});

test("the toolbar button opens the side panel, which starts without an error", async () => {
  const tab = await browser.openTab(site.url());
  const panel = await browser.openPanel({ toolbarOn: tab });
  await panel.locator("#app").waitFor({ state: "attached" });
  assert.deepEqual(browser.errors, []);
});

test("Chromium accepts the keyboard shortcut", async () => {
  const commands = await browser.control.evaluate(() => chrome.commands.getAll());
  assert.notEqual(commands.find(({ name }) => name === "_execute_action").shortcut, "");
});

test("no remote image, style, frame or font loads, even from a granted site", async () => {
  await browser.grant(site.url());
  const page = await browser.openOptions();
  const refused = await page.evaluate(async (url) => {
    const directives = new Set();
    const { promise, resolve } = Promise.withResolvers();
    document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
      if (directives.add(effectiveDirective).size === 4) resolve([...directives].sort());
    });
    const add = (tag, properties) => document.body.append(Object.assign(document.createElement(tag), properties));
    add("img", { src: url });
    add("link", { rel: "stylesheet", href: url });
    add("iframe", { src: url });
    new FontFace("Remote", `url(${url})`).load().catch(() => {});
    setTimeout(() => resolve([...directives]), 30_000);
    return promise;
  }, site.url("/leak"));
  assert.deepEqual(refused, ["font-src", "frame-src", "img-src", "style-src-elem"]);
  assert.deepEqual(site.requests.filter(({ path }) => path === "/leak"), []);
});

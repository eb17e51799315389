import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PATIENCE_MS, until } from "./waiting.mjs";

const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

const FEATURES_OFF = [
  // Two pages behind the address bar, which cost more at each launch than the rest of it.
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup",
  // Chrome heeds only the last list, so this one repeats what Playwright needs to drive it,
  "AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,PaintHolding,ThirdPartyStoragePartitioning",
  // and what keeps it off the network.
  "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch",
];

/** `./x` sets `BRIDGE_CHROMIUM`; the search is for a test that is run with plain `node`. */
function findChromium() {
  const onPath = process.env.PATH.split(delimiter)
    .flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")])
    .find(existsSync);
  const found = process.env.BRIDGE_CHROMIUM ?? onPath;
  if (!found) throw new Error("Chromium is not on the PATH; set BRIDGE_CHROMIUM to its program");
  return found;
}

/**
 * Starts Chromium with the built extension in a new profile. Names under `.test`, and those in
 * `hosts`, lead to loopback, and to its `port` if one is given; no other name resolves. The
 * local station's usual address leads to `localStation`, or nowhere, so that no test finds the
 * developer's own. Other options go to Playwright.
 */
export async function launch({ extension = DIST, hosts = [], port = 0, localStation, args = [], ...options } = {}) {
  const manifest = JSON.parse(await readFile(join(extension, "manifest.json"), "utf8"));
  const profile = await mkdtemp(join(tmpdir(), "bridge-profile-"));
  const local = ["*.test", "localhost", ...hosts].map((host) => `MAP ${host} 127.0.0.1${port ? `:${port}` : ""}`);
  const usual = `MAP 127.0.0.1:3900 ${localStation ? new URL(localStation.url).host : "~NOTFOUND"}`;
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: findChromium(),
    headless: !process.env.BRIDGE_HEADED,
    viewport: null,
    timeout: PATIENCE_MS,
    ignoreDefaultArgs: ["--disable-extensions"],
    args: [
      `--load-extension=${extension}`,
      "--enable-unsafe-extension-debugging",
      "--remote-debugging-port=0",
      "--window-size=1280,900",
      "--disable-gpu",
      `--disable-features=${FEATURES_OFF.join(",")}`,
      `--host-resolver-rules=${usual},${local.join(",")},MAP 127.0.0.1 127.0.0.1,MAP * ~NOTFOUND`,
      ...args,
    ],
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const browser = new Browser(context, manifest, profile);
  try {
    const worker = await until(() => context.serviceWorkers()[0], "the extension's worker");
    browser.id = new URL(worker.url()).host;
    await browser.control.goto(browser.url("manifest.json"));
  } catch (error) {
    await browser.close();
    throw error;
  }
  return browser;
}

class Browser {
  id;
  /** Uncaught errors, panics and policy violations in the extension's pages. */
  errors = [];
  #profile;
  #attachments = [];
  #signedIn = [];

  constructor(context, manifest, profile) {
    this.context = context;
    this.manifest = manifest;
    /** A tab with the extension's `chrome.*` APIs and none of its code. */
    this.control = context.pages()[0];
    this.#profile = profile;
  }

  url(path) {
    return `chrome-extension://${this.id}/${path}`;
  }

  /** `chrome.storage.local`. */
  storage = {
    get: (keys = null) => this.control.evaluate((it) => chrome.storage.local.get(it), keys),
    set: (items) => this.control.evaluate((it) => chrome.storage.local.set(it), items),
    remove: (keys) => this.control.evaluate((it) => chrome.storage.local.remove(it), keys),
    clear: () => this.control.evaluate(() => chrome.storage.local.clear()),
  };

  /** Makes Chrome say yes, with no prompt, when the extension asks for these URLs' hosts. */
  async preapprove(...urls) {
    const settings = await this.context.newPage();
    // Any document of that origin has its API, and this one has no interface to load.
    await settings.goto("chrome://extensions/strings.m.js");
    for (const pattern of urls.map(hostPattern)) {
      const add = ([id, host]) => chrome.developerPrivate.addHostPermission(id, host);
      await settings.evaluate(add, [this.id, pattern]);
    }
    await settings.close();
  }

  /** Gives the extension these URLs' hosts, on every port. Match patterns work too. */
  async grant(...urls) {
    const access = { origins: urls.map(hostPattern) };
    if (await this.control.evaluate((it) => chrome.permissions.contains(it), access)) return;
    await this.preapprove(...urls);
    await this.control.evaluate((it) => chrome.permissions.request(it), access);
  }

  /** Stores these stations, real or stand-in, as signed in; the first is the active one. */
  async signIn(...servers) {
    await this.grant(...servers.map(({ url }) => url));
    const entry = async (server) => ({
      id: stationId(server.url),
      baseUrl: server.url,
      name: new URL(server.url).host,
      auth: await server.login(),
    });
    const stations = await Promise.all(servers.map(entry));
    await this.storage.set({ stations: { stations, activeId: stations[0].id } });
    this.#signedIn = servers;
    return stations[0];
  }

  /** Opens `url` in a new tab, which becomes the active one. */
  async openTab(url) {
    const page = await this.context.newPage();
    if (url.startsWith(this.url(""))) this.#watch(page);
    await page.goto(url);
    return page;
  }

  openOptions(query = "") {
    return this.openTab(this.url(this.manifest.options_ui.page + query));
  }

  /** The panel's page in an ordinary tab: cheaper, and its size can be set. */
  async openPanelTab({ width = 360, height = 800 } = {}) {
    const page = await this.openTab(this.url(this.manifest.side_panel.default_path));
    await page.setViewportSize({ width, height });
    return this.#adopt(page);
  }

  /**
   * Opens the real side panel and resolves to its page. With `toolbarOn: tab` it is opened by
   * the toolbar button on that tab, which grants `activeTab`.
   */
  async openPanel({ toolbarOn } = {}) {
    if (toolbarOn) await this.clickToolbarButton(toolbarOn);
    else {
      const { id } = await this.control.evaluate(() => chrome.windows.getCurrent());
      await this.control.evaluate((windowId) => chrome.sidePanel.open({ windowId }), id);
    }
    const url = this.url(this.manifest.side_panel.default_path);
    const inPanel = () => chrome.runtime.getContexts({ contextTypes: ["SIDE_PANEL"] });
    await until(async () => (await this.control.evaluate(inPanel))[0]?.documentUrl, "the side panel");

    // Playwright overlooks a side panel that opens later, but finds one that is already there.
    const [port] = (await readFile(join(this.#profile, "DevToolsActivePort"), "utf8")).split("\n");
    const attachment = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
    this.#attachments.push(attachment);
    const [context] = attachment.contexts();
    context.setDefaultTimeout(PATIENCE_MS);
    // With no listener, this second connection would dismiss every tab's dialogs.
    context.on("dialog", () => {});
    const panel = await until(async () => {
      for (const page of context.pages().filter((it) => it.url() === url)) {
        if (!(await page.evaluate(() => chrome.tabs.getCurrent()))) return page;
      }
    }, "the side panel's page");
    this.#watch(panel);
    return this.#adopt(panel);
  }

  async clickToolbarButton(tab) {
    const session = await this.context.browser().newBrowserCDPSession();
    const { targetInfos } = await session.send("Target.getTargets", { filter: [{ type: "tab" }] });
    const { targetId } = targetInfos.find(({ url }) => url === tab.url());
    await session.send("Extensions.triggerAction", { id: this.id, targetId });
    await session.detach();
  }

  #adopt(panel) {
    for (const server of this.#signedIn) server.panel = panel;
    return panel;
  }

  #watch(page) {
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => {
      if (/panicked|Content Security Policy/.test(message.text())) this.errors.push(message.text());
    });
  }

  async close() {
    await Promise.all(this.#attachments.map((attachment) => attachment.close()));
    await this.context.close();
    await rm(this.#profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

function hostPattern(url) {
  if (url.includes("*") || url === "<all_urls>") return url;
  const { protocol, hostname } = new URL(url);
  return `${protocol}//${hostname}/*`;
}

/** The id under which the extension stores a station. */
export function stationId(origin) {
  let hash = 5381;
  for (let at = 0; at < origin.length; at++) hash = (Math.imul(hash, 33) + origin.charCodeAt(at)) >>> 0;
  return `st-${hash.toString(36)}`;
}

// One thrifty, scripted agent for each server. It reads nothing that it does not need: the page
// before a step whose control it has not been shown, and the page or its changes after the last.
// `bytes` counts its arguments and all the text that it reads.
import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connect, connectTo } from "../../mcp/clients.mjs";
import { turn } from "../../mcp/rig.mjs";
import { launch, startModel, startStation } from "../../support/index.mjs";

const FIELD = "(textbox|checkbox|radio|combobox|spinbutton|slider|switch|date)";

class Agent {
  bytes = 0;
  /** What it has been shown of the page that is open. */
  shown = "";

  constructor(connection, close) {
    Object.assign(this, { connection, client: connection.client, close });
  }

  async call(tool, input = {}) {
    const { isError, content } = await this.connection.raw(tool, input);
    assert.ok(!isError, content[0].text);
    this.bytes += Buffer.byteLength(JSON.stringify(input) + content[0].text);
    return content[0].text;
  }

  async find(pattern) {
    const line = () => this.shown.split("\n").find((it) => pattern.test(it));
    if (!line()) await this.learn();
    assert.ok(line(), `${pattern} is not in:\n${this.shown}`);
    return line();
  }

  async step(step) {
    if (!step.fill) return this.click(await this.find(step));
    const fields = [];
    for (const [name, value] of Object.entries(step.fill)) fields.push({ name, value, line: await this.find(new RegExp(`${FIELD} "${name}`)) });
    await this.fill(fields);
  }
}

class Bridge extends Agent {
  #index = (line) => Number(/^\[(\d+)\]/.exec(line)[1]);

  async #act(tool, input) {
    const { navigated, url, elements = "", next_cursor: cursor } = JSON.parse(await this.call(tool, input));
    this.shown = navigated || url ? elements : `${this.shown}\n${elements}`;
    [this.latest, this.cursor] = [elements, cursor];
  }

  open = (url) => this.#act("browser_navigate", { url });
  look = () => this.#act("browser_get_elements");
  learn = () => this.#act("browser_get_elements", { cursor: this.cursor });
  click = (line) => this.#act("browser_click", { index: this.#index(line) });
  fill = (fields) => this.#act("browser_fill_form", { fields: fields.map(({ line, value }) => ({ index: this.#index(line), value })) });
  see = async () => this.latest;
}

/** After an action it writes its snapshot to a file, which the agent reads only if it must. */
class Playwright extends Agent {
  #target = (line) => /\[ref=(\w+)\]/.exec(line)[1];

  async #act(tool, input) {
    const text = await this.call(tool, input);
    const url = /Page URL: (\S+)/.exec(text)?.[1] ?? this.url;
    if (url !== this.url || tool === "browser_navigate") this.shown = "";
    [this.url, this.file] = [url, /\[Snapshot\]\((.*)\)/.exec(text)?.[1]];
  }

  async learn() {
    if (!this.file) return this.look();
    this.shown = await readFile(join(this.folder, this.file), "utf8");
    this.bytes += Buffer.byteLength(this.shown);
  }

  open = (url) => this.#act("browser_navigate", { url });
  look = async () => void (this.shown = await this.call("browser_snapshot"));
  click = (line) => this.#act("browser_click", { target: this.#target(line) });
  see = () => this.learn().then(() => this.shown);

  fill(fields) {
    const typeOf = (line) => /checkbox|radio|combobox/.exec(line)?.[0] ?? "textbox";
    return this.#act("browser_fill_form", { fields: fields.map(({ line, name, value }) => ({ target: this.#target(line), name, type: typeOf(line), value })) });
  }
}

export async function bridge(port, hosts) {
  const model = await startModel();
  const [browser, station] = await Promise.all([launch({ port }), startStation({ model })]);
  await browser.signIn(station);
  await browser.grant("http://*/*");
  await browser.storage.set({ "automation-mode": "auto", "automation-yolo-sites": hosts });
  await turn(browser, station, true);
  const connection = await connect(station);
  await connection.call("browser_open_tab", { url: `http://${hosts.at(-1)}/10` });
  return new Bridge(connection, () => Promise.all([connection, browser, station, model].map((it) => it.close())));
}

export async function playwright(port) {
  const folder = await mkdtemp(join(tmpdir(), "bridge-bench-"));
  const args = ["--disable-gpu", `--host-resolver-rules=MAP *.test 127.0.0.1:${port},MAP * ~NOTFOUND,EXCLUDE 127.0.0.1`];
  const launchOptions = { executablePath: process.env.BRIDGE_CHROMIUM, headless: true, chromiumSandbox: process.getuid?.() !== 0, args };
  await writeFile(join(folder, "config.json"), JSON.stringify({ browser: { browserName: "chromium", isolated: true, launchOptions } }));
  const program = fileURLToPath(new URL("../../../node_modules/@playwright/mcp/cli.js", import.meta.url));
  const connection = await connectTo({ command: process.execPath, args: [program, "--config", "config.json"], cwd: folder });
  const close = () => connection.close().then(() => rm(folder, { recursive: true, force: true }));
  return Object.assign(new Playwright(connection, close), { folder });
}

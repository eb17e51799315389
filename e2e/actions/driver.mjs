import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before } from "node:test";
import { launch, servePages, startStandIn } from "../support/index.mjs";

/**
 * One browser for a test file, with the real side panel and a tab on `site.test`. `site.test` and
 * `other.test` are granted, and trusted too unless `trusted` is false. Options go to `launch`.
 */
export function driver({ trusted = true, ...options } = {}) {
  let served = 0;
  const it = {
    /** Serves a page, or `{headers, body}`, and returns its URL. */
    serve(page, host = "site.test") {
      const path = `/p${++served}`;
      it.site.pages[path] = typeof page === "string" ? `<!doctype html>${page}` : page;
      return it.site.url(path, host);
    },

    /** Shows a page in the tab, and returns its outline. */
    async open(page, host) {
      await it.visit(page, host);
      return it.list();
    },

    async visit(page, host) {
      await it.tab.goto(it.serve(page, host));
      await it.tab.bringToFront();
    },

    /** Shows a page in the tab, and returns the look that arriving there gives, with the whole result. */
    async look(page) {
      await it.visit("");
      const result = await it.ok("navigate", { url: it.serve(page) });
      return { ...outline(result.elements), result };
    },

    /** The lines, without their indices, in the outcome of an action that must succeed. */
    lines: async (name, params) => outline((await it.ok(name, params)).elements).lines.filter(Boolean),

    act: (name, params) => it.station.act(`browser_${name}`, params),

    /** The output of an action that must succeed. */
    async ok(name, params) {
      const { output, error } = await it.act(name, params);
      assert.equal(error, undefined);
      return output;
    },

    /** The error of an action that must fail. */
    async fails(name, params) {
      const { output, error } = await it.act(name, params);
      assert.ok(error, `succeeded with ${JSON.stringify(output)}`);
      return error;
    },

    list: async (params) => outline((await it.ok("get_elements", params)).elements),
    page: (script, argument) => it.tab.evaluate(script, argument),
  };

  before(async () => {
    [it.station, it.site, it.browser] = await Promise.all([startStandIn(), servePages(), launch(options)]);
    const urls = ["site.test", "other.test"].map((host) => it.site.url("/", host));
    await it.browser.signIn(it.station);
    await it.browser.grant(...urls);
    if (trusted) await it.browser.storage.set({ "automation-yolo-sites": urls.map((url) => new URL(url).host) });
    it.tab = await it.browser.openTab(it.serve(""));
    it.panel = await it.browser.openPanel();
  });
  after(async () => {
    await Promise.all([it.browser, it.site, it.station].map((part) => part?.close()));
    assert.deepEqual(it.browser.errors, []);
  });
  return it;
}

/** Options for a Chrome as users have it: background tabs are throttled and pop-ups are blocked. */
export const AS_SHIPPED = {
  ignoreDefaultArgs: [
    "--disable-extensions", "--disable-popup-blocking", "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding", "--disable-back-forward-cache",
  ],
};

export function outline(text = "") {
  const controls = [...text.matchAll(/^\[(\d+)\] (\S+) ("(?:[^"\\]|\\.)*")(.*)$/gm)].map(([, index, role, name, rest]) => ({
    index: Number(index),
    role,
    name: JSON.parse(name),
    rest: rest.trim(),
  }));
  return {
    text,
    controls,
    /** The lines without their indices. */
    lines: text.split("\n").map((line) => line.replace(/^\[\d+\] /, "")),
    names: controls.map(({ name }) => name),
    /** `{index}` of the `nth` control of a name, to spread into an action's parameters. */
    at(name, nth = 0) {
      const found = controls.filter((control) => control.name === name)[nth];
      assert.ok(found, `no control is named ${JSON.stringify(name)} in:\n${text}`);
      return { index: found.index };
    },
  };
}

/** A page from `pages/`. */
export const saved = (name) => readFileSync(new URL(`pages/${name}.html`, import.meta.url), "utf8");

export const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");

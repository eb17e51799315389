import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { build } from "esbuild";
import { until } from "../support/index.mjs";

/** A page in `apps/`, bundled when it is first opened. */
export function app(it, file) {
  let html;
  const state = (key) => it.page((name) => window.state()[name], key);
  return {
    state,

    /** Loads the page afresh, and returns its outline. */
    async open(query = "") {
      html ??= await serveBundle(it.site, file);
      await it.tab.goto(it.serve(html) + query);
      await it.tab.waitForFunction(() => window.state);
      return it.list();
    },

    /** Asserts a part of the library's state, which may follow the input by a frame or a timer. */
    async holds(key, expected) {
      let actual;
      await until(async () => isDeepStrictEqual((actual = await state(key)), expected)).catch((error) => {
        assert.deepEqual(actual, expected);
        throw error;
      });
    },

    /** The outline, once it has a control of this name. */
    showing: (name) => until(() => it.list().then((page) => page.names.includes(name) && page), `"${name}" to be listed`),
  };
}

async function serveBundle(site, file) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`apps/${file}`, import.meta.url))],
    outdir: "bundle",
    write: false,
    bundle: true,
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"' },
    conditions: ["production"],
    loader: { ".png": "dataurl", ".ttf": "dataurl" },
  });
  for (const { path, text } of outputFiles) site.pages[`/${file}.${path.split(".").at(-1)}`] = text;
  const style = site.pages[`/${file}.css`] ? `<link rel="stylesheet" href="/${file}.css">` : "";
  return `<meta charset="utf-8">${style}<main id="app"></main><script src="/${file}.js"></script>`;
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { driver, outline, saved } from "./driver.mjs";

const it = driver();
const hover = async (control) => outline((await it.ok("hover", control)).elements);

test("a menu that CSS alone shows is listed, and takes a click", async () => {
  const menu = await hover((await it.open(saved("css-hover"))).at("Products"));
  assert.deepEqual(menu.names, ["Tools", "Spare parts"]);
  assert.match((await it.ok("click", menu.at("Spare parts"))).navigated.url, /#spares$/);
});

for (const [name, style] of Object.entries({
  "a sibling": ".menu { display: none } button:hover + .menu, .menu:hover { display: block }",
  "a nested rule in a layer": "@layer a { .menu { display: none } nav:hover { & .menu { display: block } } }",
  "a rule for when it is not hovered": "nav:not(:hover) .menu { display: none }",
  "a slow fade": ".menu { visibility: hidden; opacity: 0; transition: .3s .1s } nav:hover .menu { visibility: visible; opacity: 1 }",
  "an escaped class": String.raw`.menu { display: none } nav:hover .group\:hover { display: block }`,
  "a height": ".menu { max-height: 0; overflow: hidden } @media (min-width: 1px) { nav:has(button:hover) .menu { max-height: 99px } }",
})) {
  test(`a menu opens by ${name}, under a strict policy`, async () => {
    const body = `<!doctype html><style nonce=n>${style}</style><nav><button>Shop</button><div class="menu group:hover"><a href=#seeds>Seeds</a></div></nav>`;
    const page = await it.open({ headers: { "content-type": "text/html", "content-security-policy": "default-src 'none'; style-src 'nonce-n'" }, body });
    assert.deepEqual(page.names, ["Shop"]);
    assert.match((await it.ok("click", (await hover(page.at("Shop"))).at("Seeds"))).navigated.url, /#seeds$/);
  });
}

const ROWS = `<style>li button { display: none } li:hover button { display: inline }</style>
  <ul onclick="window.removed = event.target.parentElement.id"><li id=ann><a href=#a>Ann</a> <button>Remove</button><li id=bo><a href=#b>Bo</a> <button>Remove</button></ul>
  <input aria-label=Search>`;
const pageAsWritten = () => it.page(() => [document.body.outerHTML, ...[...document.styleSheets[0].cssRules].map((rule) => rule.cssText)]);

test("only the hovered row shows its button, and the page is as it was once the pointer has left", async () => {
  const page = await it.open(ROWS);
  const before = await pageAsWritten();
  await hover(page.at("Ann"));
  await it.ok("click", (await hover(page.at("Bo"))).at("Remove"));
  assert.equal(await it.page(() => window.removed), "bo");
  assert.deepEqual((await it.list()).names, ["Ann", "Bo", "Remove", "Search"]);
  await it.tab.click("input");
  assert.deepEqual(await pageAsWritten(), before);
});

test("a hover that only recolours has changed nothing", async () => {
  const page = await it.open("<style>button:hover { color: red }</style><button>Plain</button>");
  assert.equal((await it.ok("hover", page.at("Plain"))).changed, false);
});

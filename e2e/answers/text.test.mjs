import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { hold, servePages, until } from "../support/index.mjs";
import { fence, paintedColours, panelWithStation } from "./answering.mjs";
import { chart } from "./rich-answer.mjs";

const it = panelWithStation();
const PNG = await readFile(new URL("../../public/icons/icon-48.png", import.meta.url));

test("a plain answer loads none of the heavy parts", async () => {
  const loaded = [];
  it.panel.on("request", (request) => loaded.push(new URL(request.url()).pathname));
  const heavy = () => loaded.filter((path) => /chart|maths|katex|highlight|datatable/.test(path));
  const answer = await it.answer(`One\nTwo, for $5 or $10\n\n${fence("", "plain")}`);
  assert.equal(await answer.locator("p").nth(1).innerText(), "One\nTwo, for $5 or $10");
  assert.deepEqual(heavy(), []);

  await (await it.answer("$x^2$")).locator("math").waitFor({ state: "attached" });
  assert.ok(heavy().includes("/scripts/maths.js"));
});

test("half-streamed markup looks finished, and a selection survives the rest", async () => {
  const [first, second] = [hold(), hold()];
  const rows = Array.from({ length: 200 }, (_, n) => `| row ${n} | b |\n`).join("");
  const answer = await it.start("Some **bold te", first, "xt**.\n\n| a | b |\n|---|---|\n", rows, second, "\nDone.");
  await answer.locator("strong", { hasText: "bold te" }).waitFor();
  await answer.locator("strong").evaluate((bold) => getSelection().setBaseAndExtent(bold.firstChild, 0, bold.firstChild, 4));
  first.release();
  await answer.getByText("row 199").waitFor();
  second.release();
  await answer.getByText("Done.").waitFor();
  assert.equal(await answer.locator("tbody tr").count(), 200);
  assert.equal(await it.panel.evaluate(() => String(getSelection())), "bold");
});

test("a huge answer arrives whole, with a link that is defined at its end", async () => {
  const items = Array.from({ length: 2000 }, (_, n) => `- item number ${n}\n`).join("");
  const answer = await it.answer(`[early]\n\n${items}\n[early]: https://late.example/`);
  await answer.locator('a[href="https://late.example/"]').waitFor();
  await answer.getByText("The end.").waitFor();
  assert.equal(await answer.locator("ul > li").count(), 2000);
});

test("an answer of many blocks keeps their order and spacing, also when one changes its kind as it streams", async () => {
  const titles = Array.from({ length: 65 }, (_, n) => `Bay ${n}`);
  const rest = hold();
  // The 30th is a paragraph until its underline arrives.
  const [before, after] = [titles.slice(0, 30).join("\n===\n"), `\n===\n${titles.slice(30).join("\n===\n")}\n===\n`];
  const answer = await it.start(before, rest, after, "Done.");
  await answer.locator("p", { hasText: "Bay 29" }).waitFor();
  rest.release();
  await answer.getByText("Done.").waitFor();
  assert.deepEqual(await answer.locator("h1").allTextContents(), titles);
  const tops = await answer.locator("h1").evaluateAll((all) => all.map((title) => title.getBoundingClientRect().top));
  assert.ok(tops.slice(1).every((top, at) => Math.abs(top - tops[at] - (tops[1] - tops[0])) < 1));
});

test("code is highlighted and copied exactly", async () => {
  const source = `/* a comment\n${"that is long\n".repeat(40)}*/\nconst tag = "<b>温</b>";\n\n\treturn tag;`;
  const answer = await it.answer(fence("js", source) + fence("no-such-language", "as it is"));
  await answer.locator(".hljs-keyword", { hasText: "const" }).waitFor();
  assert.equal(await answer.locator("pre").first().textContent(), `${source}\n`);

  await answer.getByRole("button", { name: "Copy" }).first().click();
  await answer.getByRole("button", { name: "Copied" }).waitFor();
  const composer = it.panel.locator("textarea").first();
  await composer.press("ControlOrMeta+V");
  assert.equal(await composer.inputValue(), source);
});

test("maths is typeset, and a formula that cannot be stays as written", async () => {
  const answer = await it.answer(String.raw`$\frac{a$ and $\def\a{b}\a$ then \(x^2\)` + `\n\n${fence("math", "\\sqrt{2}")}`);
  await answer.locator("math msup").waitFor({ state: "attached" });
  assert.equal(await answer.locator('math[display="block"] msqrt').count(), 1);
  const untouched = await answer.locator(".md-maths:not(.md-typeset)").allTextContents();
  assert.deepEqual(untouched, [String.raw`\frac{a`, String.raw`\def\a{b}\a`]);
});

test("only web and mail addresses are links, and they open in a new tab", async () => {
  const refused = ["javascript:alert(1)", "JaVa&#9;Script:alert(1)", "data:text/html,x", "file:///tmp/x", "chrome://settings", it.browser.url("options.html"), `blob:${it.station.url}/x`, "#top"];
  const allowed = ["/api/doc?id=1", "https://bank.example@other.example/", "mailto:a@b.example"];
  const answer = await it.answer([...refused, ...allowed].map((to) => `[link](${to})`).join(" "));
  const links = await answer.locator("a").evaluateAll((all) => all.map((a) => [a.href, a.target, a.rel]));
  const expected = [`${it.station.url}/api/doc?id=1`, "https://other.example/", "mailto:a@b.example"];
  assert.deepEqual(links, expected.map((href) => [href, "_blank", "noopener noreferrer"]));
});

test("a hostile answer makes no request to another origin", async (t) => {
  const other = await servePages({ "/clicked": "Opened" });
  t.after(() => other.close());
  // With access to the host, nothing but the renderer stands in the way.
  await it.browser.grant(other.origin);
  const url = `${other.origin}/leak`;
  const host = new URL(url).host;
  const paint = `url(${url})`;
  const answer = await it.answer(
    [
      `![Remote](${other.origin}/clicked) ![a][ref] ![b](//${host}/leak) [![c](${url})](${url})`,
      `![d](${it.station.url}//${host}/leak) ![e](/\\\\${host}/leak) ![f](/.//${host}/leak) ![g](${it.station.url}@${host}/)`,
      `[ref]: ${url}`,
      `<img src="${url}"> <iframe src="${url}"></iframe> <p style="background:${paint}">`,
      `<link rel="prefetch" href="${url}"><style>@import "${url}";</style><script src="${url}"></script>`,
      `<meta http-equiv="refresh" content="0;url=${url}"><svg><image href="${url}"/></svg>`,
      String.raw`$\includegraphics{${url}}$ $\href{${url}}{x}$ $\htmlStyle{background:${paint}}{x}$ $\color{${paint}}x$`,
      fence(`"><img/src=${url}>`, "code"),
      fence("html", `<img src="${url}">`),
      fence("image-preview", { src: url }),
      fence("html-preview", { items: [{ src: url }] }),
      fence("datatable", { columns: [{ key: "a", label: `<img src=${url}>` }], rows: [{ a: `![x](${url})` }] }),
      fence("confirm", { text: `<img src=${url}>`, actions: [{ label: `![x](${url})`, value: "x" }] }),
      fence("chart", chart("bar", { datasets: [{ data: [1], backgroundColor: paint, borderColor: [paint], pointStyle: url }] })),
    ].join("\n\n"),
  );
  await paintedColours(answer.locator(".md-chart"));
  await answer.getByText(`<img src="${url}"> <iframe`).waitFor();
  assert.equal(await answer.locator("img, iframe, link, style, script, meta, image, [src], [style*=url]").count(), 0);

  // The click's request comes after any that showing the answer could have made.
  const opened = it.browser.context.waitForEvent("page");
  await answer.getByRole("link", { name: `Remote ${host}` }).click();
  await (await opened).getByText("Opened").waitFor();
  await (await opened).close();
  assert.deepEqual(other.requests.map(({ path }) => path).filter((path) => path !== "/favicon.ico"), ["/clicked"]);
});

test("the station's images are shown from blobs, which end with the conversation", async () => {
  const serve = (name, type, body) => it.station.route(`GET /api/upload/${name}`, { headers: { "content-type": type }, body });
  serve("leaf.png", "image/png", PNG);
  serve("page.svg", "image/svg+xml", '<svg xmlns="http://www.w3.org/2000/svg"/>');
  const answer = await it.answer("![Leaf](/api/upload/leaf.png) ![Page](/api/upload/page.svg) ![Gone](/api/upload/gone.png)");
  const source = await answer.getByRole("img", { name: "Leaf" }).getAttribute("src");
  assert.match(source, /^blob:/);
  await answer.getByText("Page The image is not available").waitFor();
  await answer.getByText("Gone The image is not available").waitFor();

  const isAlive = () => it.panel.evaluate((url) => fetch(url).then(() => true, () => false), source);
  assert.ok(await isAlive());
  await it.panel.getByRole("button", { name: "New chat" }).click();
  await until(async () => !(await isAlive()), "the blob's release");
});

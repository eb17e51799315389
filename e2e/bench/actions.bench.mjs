// How fast and how compact `browser_get_elements` is, through the real side panel.
import { medians, report, timed } from "../support/bench.mjs";
import { launch, send, servePages, startStandIn } from "../support/index.mjs";

const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");
/** Ten elements, three of them controls. */
const row = (n) => `<div class=row><h3>Item ${n}</h3><p>About <b>item</b> <i>${n}</i></p><span>In stock</span>
  <div><a href=/item/${n}>Open ${n}</a> <button>Add ${n}</button> <input aria-label="Count ${n}"></div></div>`;
const rows = (elements) => `<!doctype html>${repeat(elements / 10, row)}`;
const plain = (n) => (n % 2 ? `<li><button>Action ${n}</button>` : `<li><a href=/page/${n}>Page ${n}</a>`);
const card = (n) => `<div class=card><h3>Product ${n}</h3><p>A short description of product ${n}.</p><a href=/product/${n}>Details</a> <button>Add to basket</button></div>`;
const record = (n) => `<tr><td><input type=checkbox><td><a href=/order/${n}>Order ${n}</a><td>Customer ${n % 97}<td><span class=status>Open</span><td>${n}.50<td><button>Edit</button>`;
const paragraph = (n) => `<p>Sentence ${n} cites <a href=/wiki/${n}>source ${n}</a> and <em>also</em> <a href=#note-${n}>note ${n}</a>, <b>twice</b>.</p>`;
const chapter = (depth, n) => `<section><h${6 - depth}>Part ${n}</h${6 - depth}><div>${repeat(depth ? 5 : 6, (at) => (depth ? chapter(depth - 1, 5 * n + at) : paragraph(6 * n + at)))}</div></section>`;

/** Pages of about 20,000 elements each. */
const SHAPES = {
  "2,000 rows with three controls each": rows(20_000),
  "A catalogue of 4,000 cards": `<!doctype html>${repeat(4_000, card)}`,
  "The same cards in a grid": `<!doctype html><style>main{display:grid;grid-template-columns:repeat(4,1fr)}.card:hover{background:#eee}</style><main>${repeat(4_000, card)}</main>`,
  "A table of 1,800 rows": `<!doctype html><table><thead><tr><th><th>Order<th>Customer<th>State<th>Sum<th><tbody>${repeat(1_800, record)}</table>`,
  "A table of 2,800 rows with no control": `<!doctype html><input aria-label=Filter><table>${repeat(2_800, (n) => `<tr>${repeat(6, (at) => `<td>Cell ${n}.${at}`)}`)}</table><button>Export</button>`,
  "A flat article with 8,000 links": `<!doctype html><article>${repeat(4_000, (n) => (n % 20 ? paragraph(n) : `<h2>Part ${n}</h2>`))}</article>`,
  "An article of nested sections": `<!doctype html>${chapter(4, 0)}`,
};
const PAGES = [...Object.entries(SHAPES), ["small", rows(2_000)], ["plain", `<!doctype html><ul>${repeat(1_000, plain)}</ul>`]];

const site = await servePages(Object.fromEntries(PAGES.map(([, html], at) => [`/${at}`, html])));
const [station, browser] = await Promise.all([startStandIn(), launch()]);
try {
  await browser.signIn(station);
  await browser.grant(site.url());
  const tabs = {};
  for (const [at, [name]] of PAGES.entries()) tabs[name] = await browser.openTab(site.url(`/${at}`));
  const panel = await browser.openPanel();

  let arrive;
  station.route("POST /api/client-tools/result", ({ body }) => arrive({ at: performance.now(), ...body }));
  let turns = 0;
  /** Timed at the station, from its request to the arrival of the result. */
  async function list(name) {
    await tabs[name].bringToFront();
    await tabs[name].evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    const arrived = new Promise((resolve) => (arrive = resolve));
    const over = `Turn ${++turns} is over.`;
    let start;
    station.reply(function* () {
      yield "Looking.";
      yield panel.getByText("Looking.").nth(turns - 1).waitFor();
      start = performance.now();
      yield { action: "browser_get_elements" };
      yield over;
    });
    await send(panel, "List");
    const { at, output, error } = await arrived;
    if (error) throw new Error(error);
    await panel.getByText(over).waitFor();
    return { milliseconds: at - start, output };
  }

  const compare = (name) => async () => ({
    own: (await list(name)).milliseconds,
    playwright: await timed(() => tabs[name].locator("body").ariaSnapshot({ mode: "ai" })),
  });
  const shapes = Object.keys(SHAPES);
  const time = await medians(
    { ...Object.fromEntries(shapes.map((name) => [name, compare(name)])), small: async () => (await list("small")).milliseconds },
    { warmUp: 1 },
  );
  const { output } = await list("plain");
  const bytes = Buffer.byteLength(JSON.stringify(output));
  report("Listing a page's controls", [
    ...shapes.map((name) => ({ work: `${name}, against Playwright's \`ariaSnapshot\``, value: time[name].own, against: time[name].playwright, atMost: 0.05 })),
    { work: "20,000 elements, against 2,000", value: time[shapes[0]].own, against: time.small, atMost: 12 },
    { work: "Each control of a plain list", value: bytes / output.elements.match(/^\[/gm).length, unit: "bytes", atMost: 38 },
    { work: "One result", value: bytes, unit: "bytes", atMost: 8_000 },
  ]);
} finally {
  await Promise.all([browser, station, site].map((part) => part.close()));
}

// How fast and how compact `browser_get_elements` is, through the real side panel.
import { medians, report, timed } from "../support/bench.mjs";
import { launch, send, servePages, startStandIn } from "../support/index.mjs";

const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");
/** Ten elements, three of them controls. */
const row = (n) => `<div class=row><h3>Item ${n}</h3><p>About <b>item</b> <i>${n}</i></p><span>In stock</span>
  <div><a href=/item/${n}>Open ${n}</a> <button>Add ${n}</button> <input aria-label="Count ${n}"></div></div>`;
const catalogue = (elements) => `<!doctype html>${repeat(elements / 10, row)}`;
const plain = (n) => (n % 2 ? `<li><button>Action ${n}</button>` : `<li><a href=/page/${n}>Page ${n}</a>`);

const site = await servePages({ "/small": catalogue(2_000), "/large": catalogue(20_000), "/plain": `<!doctype html><ul>${repeat(1_000, plain)}</ul>` });
const [station, browser] = await Promise.all([startStandIn(), launch()]);
try {
  await browser.signIn(station);
  await browser.grant(site.url());
  const tabs = {};
  for (const name of ["small", "large", "plain"]) tabs[name] = await browser.openTab(site.url(`/${name}`));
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

  const time = await medians(
    {
      small: async () => (await list("small")).milliseconds,
      large: async () => (await list("large")).milliseconds,
      playwright: () => timed(() => tabs.large.locator("body").ariaSnapshot({ mode: "ai" })),
    },
    { warmUp: 1 },
  );
  const { output } = await list("plain");
  const bytes = Buffer.byteLength(JSON.stringify(output));
  report("Listing a page's controls", [
    { work: "20,000 elements, against Playwright's `ariaSnapshot`", value: time.large, against: time.playwright, atMost: 0.05 },
    { work: "20,000 elements, against 2,000", value: time.large, against: time.small, atMost: 12 },
    { work: "Each control of a plain list", value: bytes / output.elements.match(/^\[/gm).length, unit: "bytes", atMost: 38 },
    { work: "One result", value: bytes, unit: "bytes", atMost: 8_000 },
  ]);
} finally {
  await Promise.all([browser, station, site].map((part) => part.close()));
}

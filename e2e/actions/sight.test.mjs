// Screenshots, and input by coordinates.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/index.mjs";
import { driver, outline } from "./driver.mjs";

const it = driver({ args: ["--force-device-scale-factor=1.5"] });
const button = (name) => it.panel.getByRole("button", { name });
const log = () => it.page(() => window.log);
const box = (x, y, width, height, more = "") => `style="position: absolute; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px; border: 0; padding: 0; ${more}"`;

/** A picture's size, and the colour of each point as "red", "cover", "label" or "other". */
function inspect(image, points) {
  return it.browser.control.evaluate(async ([url, all]) => {
    const picture = await createImageBitmap(new Blob([Uint8Array.fromBase64(url.split(",")[1])]));
    const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    pen.drawImage(picture, 0, 0);
    const colours = { red: [255, 0, 0], cover: [64, 64, 64], label: [194, 24, 91] };
    const name = (seen) => Object.keys(colours).find((key) => colours[key].every((part, at) => Math.abs(part - seen[at]) < 45)) ?? "other";
    return { size: [picture.width, picture.height], colours: all.map(([x, y]) => name(pen.getImageData(x, y, 1, 1).data)) };
  }, [image, points]);
}

async function asking(t) {
  const trusted = await it.browser.storage.get("automation-yolo-sites");
  await it.browser.storage.set({ "automation-yolo-sites": [], "automation-mode": "auto" });
  t.after(() => it.browser.storage.set(trusted));
}

test("a screenshot asks on a card, which a click on the toolbar icon answers", async () => {
  await it.visit("<button>Go</button>");
  const declined = it.fails("screenshot");
  await it.panel.getByText("click the Greenhouse Bridge icon").waitFor();
  await button("Decline").click();
  assert.match(await declined, /not allowed a screenshot/);

  const taken = it.ok("screenshot");
  await button("Allow all sites").waitFor();
  await it.browser.clickToolbarButton(it.tab);
  assert.match((await taken).image, /^data:image\/jpeg/);
  assert.equal(await button("Allow all sites").count(), 0);
});

test("its pixels are the page's, its controls are numbered, and secrets and frames that are not allowed are covered", async () => {
  const RED = "background: red; color: red";
  const inner = `<body style="margin: 0; ${RED}"><input autocomplete=cc-number value=4111 ${box(100, 0, 100, 60, RED)}>`;
  await it.visit(`<button ${box(50, 50, 100, 40, RED)}>Go</button><input aria-label="API key" value=abc ${box(200, 50, 100, 40, RED)}>
    <input aria-label=Town ${box(350, 50, 100, 40, RED)}><div id=host></div>
    <iframe src="${it.serve(inner, "other.test")}" ${box(50, 150, 200, 60, "scale: 0.5; transform-origin: 0 0")}></iframe>
    <iframe src="${it.serve(inner, "third.test")}" ${box(300, 150, 200, 60)}></iframe>
    <script>host.attachShadow({ mode: "closed" }).innerHTML = \`<input type=password ${box(50, 250, 100, 40, RED)}>\`</script>`);
  const { image, width, height, elements } = await it.ok("screenshot");
  const points = { button: [120, 80], label: [45, 42], key: [270, 80], town: [420, 80], frame: [70, 170], card: [135, 172], unallowed: [340, 190], shadowed: [120, 280] };
  const { size, colours } = await inspect(image, Object.values(points));
  assert.deepEqual([size, [width, height]], Array(2).fill(await it.page(() => [innerWidth, innerHeight])));
  assert.deepEqual(colours, ["red", "label", "cover", "red", "red", "cover", "cover", "cover"]);
  assert.ok(outline(elements).at("Go"));
});

test("no screenshot is taken of a page that a pinch has magnified", async () => {
  const devtools = await it.browser.context.newCDPSession(it.tab);
  await devtools.send("Emulation.setPageScaleFactor", { pageScaleFactor: 2 });
  assert.match(await it.fails("screenshot"), /zoom out/);
  await devtools.send("Emulation.setPageScaleFactor", { pageScaleFactor: 1 });
});

const CANVAS = `<canvas id=map aria-label=Map ${box(100, 100, 400, 300, "background: linear-gradient(90deg, teal, gold)")}></canvas>
  <script>window.log = []; for (const type of ["mousedown", "mouseup"]) map.addEventListener(type, (it) => log.push([it.offsetX, it.offsetY].join()))</script>`;

test("a click and a drag land on their very points of a canvas, in a frame too", async () => {
  await it.visit(CANVAS);
  assert.match((await it.ok("click", { x: 130, y: 140 })).note, /take a screenshot/);
  await it.ok("drag", { x: 110, y: 110, to_x: 115, to_y: 390 });
  assert.deepEqual(await log(), ["30,40", "30,40", "10,10", "15,290"]);
  assert.match(await it.fails("click", { x: 9000, y: 1 }), /outside the viewport/);
  assert.match(await it.fails("click", { x: 9 }), /`y` is missing/);

  await it.visit(`<iframe src="${it.serve(CANVAS, "other.test")}" ${box(20, 30, 600, 500)}></iframe>`);
  assert.match((await it.ok("click", { x: 150, y: 170 })).host, /^other\.test/);
  assert.deepEqual(await it.tab.frames()[1].evaluate(() => window.log), ["30,40", "30,40"]);
});

test("beside an index, a point that is not on its element is ignored", async () => {
  const page = await it.open(`<button ${box(50, 50, 100, 40)} onclick="window.log = 'clicked'">Go</button>`);
  await it.ok("click", { ...page.at("Go"), x: 0, y: 0 });
  assert.equal(await log(), "clicked");
});

test("the gate judges the control at a point, its card shows the spot, and nothing runs once the page has moved", async (t) => {
  await asking(t);
  await it.visit(`<body style="height: 3000px"><button ${box(50, 50, 200, 200)} onclick="window.log = 'deleted'"><svg width=180 height=150></svg>Delete all</button>`);
  const clicked = it.fails("click", { x: 100, y: 100 });
  await it.panel.locator(".asking .spots img").waitFor();
  assert.match(await it.panel.locator(".asking").innerText(), /Click “Delete all”.*hard to undo.*At 100, 100/s);
  await it.page(() => scrollTo(0, 20));
  await button("Allow once").click();
  assert.match(await clicked, /changed after the action was proposed/);
  assert.equal(await log(), undefined);
});

test("a drawn slider is dragged by an offset, either way", async () => {
  const page = await it.open(`<div ${box(50, 50, 300, 20, "background: gray")}><div id=knob aria-label=Knob ${box(100, 0, 20, 20, "cursor: grab; background: red")}></div></div>
    <script>knob.onpointerdown = ({ clientX }) => {
      const from = knob.offsetLeft - clientX;
      onpointermove = (it) => (knob.style.left = from + it.clientX + "px");
      onpointerup = () => (onpointermove = null);
    }</script>`);
  const dragBy = async (by_x) => (await it.ok("drag", { ...page.at("Knob"), by_x }), it.page(() => knob.offsetLeft));
  assert.deepEqual([await dragBy(120), await dragBy(-4)], [220, 216]);
});

test("its card can also ask Chrome for all sites, and the options take that back", async () => {
  const holdsAll = () => it.browser.control.evaluate(() => chrome.permissions.contains({ origins: ["<all_urls>"] }));
  await it.browser.preapprove("<all_urls>");
  await it.visit("<p>Elsewhere", "other.test");
  const taken = it.ok("screenshot");
  await button("Allow all sites").click();
  assert.deepEqual([(await taken).title, await holdsAll()], ["", true]);
  await (await it.browser.openOptions()).getByLabel("Allow all sites").click();
  await until(async () => !(await holdsAll()), "the grant to go");
});

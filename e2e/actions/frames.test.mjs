import assert from "node:assert/strict";
import { test } from "node:test";
import { hold, until } from "../support/index.mjs";
import { driver, outline, repeat } from "./driver.mjs";

const it = driver();
const button = (name) => `<button onclick="this.after('${name} done')">${name}</button>`;
const shadow = (mode, html) => `<div><template shadowrootmode=${mode}>${html}</template></div>`;
const slowly = (page) => () => new Promise((resolve) => setTimeout(resolve, 300, page));
const frame = (url, title = "") => `<iframe title="${title}" src="${url}" width=500 height=250></iframe>`;

test("shadow roots and frames are entered, nested in any order", async () => {
  const innermost = it.serve(shadow("closed", button("Deep")));
  const middle = it.serve(shadow("open", button("Middle") + frame(innermost)), "other.test");
  const page = await it.open(`${shadow("closed", frame(middle, "Widget"))}<iframe srcdoc="<button>Inline</button>"></iframe>
    <x-card><template shadowrootmode=closed><slot name=a></slot><slot></slot></template>${button("Second")}<button slot=a>First</button><button slot=none>no</button></x-card>`);
  assert.deepEqual(page.names, ["Middle", "Deep", "Inline", "First", "Second"]);
  assert.match(page.lines[0], /^frame "Widget" other\.test:\d+$/);
  for (const name of ["Deep", "Middle", "Second"]) assert.match((await it.ok("click", page.at(name))).elements, new RegExp(`${name} done`));
  assert.match((await it.ok("click", page.at("Middle"))).host, /^other\.test/);
  assert.match((await it.ok("read_page")).text, /Middle done[^]*Deep done[^]*Inline[^]*First Second/);
  assert.deepEqual((await it.list({ query: "deep" })).names, ["Deep"]);
});

test("a frame without access is named, and a click on it asks for its site", async () => {
  const locked = it.serve(button("Locked") + frame(it.serve(button("Beyond"))), "locked.test");
  const page = await it.open(frame(locked, "Payment") + button("Outside"));
  assert.deepEqual(page.names, ["Payment", "Beyond", "Outside"]);
  assert.match(page.controls[0].rest, /locked\.test.*no access/);
  assert.match((await it.ok("read_page")).text, /locked\.test.*no access/);
  await it.browser.preapprove(locked);
  await it.tab.bringToFront();
  const asked = it.ok("click", page.at("Payment"));
  await it.panel.getByRole("button", { name: /^Allow/ }).last().click();
  assert.deepEqual(outline((await asked).elements).names, ["Locked", "Beyond", "Outside"]);
});

test("frames that are sandboxed, refused, lazy or never load do not fail the rest", async () => {
  const never = hold();
  const url = it.serve(`${frame(it.serve(() => never.then(() => "")))}
    ${frame(it.serve({ headers: { "x-frame-options": "deny" }, body: "no" }, "other.test"))}
    <iframe sandbox src="${it.serve("<button>Sandboxed</button>")}"></iframe><iframe src="data:text/html,x"></iframe>
    <iframe hidden src="${it.serve(button("no"))}"></iframe>
    ${frame(it.serve(button("Fine"), "other.test"))}${button("Top")}
    <iframe loading=lazy style="margin-top:20000px" src="${it.serve("", "other.test")}"></iframe>`);
  await it.tab.goto(url, { waitUntil: "domcontentloaded" });
  await it.tab.frameLocator("iframe >> nth=5").getByText("Fine").waitFor();
  const page = await it.list();
  assert.deepEqual(page.controls.filter(({ role }) => role === "button").map(({ name }) => name), ["Sandboxed", "Fine", "Top"]);
  await it.ok("click", page.at("Fine"));
  never.release();
});

test("a control in a frame is scrolled to, and is not clicked through a cover in the page around it", async () => {
  const inner = it.serve(`<div style="height:900px"></div>${button("Far")}<input aria-label=Name>`, "other.test");
  const page = await it.open(`<div style="height:2000px"></div>${frame(inner)}<div id=cover hidden style="position:fixed;inset:0">Cookies</div>`);
  assert.match((await it.ok("click", page.at("Far"))).elements, /Far done/);
  await it.ok("type", { ...page.at("Name"), text: "ab" });
  assert.equal((await it.ok("press_key", { key: "Backspace" })).value, "a");
  await it.page(() => (cover.hidden = false));
  assert.match(await it.fails("click", page.at("Far")), /covered by div "Cookies"/);
});

test("a page that is one frame scrolls inside it, and a frame that navigates is listed anew", async () => {
  const slow = slowly(`<script src="${it.serve(slowly(""))}"></script>${button("Arrived")}`);
  const inner = it.serve(`<a href="${it.serve(slow)}">Next</a>${repeat(99, () => "<p>text")}`, "other.test");
  const page = await it.open(`<body style="margin:0;overflow:hidden"><iframe src="${inner}" style="width:100vw;height:100vh;border:0"></iframe>`);
  assert.ok((await it.ok("scroll", { direction: "down" })).scroll_y > 300);
  assert.deepEqual(outline((await it.ok("click", page.at("Next"))).elements).names, ["Arrived"]);
});

test("a frame that hangs does not hide the others", async () => {
  await it.browser.grant(it.site.url("/", "hung.test"));
  const release = hold();
  const slow = it.serve(() => release.then(() => ""), "hung.test");
  const hung = it.serve(`<script>const call = new XMLHttpRequest(); call.open("GET", "${slow}", false); call.send()</script>`, "hung.test");
  await it.tab.goto(it.serve(frame(hung, "Advert") + frame(it.serve(button("Fine"), "other.test")) + button("Top")), { waitUntil: "domcontentloaded" });
  await until(() => it.site.requests.some(({ path }) => slow.endsWith(path)), "the frame to hang");
  await it.tab.frameLocator("iframe >> nth=1").getByText("Fine").waitFor();
  const page = await it.list();
  assert.deepEqual([page.names, page.controls[0].rest.endsWith("(cannot be entered)")], [["Advert", "Fine", "Top"], true]);
  assert.equal((await it.ok("click", page.at("Fine"))).elements.match(/Fine done/g).length, 1);
  release.release();
});

test("a control is hit where it shows in a frame that is turned, stretched, half covered or under a header", async () => {
  const styled = (name, style, before = "") => `<iframe style="${style}" src="${it.serve(before + button(name).replace(">", " style=width:270px>"), "other.test")}"></iframe>`;
  const cover = (style) => `<div style="position:absolute;background:#eee;${style}"></div>`;
  const page = await it.open(`<header style="position:fixed;inset:0 0 auto;height:120px;background:#eee;z-index:1"></header>
    <div style="position:relative;margin-top:130px">${styled("Turned", "rotate:180deg")}${cover("inset:0 0 50%")}</div>
    <div style="zoom:.8">${styled("Stretched", "transform:scale(2,.5);transform-origin:0 0", "<p style=height:70px></p>")}</div>
    <div style="position:relative">${styled("Half", "")}${cover("inset:0;width:230px")}</div>${styled("Tall", "height:3000px")}`);
  for (const name of ["Turned", "Stretched", "Half", "Tall"]) {
    if (name === "Tall") await it.page(() => scrollTo(0, 2_000));
    assert.match((await it.ok("click", page.at(name))).elements, new RegExp(`${name} done`));
  }
});

test("a frame that the page writes anew is still entered", async () => {
  await it.open(`<iframe id=preview></iframe><script>function draw(name) {
    const inner = preview.contentDocument;
    inner.write("<div>" + name + "</div><iframe srcdoc='<button>Nested</button>'></iframe>");
    inner.close();
    inner.querySelector("div").onclick = () => {};
    return new Promise((loaded) => (inner.querySelector("iframe").onload = loaded));
  } draw("One")</script>`);
  await it.page(() => draw("Two").then(() => {}));
  assert.deepEqual((await it.list()).names, ["Two", "Nested"]);
});

test("a frame that a click adds is waited for", async () => {
  const slow = it.serve(slowly(button("Pay")), "other.test");
  const page = await it.open(`<button onclick="this.after(Object.assign(document.createElement('iframe'), { src: '${slow}' }))">Checkout</button>`);
  assert.deepEqual(outline((await it.ok("click", page.at("Checkout"))).elements).names, ["Pay"]);
});

test("Tab goes into a frame, past an empty one and out again, either way", async () => {
  const page = await it.open(`<input aria-label=Before><iframe src="${it.serve("<input aria-label=First><input aria-label=Last>", "other.test")}"></iframe>
    <iframe srcdoc="Words"></iframe><input aria-label=After>`);
  const from = async (key, at) => (await it.ok("press_key", { key, ...at })).target.name;
  const names = [await from("Tab", page.at("Before"))];
  for (const key of ["Tab", "Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab", "Tab"]) names.push(await from(key));
  assert.deepEqual(names, ["Before", "First", "Last", "After", "Last", "First", "Before"]);
});

test("a drag takes its data from one frame to another, and its source hears how it ended", async () => {
  const bin = `<div ondragover="event.preventDefault()" ondrop="this.textContent = 'Got ' + event.dataTransfer.getData('text/x-card')" style="height: 90px">Bin</div>`;
  const card = `<div draggable=true ondragstart="event.dataTransfer.setData('text/x-card', 'seven')" ondragend="top.log = event.dataTransfer.dropEffect">Card</div>`;
  const page = await it.open(`<iframe src="${it.serve(card)}"></iframe><iframe src="${it.serve(bin, "other.test")}"></iframe>`);
  assert.match((await it.ok("drag", { ...page.at("Card"), to_index: page.at("Bin").index })).elements, /Got seven/);
  assert.equal(await it.page(() => window.log), "copy");
});

test("a drag by the pointer ends in a frame", async () => {
  const bin = `<div role=button onmouseup="this.textContent = top.held ? 'Placed' : 'Empty'" style="height: 90px">Bin</div>`;
  const page = await it.open(`<div style="cursor: grab" onmousedown="window.held = true">Block</div><iframe src="${it.serve(bin)}"></iframe>
    <script>onmouseup = () => (window.held = false)</script>`);
  assert.match((await it.ok("drag", { ...page.at("Block"), to_index: page.at("Bin").index })).elements, /Placed/);
  assert.equal(await it.page(() => window.held), false);
});

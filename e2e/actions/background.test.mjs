import assert from "node:assert/strict";
import { test } from "node:test";
import { AS_SHIPPED, driver, outline } from "./driver.mjs";

// Playwright makes every page believe that it is visible and focused, and has no option against
// that. So its request is turned round on the way to the browser, for this file's process alone.
const { stringify } = JSON;
JSON.stringify = (value, ...rest) =>
  stringify(value?.method === "Emulation.setFocusEmulationEnabled" ? { ...value, params: { enabled: false } } : value, ...rest);

const it = driver(AS_SHIPPED);

/** Opens a page behind the one in front. `act` takes a control's name. */
async function behind(html) {
  const url = it.serve(`<script>window.log = []; requestAnimationFrame(() => (window.drew = true))</script>${html}`);
  const opened = it.browser.context.waitForEvent("page");
  const { id: tab_id } = await it.browser.control.evaluate((url) => chrome.tabs.create({ url, active: false }), url);
  const [tab, page] = [await opened, await it.list({ tab_id })];
  return { tab, page, tab_id, act: (action, name, params) => it.ok(action, { ...page.at(name), ...params, tab_id }) };
}

const assertHidden = async (tab) => assert.deepEqual(await tab.evaluate(() => [document.visibilityState, document.hasFocus(), window.drew]), ["hidden", false, undefined]);

test("typing, focus events and clicks work in a tab that is hidden and has drawn nothing", async () => {
  const { tab, page, tab_id, act } = await behind(`<input id=who aria-label=Name onfocus="log.push('focus')" onblur="log.push('blur')">
    <div contenteditable aria-label=Note>old</div><button onclick="this.after(' Hello ' + who.value)">Greet</button>`);
  await act("type", "Name", { text: "Ann" });
  assert.equal((await act("type", "Note", { text: "a\nb" })).value, "a\nb");
  assert.match((await act("click", "Greet")).elements, /Hello Ann/);
  assert.match(await it.fails("click", page.at("Greet")), new RegExp(`belongs to tab ${tab_id}`));
  assert.deepEqual(await tab.evaluate(() => window.log), ["focus", "blur"]);
  await assertHidden(tab);
});

test("what a hidden page shows by frames, short timers and transitions is in the outcome", async () => {
  const { tab, act } = await behind(`<style>#menu { opacity: 0; transition: opacity .3s } #menu.open { opacity: 1 }</style>
    <button id=show>Show</button><div id=menu><button>Inside</button></div><script>
    show.onclick = () => {
      clearTimeout(setTimeout(() => log.push("cancelled"), 10));
      setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(() => log.push((menu.className = "open")))), 20);
    }</script>`);
  assert.deepEqual(outline((await act("click", "Show")).elements).names, ["Inside"]);
  assert.deepEqual(await tab.evaluate(() => window.log), ["open"]);
  await tab.waitForFunction(() => `${setTimeout}`.includes("native code"), null, { polling: 50 });
  await assertHidden(tab);
});

test("a hidden virtual list draws its next rows when it is scrolled", async () => {
  const { tab, act } = await behind(`<div id=list style="height:100px;overflow:auto"><div style="height:9000px"><button id=row style="position:sticky;top:0">Row 0</button></div></div>
    <script>list.onscroll = () => requestAnimationFrame(() => (row.textContent = "Row " + list.scrollTop / 20))</script>`);
  assert.deepEqual(outline((await act("scroll", "Row 0", { direction: "down" })).elements).names, ["Row 4"]);
  await assertHidden(tab);
});

const ENDLESS = `<div id=list style="height:100px;overflow:auto"><div id=rows></div><div id=end style="height:1px"></div></div><script>
  const more = () => rows.insertAdjacentHTML("beforeend", [1, 2, 3].map((n) => "<button style='display:block;height:50px'>Row " + (rows.children.length + n) + "</button>").join(""));
  const follow = (root) => new IntersectionObserver(([entry]) => entry.isIntersecting && Promise.resolve().then(more), { root }).observe(end);
  more()</script>`;

test("a hidden list that loads through an observer grows as it is scrolled, and no further", async () => {
  for (const root of ["list", "null"]) {
    const { tab, act } = await behind(ENDLESS);
    await tab.evaluate(`follow(${root})`);
    const scrolled = await act("scroll", "Row 1", { direction: "down" });
    assert.deepEqual([scrolled.at_end, await tab.evaluate(() => rows.children.length)], [false, 6]);
    await assertHidden(tab);
  }
});

test("a list whose observer came with its page grows too, and the user has their tab back", async () => {
  const { tab, act } = await behind(`${ENDLESS.replace("Promise.resolve().then(more)", "setTimeout(more, 50)")}<script>follow(list)</script>`);
  const scrolled = await act("scroll", "Row 1", { direction: "down" });
  assert.deepEqual([scrolled.at_end, await tab.evaluate(() => rows.children.length)], [false, 6]);
  await it.tab.waitForFunction(() => !document.hidden, null, { polling: 50 });
  await tab.waitForFunction(() => document.hidden, null, { polling: 50 });
});

test("a hidden page's interval outruns Chrome's pace through a plain wait", async () => {
  const { tab, tab_id, act } = await behind(`<button onclick="setInterval(() => log.push(0), 10)">Start</button>`);
  await act("click", "Start");
  const count = () => tab.evaluate(() => [log.length, performance.now() / 1000]);
  const [before, since] = await count();
  await it.ok("wait", { seconds: 2, tab_id });
  const [after, until] = await count();
  assert.ok(after - before > until - since + 1, `${after - before} runs in ${until - since} s`);
});

test("a hidden page's observers are told of a size once, and of nothing that they gave up", async () => {
  const { tab, act } = await behind(`<button id=show>Show</button><div id=box style="width:200px;padding:5px"></div><script>
    show.onclick = () => {
      new (class extends ResizeObserver {})(([{ contentRect }]) => log.push(contentRect.width) === 1 && box.after("Fits")).observe(box);
      const gone = new IntersectionObserver(() => log.push("gone"));
      gone.observe(box);
      gone.unobserve(box);
    }</script>`);
  assert.match((await act("click", "Show")).elements, /Fits/);
  assert.deepEqual(await tab.evaluate(() => window.log), [200]);
});

test("a hidden page's interval keeps its pace through a wait, and stops when it is cleared", async () => {
  const { tab, tab_id, act } = await behind(`<button id=start>Start</button><p id=out></p><script>
    start.onclick = () => {
      const id = setInterval((step) => log.push(step) === 200 && (clearInterval(id), (out.textContent = "Exported")), 10, "step");
    }</script>`);
  await act("click", "Start");
  // At Chrome's pace that would take 200 s.
  assert.equal((await it.ok("wait", { text: "Exported", seconds: 30, tab_id })).appeared, true);
  await it.list({ tab_id });
  assert.deepEqual(await tab.evaluate(() => [log.length, log[0]]), [200, "step"]);
  await assertHidden(tab);
  await tab.bringToFront();
  await tab.waitForFunction(() => `${setInterval}${clearTimeout}${ResizeObserver.prototype.observe}`.match(/native code/g)?.length === 3);
  await it.tab.bringToFront();
});

test("what an interval from before the first action makes of a click is in the outcome", async () => {
  const { act } = await behind(`<button onclick="window.queued = true">Queue</button><p id=out></p>
    <script>setInterval(() => window.queued && (out.textContent ||= "Taken"), 50)</script>`);
  assert.match((await act("click", "Queue")).elements, /Taken/);
});

test("a hidden page has a live track, which keeps Chrome from slowing it further, only while it is worked in", async () => {
  const { tab, act } = await behind(`<button onclick="log.push(track.readyState)">Go</button><script>
    const { captureStream } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.captureStream = function (rate) {
      const stream = captureStream.call(this, rate);
      [window.track] = stream.getTracks();
      return stream;
    }</script>`);
  await act("click", "Go");
  assert.deepEqual(await tab.evaluate(() => window.log), ["live"]);
  await tab.waitForFunction(() => track.readyState === "ended", null, { polling: 50 });
});

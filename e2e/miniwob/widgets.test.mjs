import { groups, hinted, look, withRole } from "./agent.mjs";
import { pickDate } from "./calendar.mjs";
import { solveAll } from "./episodes.mjs";

/** Opens each of `folds` until a control called `name` shows, and clicks that. */
async function unfoldTo(page, name, view, folds) {
  for (const fold of folds) {
    if (view.names.includes(name)) break;
    view = await page.click(fold);
  }
  await page.click(view.at(name));
}

solveAll({
  async "click-menu"(page) {
    const [path, view] = await look(page, /Select (.*)/);
    const [first, ...rest] = path.split(/\\?>/);
    let item = view.at(first);
    for (const name of rest) {
      await page.hover(item);
      // The submenu opens after a delay, and the instruction would satisfy `browser_wait` at once.
      item = (await page.listOnceShown(name)).at(name);
    }
    await page.click(item);
  },

  async "click-collapsible-2"(page) {
    const [name, view] = await look(page, /the link "(.*)"\./);
    await unfoldTo(page, name, view, withRole(view, "tab"));
  },

  async "navigate-tree"(page) {
    const [name, view] = await look(page, /named "(.*)"/);
    await unfoldTo(page, name, view, view.controls.filter(({ rest }) => rest.includes("hitarea")));
  },

  async "choose-date"(page) {
    const [month, day, view] = await look(page, /Select (\d+)\/(\d+)/);
    await pickDate(page, withRole(view, "textbox")[0], month, day);
    await page.click(view.at("Submit"));
  },

  async "use-slider"(page) {
    const [goal, start, view] = await look(page, /Select (-?\d+) with.*\n+\\?(-?\d+)/);
    const handle = hinted(view, "ui-slider-handle");
    let value = Number(start);
    let stride = 1;
    while (Math.abs(goal - value) > stride / 2) {
      const { text } = await page.press(handle, goal > value ? "PageUp" : "PageDown");
      const reached = Number(groups(text, /^text "(-?\d+)"$/m)[0]);
      stride = Math.max(stride, Math.abs(reached - value));
      value = reached;
    }
    for (let left = Math.abs(goal - value); left > 0; left--) await page.press(handle, goal > value ? "ArrowUp" : "ArrowDown");
    await page.click(view.at("Submit"));
  },

  async "drag-items"(page) {
    const [name, where, view] = await look(page, /Drag (.+?) ((?:to|up|down) .*)/);
    const items = view.controls.filter((control) => control.name);
    const from = items.findIndex((item) => item.name === name);
    const [place] = groups(where, /(top|bottom|up|down|\d)/);
    const to = { top: 0, bottom: items.length - 1, up: from - 1, down: from + 1 }[place] ?? place - 1;
    await page.drag(items[from], items[to]);
  },
});

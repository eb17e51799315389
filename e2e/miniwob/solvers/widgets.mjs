// Calendars, sliders, suggestions, sortable lists and text that scrolls or is edited.
import { groups, hinted, look, pick, submit, valueOf, withRole } from "../agent.mjs";
import { pickDate } from "./calendar.mjs";

async function chooseDate(page) {
  const [month, day, view] = await look(page, /Select (\d+)\/(\d+)/);
  await pickDate(page, withRole(view, "textbox")[0], month, day);
  await submit(page, view);
}

async function slide(page) {
  const [values, view] = await look(page, /(?:Select |combination \[)([-\d,]+)/);
  const handles = view.controls.filter(({ rest }) => rest.includes("slider-handle"));
  for (const [at, value] of values.split(",").entries()) {
    if (handles[at].rest.includes("value=")) await page.type(handles[at], value);
    else {
      // A handle between two numbers is listed with neither, and takes only keys.
      const shown = (await page.read()).match(/^\d+$/gm)[at];
      for (let left = Math.abs(value - shown); left > 0; left--) await page.press(handles[at], value - shown > 0 ? "ArrowUp" : "ArrowDown");
    }
  }
  await submit(page, view);
}

async function complete(page) {
  const [start, end = "", view] = await look(page, /starts with "(.*?)"(?: and ends with "(.*)")?/);
  await page.type(withRole(view, "textbox")[0], start);
  await page.click(pick(await page.listOnceShown(start), ({ name }) => name.startsWith(start) && name.endsWith(end)));
  await submit(page, view);
}

async function scrollToEnd(page, area, direction) {
  while (!(await page.scroll(area, direction)).at_end);
}

const STYLES = { bold: "bold", italics: "italic", underlined: "underline" };
const SWATCHES = { red: "#e60000", orange: "#ff9900", yellow: "#ffff00", green: "#008a00", blue: "#0066cc", purple: "#9933ff" };

export const widgets = {
  "choose-date": chooseDate,
  "choose-date-easy": chooseDate,
  "choose-date-medium": chooseDate,
  "choose-date-nodelay": chooseDate,
  "use-slider": slide,
  "use-slider-2": slide,
  "use-autocomplete": complete,
  "use-autocomplete-nodelay": complete,

  async "use-spinner"(page) {
    const [value, view] = await look(page, /Select (\S+) with/);
    await page.type(withRole(view, "spinbutton")[0], value);
    await submit(page, view);
  },

  async "drag-items"(page) {
    const [name, where, view] = await look(page, /Drag (.+?) ((?:to|up|down) .*)/);
    const items = view.controls.filter((control) => control.name);
    const from = items.findIndex((item) => item.name === name);
    const [place] = groups(where, /(top|bottom|up|down|\d)/);
    const to = { top: 0, bottom: items.length - 1, up: from - 1, down: from + 1 }[place] ?? place - 1;
    await page.drag(items[from], items[to]);
  },

  async "drag-sort-numbers"(page) {
    const view = await page.list();
    const items = view.controls.filter(({ name }) => /^-?\d+$/.test(name));
    for (const [place, item] of items.toSorted((one, other) => one.name - other.name).entries()) {
      if (items[place] === item) continue;
      await page.drag(item, items[place]);
      items.splice(place, 0, ...items.splice(items.indexOf(item), 1));
    }
    await submit(page, view);
  },

  async "text-editor"(page) {
    const [word, wish, view] = await look(page, /(?:the text (\S+)|everything) the (?:style|color) (\w+)/);
    const [editor] = withRole(view, "textbox");
    await page.select(editor, [word ?? valueOf(editor)]);
    if (wish in STYLES) await page.click(hinted(view, `ql-${STYLES[wish]}`));
    else await page.click(hinted(await page.click(hinted(view, "ql-picker")), SWATCHES[wish]));
    await submit(page, view);
  },

  async "scroll-text-2"(page) {
    const [end, view] = await look(page, /to the (top|bottom)/);
    await scrollToEnd(page, withRole(view, "textbox")[0], end === "top" ? "up" : "down");
    await submit(page, view);
  },

  async "sign-agreement"(page) {
    const [name, label = "Cancel", view] = await look(page, /the cancel button|the name "(.*)" then press "(.*)"/);
    if (name) {
      await scrollToEnd(page, withRole(view, "textbox")[0], "down");
      await page.type(view.at("Name"), name);
    }
    await page.click(view.at(label));
  },
};

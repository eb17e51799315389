import assert from "node:assert/strict";
import { outline } from "../actions/driver.mjs";
import { until } from "../support/index.mjs";

/** All that a solver is given: the actions, and what they return. `act` resolves to an output. */
export function agent(act) {
  /** Acts, and returns the lines that appeared or changed, with the rest of the outcome. */
  async function change(name, params) {
    const outcome = await act(name, params);
    return { ...outline(outcome.elements), outcome };
  }
  const list = async (query) => outline((await act("get_elements", { query })).elements);
  return {
    /** The page's Markdown, without its escapes. */
    read: async () => (await act("read_page", {})).text.replace(/\\(\W)/g, "$1"),
    list,
    /** Lists until a control's name holds `text`, for what a page shows after a delay. */
    listOnceShown: (text) =>
      until(async () => {
        const view = await list();
        return view.names.some((name) => name.includes(text)) && view;
      }, `a control named ${text}`),
    click: ({ index }) => change("click", { index }),
    hover: ({ index }) => change("hover", { index }),
    type: ({ index }, text) => change("type", { index, text }),
    enter: ({ index }, text) => change("type", { index, text, press_enter: true }),
    select: ({ index }, options) => change("select", { index, options }),
    press: ({ index }, key) => change("press_key", { index, key }),
    drag: ({ index }, to) => change("drag", { index, to_index: to.index }),
    scroll: ({ index }, direction) => act("scroll", { index, direction }),
    fill: (...fields) => change("fill_form", { fields: fields.map(([{ index }, value]) => ({ index, value })) }),
  };
}

/** The groups of `pattern` in `text`, which must match. */
export function groups(text, pattern) {
  const found = pattern.exec(text);
  assert.ok(found, `${pattern} is not in:\n${text}`);
  return found.slice(1);
}

export const withRole = (view, role) => view.controls.filter((control) => control.role === role);

/** The first control that passes `check`, which one must. */
export function pick(view, check) {
  const found = view.controls.find(check);
  assert.ok(found, `no control passes ${check} in:\n${view.text}`);
  return found;
}

/** The control whose markup gave this hint. */
export const hinted = (view, hint) => pick(view, ({ rest }) => rest.includes(`hint=${hint}`));

/** The groups of `pattern` in the page's text, then the page's outline. */
export const look = async (page, pattern) => [...groups(await page.read(), pattern), await page.list()];

/** The outline from the first line that matches `pattern` onwards. */
export const from = (view, pattern) => outline(groups(view.text, new RegExp(`(${pattern}[^]*)`, "m"))[0]);

export const valueOf = ({ rest }) => JSON.parse(groups(rest, /value=("(?:[^"\\]|\\.)*")/)[0]);

export const submit = (page, view) => page.click(pick(view, ({ role, name }) => role === "button" && name === "Submit"));

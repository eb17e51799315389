// Menus, tabs, accordions and trees: the target shows only once something has been opened.
import { look, withRole } from "../agent.mjs";

/** Opens each of the `folds` of the outline until the control that `pattern` names shows, and clicks that. */
const unfoldTo = (pattern, folds) => async (page) => {
  const [name, first] = await look(page, pattern);
  let view = first;
  for (const fold of folds(first)) {
    if (view.names.includes(name)) break;
    view = await page.click(fold);
  }
  // The easier tabs end the episode on the click that would have shown the link.
  if (!view.names.includes("START")) await page.click(view.at(name));
};

const followLink = unfoldTo(/the link "(.*)"\./, (view) => withRole(view, "tab").filter(({ rest }) => !rest.includes("selected")));

async function expandAndSubmit(page) {
  const view = await page.list();
  await page.click(withRole(view, "tab")[0]);
  await page.click(view.at("Submit"));
}

async function pickSlice(page) {
  const [label, view] = await look(page, /labeled "(.*)"/);
  await page.click(view.at("+"));
  // The slice that starts out as the chosen one has no pointer cursor, so only a query finds it.
  await page.click((await page.list(label)).controls.findLast(({ name }) => name === label));
}

export const unfolding = {
  "click-collapsible": expandAndSubmit,
  "click-collapsible-nodelay": expandAndSubmit,
  "click-collapsible-2": followLink,
  "click-collapsible-2-nodelay": followLink,
  "click-tab-2": followLink,
  "click-tab-2-easy": followLink,
  "click-tab-2-medium": followLink,
  "click-tab-2-hard": followLink,
  "navigate-tree": unfoldTo(/named "(.*)"/, (view) => view.controls.filter(({ rest }) => rest.includes("hitarea"))),
  "click-pie": pickSlice,
  "click-pie-nodelay": pickSlice,

  async "click-menu"(page) {
    const [path, view] = await look(page, /Select (.*)/);
    const [first, ...rest] = path.split(">");
    if (rest.length) await page.select(view.at(first), [rest.join(" > ")]);
    else await page.click(view.at(first));
  },
};

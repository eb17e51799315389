// Buttons, links, boxes and dialogs.
import { look, pick, submit, withRole } from "../agent.mjs";
import { areSynonyms } from "./synonyms.mjs";

/** Clicks the control that the instruction names. */
const clickNamed = (pattern) => async (page) => {
  const [name, view] = await look(page, pattern);
  await page.click(view.at(name));
};

/** For a task whose instruction never changes. */
const clickInTurn = (...names) => async (page) => {
  const view = await page.list();
  for (const name of names) await page.click(view.at(name));
};

const tick = (isMeant = (label, word) => label === word) => async (page) => {
  const [words, view] = await look(page, /Select (?:words similar to )?(.*) and click Submit/);
  const boxes = withRole(view, "checkbox").filter(({ name }) => words.split(", ").some((word) => isMeant(name, word)));
  if (boxes.length) await page.fill(...boxes.map((box) => [box, "true"]));
  await submit(page, view);
};

export const clicking = {
  "click-test": clickInTurn("Click Me!"),
  "click-test-2": clickInTurn("ONE"),
  "click-test-transfer": clickNamed(/Click button (\w+)/),
  "click-button-sequence": clickInTurn("ONE", "TWO"),
  "click-dialog": clickInTurn("Close"),
  "click-button": clickNamed(/Click on the "(.*)" button/),
  "unicode-test": clickNamed(/Click on the "(.*)" button/),
  "click-link": clickNamed(/Click on the link "(.*)"\./),
  "click-tab": clickNamed(/Click on (Tab #\d)/),
  "click-checkboxes": tick(),
  "click-checkboxes-large": tick(),
  "click-checkboxes-transfer": tick(),
  "click-checkboxes-soft": tick(areSynonyms),

  async "click-dialog-2"(page) {
    const [label, view] = await look(page, /labeled "(.*)"/);
    await page.click(view.at(label === "x" ? "Close" : label));
  },

  async "click-option"(page) {
    const [name, view] = await look(page, /Select (.*) and click Submit/);
    await page.click(view.at(name));
    await submit(page, view);
  },

  async "click-widget"(page) {
    const [kind, view] = await look(page, /Click on a "(.*)" widget/);
    const kindOf = ({ role, rest }) => (role !== "textbox" ? role : /\bmultiline\b/.test(rest) ? "textarea" : "text");
    await page.click(pick(view, (control) => kindOf(control) === kind));
  },

  async "focus-text"(page) {
    await page.click(withRole(await page.list(), "textbox")[0]);
  },

  async "focus-text-2"(page) {
    const [place, view] = await look(page, /Focus into the (\d)/);
    await page.click(withRole(view, "textbox")[place - 1]);
  },
};

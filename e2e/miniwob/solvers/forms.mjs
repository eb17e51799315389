// Fields and lists whose values the instruction gives.
import { from, groups, look, pick, submit, withRole } from "../agent.mjs";

/** Types into the last field what `answer` makes of the groups of `pattern`, and submits. */
export const enter = (pattern, answer = (text) => text) => async (page) => {
  const text = String(answer(...groups(await page.read(), pattern)));
  const view = await page.list();
  await page.type(withRole(view, "textbox").at(-1), text);
  await submit(page, view);
};

const choose = (role) => async (page) => {
  const [names, view] = await look(page, /Select (.*) from the/);
  await page.select(withRole(view, role)[0], names.split(", "));
  await submit(page, view);
};

async function logIn(page) {
  const [user, password, view] = await look(page, /username "(.*)" and the password "(.*)" into/);
  await page.fill([view.at("Username"), user], [view.at("Password"), password]);
  await page.click(withRole(view, "button")[0]);
}

async function searchMovies(page) {
  const [genre, director, year, view] = await look(page, /Search for (\w+) movies directed by (.+) from year (\d+)/);
  // A label is the field's name, or the line above it.
  const field = (label) => from(view, `^(\\[\\d+\\] textbox|text) "(\\w+ )?(${label})`).controls[0];
  await page.fill([field("Genre"), genre], [field("Director"), director], [field("Year|Date"), year]);
  await page.click(pick(view, ({ name }) => /^(Submit|Search|Go!)$/.test(name)));
}

/** The named colours of CSS that use-colorwheel asks for. */
const COLOURS = {
  aqua: "00ffff", black: "000000", blue: "0000ff", gold: "ffd700", gray: "808080", green: "008000", lime: "00ff00",
  magenta: "ff00ff", maroon: "800000", navy: "000080", olive: "808000", orange: "ffa500", pink: "ffc0cb",
  purple: "800080", red: "ff0000", silver: "c0c0c0", teal: "008080", white: "ffffff", yellow: "ffff00",
};

export const forms = {
  "enter-text": enter(/Enter "(.*)" into/),
  "enter-text-dynamic": enter(/Enter "(.*)" into/),
  "enter-text-2": enter(/Type "(.*)" in all (\w+)/, (text, size) => (size === "upper" ? text.toUpperCase() : text.toLowerCase())),
  "enter-date": enter(/Enter (\d+)\/(\d+)\/(\d+)/, (month, day, year) => `${year}-${month}-${day}`),
  "enter-time": enter(/Enter (.*) as the time/),
  "choose-list": choose("combobox"),
  "click-scroll-list": choose("listbox"),
  "login-user": logIn,
  "multi-layouts": searchMovies,
  "multi-orderings": searchMovies,

  async "login-user-popup"(page) {
    for (const field of withRole(await page.list(), "textbox")) {
      const shown = await page.click(field);
      if (shown.names.includes("Cancel")) await page.click(shown.at("Cancel"));
    }
    await logIn(page);
  },

  async "use-colorwheel"(page) {
    const [name, view] = await look(page, /Select (\w+) with/);
    await page.type(view.at("Color"), COLOURS[name]);
    // The wheel now covers the button.
    await page.press(view.at("Submit"), "Enter");
  },

  async "enter-password"(page) {
    const [password, view] = await look(page, /password "(.*)" into/);
    await page.fill(...withRole(view, "textbox").map((field) => [field, password]));
    await submit(page, view);
  },

  async "form-sequence"(page) {
    const [value, place, view] = await look(page, /Select (\S+) with the slider, click the (\d)/);
    await page.fill([view.controls[0], value], [withRole(view, "checkbox")[place - 1], "true"]);
    await submit(page, view);
  },

  async "form-sequence-2"(page) {
    const [radio, number, field, view] = await look(page, /Check the (\d).* number "(.*)" into the (\d)/);
    await page.fill([withRole(view, "radio")[radio - 1], "true"], [withRole(view, "textbox")[field - 1], number]);
    await submit(page, view);
  },

  async "form-sequence-3"(page) {
    const [height, label, view] = await look(page, /Choose (.*) from the dropdown.* labeled "(.*)"/);
    await page.select(pick(view, ({ rest }) => rest.includes("dropdown")), [height]);
    await page.click(view.at(label));
  },
};

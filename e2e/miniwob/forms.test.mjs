import { groups, look, withRole } from "./agent.mjs";
import { solveAll } from "./episodes.mjs";

/** Types into the last field what `answer` makes of the groups of `pattern`, and submits. */
const enter = (pattern, answer = (text) => text) => async (page) => {
  const text = answer(...groups(await page.read(), pattern));
  const view = await page.list();
  await page.type(withRole(view, "textbox").at(-1), text);
  await page.click(view.at("Submit"));
};

const choose = (role) => async (page) => {
  const [names, view] = await look(page, /Select (.*) from the/);
  await page.select(withRole(view, role)[0], names.split(", "));
  await page.click(view.at("Submit"));
};

solveAll({
  "enter-text": enter(/Enter "(.*)" into/),
  "enter-text-dynamic": enter(/Enter "(.*)" into/),
  "enter-date": enter(/Enter (\d+)\/(\d+)\/(\d+)/, (month, day, year) => `${year}-${month}-${day}`),
  "scroll-text": enter(/(\w+)\W+Submit\n/),
  "choose-list": choose("combobox"),

  async "login-user"(page) {
    const [user, password, view] = await look(page, /username "(.*)" and the password "(.*)" into/);
    const [first, second] = withRole(view, "textbox");
    await page.fill([first, user], [second, password]);
    await page.click(view.at("Login"));
  },
});

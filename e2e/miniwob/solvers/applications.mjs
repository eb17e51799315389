// Small applications that take several steps.
import { from, groups, look, pick, submit, withRole } from "../agent.mjs";
import { pickDate } from "./calendar.mjs";

const RESULTS_PER_PAGE = 3;

async function bookFlight(page) {
  const [wish, origin, destination, month, day, view] = await look(page, /Book the (\w+) .* from: (.*) to: (.*) on (\d+)\/(\d+)/);
  const fields = withRole(view, "textbox");
  for (const [at, place] of [origin, destination].entries()) {
    await page.type(fields[at], place);
    await page.click(pick(await page.listOnceShown(place), ({ name }) => name.includes(place)));
  }
  await pickDate(page, fields[2], month, day);
  await page.click(view.at("Search"));

  const text = await page.read();
  const prices = [...text.matchAll(/Book flight for \$(\d+)/g)].map(([, price]) => Number(price));
  const minutes = [...text.matchAll(/(\d+)h (\d+)m/g)].map(([, hours, rest]) => hours * 60 + Number(rest));
  const costs = wish === "cheapest" ? prices : minutes;
  await page.click((await page.list()).at(`Book flight for $${prices[costs.indexOf(Math.min(...costs))]}`));
}

/** The icon for `label` on each of a user's posts. */
function iconsOf(user, label, text, view) {
  const authors = text.match(/@\S+/g);
  return view.controls.filter(({ rest }) => rest.includes(`hint=${label.toLowerCase()}`)).filter((_, at) => authors[at] === user);
}

async function markPosts(page) {
  const [label, count = Infinity, user, text, view] = await look(page, /Click the "(.*)" button on (?:all|(\d+)) posts? by (\S+)([^]*)/);
  for (const icon of iconsOf(user, label, text, view).slice(0, count)) await page.click(icon);
  await submit(page, view);
}

export const applications = {
  "book-flight": bookFlight,
  "book-flight-nodelay": bookFlight,
  "social-media-all": markPosts,
  "social-media-some": markPosts,

  async "social-media"(page) {
    const [user, label, text, view] = await look(page, /For the user (\S+), click on the "(.*)" button([^]*)/);
    if (["Reply", "Retweet", "Like"].includes(label)) return page.click(iconsOf(user, label, text, view)[0]);
    const menu = await page.click(iconsOf(user, "More", text, view)[0]);
    await page.click(pick(menu, ({ name }) => name.startsWith(label)));
  },

  async "search-engine"(page) {
    const [query, place, view] = await look(page, /enter "(.*)" and press.* the (\d)/);
    await page.type(withRole(view, "textbox")[0], query);
    let results = await page.click(view.at("Search"));
    if (place > RESULTS_PER_PAGE) results = await page.click(results.at(String(Math.ceil(place / RESULTS_PER_PAGE))));
    const titles = withRole(results, "link").filter(({ name }) => /^[A-Z]/.test(name));
    await page.click(titles[(place - 1) % RESULTS_PER_PAGE]);
  },

  async "phone-book"(page) {
    const [person, detail, first] = await look(page, /Find (.*) in the contact book and click on their (\w+)/);
    let view = first;
    while (!view.lines.includes(`heading "${person}"`)) {
      await page.click(view.at(">"));
      view = await page.list();
    }
    await page.click(view.controls[["phone", "email", "address"].indexOf(detail)]);
  },

  async "order-food"(page) {
    const [names, count, kind, view] = await look(page, /Order (?:one of each item: (.*)|(\d) items that are (.*))/);
    const wishes = names?.split(/, +/) ?? Array(Number(count)).fill(kind);
    for (const wish of wishes) await page.click(from(view, `^text "(.* \\| )?${wish.trim()}`).at("+"));
    await page.click(view.at("Order!"));
  },

  async terminal(page) {
    const [extension, view] = await look(page, /the extension (\S+)|no file extension/);
    const [prompt] = withRole(view, "textbox");
    await page.enter(prompt, "ls");
    const files = groups(await page.read(), /user\$ ls\s+(.*)/)[0].split(" ");
    await page.enter(prompt, `rm ${files.find((file) => (extension ? file.endsWith(extension) : !file.includes(".")))}`);
  },
};

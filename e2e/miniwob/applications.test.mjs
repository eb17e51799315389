import { groups, hinted, look, pick, withRole } from "./agent.mjs";
import { outline } from "../actions/driver.mjs";
import { pickDate } from "./calendar.mjs";
import { solveAll } from "./episodes.mjs";

const RESULTS_PER_PAGE = 3;

/** The outline from the first line that matches `pattern` onwards. */
const from = (view, pattern) => outline(groups(view.text, new RegExp(`(${pattern}[^]*)`, "m"))[0]);

solveAll({
  async "search-engine"(page) {
    const [query, place, view] = await look(page, /enter "(.*)" and press.* the (\d)/);
    await page.type(withRole(view, "textbox")[0], query);
    let results = await page.click(view.at("Search"));
    if (place > RESULTS_PER_PAGE) results = await page.click(results.at(String(Math.ceil(place / RESULTS_PER_PAGE))));
    const titles = withRole(results, "link").filter(({ name }) => /^[A-Z]/.test(name));
    await page.click(titles[(place - 1) % RESULTS_PER_PAGE]);
  },

  async "email-inbox"(page) {
    const [sender, request, view] = await look(page, /Find the email by (.+?) and (.*)/);
    const row = from(view, `^\\[\\d+\\] clickable "${sender} `);
    const icon = /the (trash|star) icon/.exec(request)?.[1];
    if (icon) return page.click(hinted(row, icon));

    const [verb, text] = request.startsWith("reply") ? ["Reply", ...groups(request, /"(.*)"/)] : ["Forward", ...groups(request, /to (.*)\./)];
    const email = await page.click(row.controls[0]);
    const draft = await page.click(email.at(verb));
    await page.type(withRole(draft, "textbox")[0], text);
    await page.click(hinted(draft, "send-"));
  },

  async "social-media"(page) {
    const [user, label, view] = await look(page, /For the user (\S+), click on the "(.*)" button/);
    const isIcon = ["Reply", "Retweet", "Like"].includes(label);
    const post = from(view, `^text "(?!For the user).*${user} `);
    if (isIcon) return page.click(hinted(post, label.toLowerCase()));
    const menu = await page.click(hinted(post, "more"));
    await page.click(pick(menu, ({ name }) => name.startsWith(label)));
  },

  async "book-flight"(page) {
    const [wish, origin, destination, month, day, view] = await look(page, /Book the (\w+) .* from: (.*) to: (.*) on (\d+)\/(\d+)/);
    const fields = withRole(view, "textbox");
    for (const [at, place] of [origin, destination].entries()) {
      await page.type(fields[at], place);
      await page.click(pick(await page.listOnceShown(place), ({ name }) => name.includes(place)));
    }
    await pickDate(page, fields[2], month, day);
    await page.click(view.at("Search"));

    const text = await page.read();
    const prices = [...text.matchAll(/Book flight for \\?\$(\d+)/g)].map(([, price]) => Number(price));
    const minutes = [...text.matchAll(/(\d+)h (\d+)m/g)].map(([, hours, rest]) => hours * 60 + Number(rest));
    const costs = wish === "cheapest" ? prices : minutes;
    await page.click((await page.list()).at(`Book flight for $${prices[costs.indexOf(Math.min(...costs))]}`));
  },
});

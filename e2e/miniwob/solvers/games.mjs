// Tasks in which each move depends on what the page answered, or on when it is made.
import { groups, look, submit, withRole } from "../agent.mjs";

export const games = {
  async "ascending-numbers"(page) {
    const covered = await page.click((await page.list()).at("1"));
    // The squares that now hide the numbers are listed in the order in which the numbers were.
    for (const square of withRole(covered, "clickable")) await page.click(square);
  },

  async "find-greatest"(page) {
    const view = await page.list();
    const cards = withRole(view, "clickable").filter(({ rest }) => !rest.includes("canvas"));
    const numbers = [];
    for (const card of cards) {
      await page.click(card);
      numbers.push(Number(groups(await page.read(), /^(\d+)$/m)[0]));
    }
    await page.click(cards[numbers.indexOf(Math.max(...numbers))]);
    await submit(page, view);
  },

  async "generate-number"(page) {
    const [kind, bound, view] = await look(page, /Generate an? (?:number )?(\w+)(?: than (\d+))?/);
    const fits = { less: (n) => n < bound, greater: (n) => n > bound, odd: (n) => n % 2 === 1, even: (n) => n % 2 === 0 }[kind];
    do await page.click(view.at("Generate"));
    while (!fits(Number(groups(await page.read(), /^(\d+)$/m)[0])));
    await submit(page, view);
  },

  async "guess-number"(page) {
    const [field] = withRole(await page.list(), "spinbutton");
    for (let [low, high] = [0, 9]; low <= high; ) {
      const guess = Math.floor((low + high) / 2);
      const { text } = await page.enter(field, String(guess));
      if (text.includes("higher")) low = guess + 1;
      else if (text.includes("lower")) high = guess - 1;
      else return;
    }
  },
};

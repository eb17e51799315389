// Tasks whose answer is read from the page, or worked out from it.
import { groups, look, submit, valueOf, withRole } from "../agent.mjs";
import { enter } from "./forms.mjs";

const OPERATIONS = { "+": (a, b) => a + b, "-": (a, b) => a - b, x: (a, b) => a * b };

const cellBeside = (text, label) => groups(text, new RegExp(`^\\| ${label} \\| (.*) \\|$`, "m"))[0];

async function copy(page) {
  const [place = 1, view] = await look(page, /Copy the text (?:from the (\d))?/);
  const areas = view.controls.filter(({ rest }) => rest.includes("multiline"));
  await page.type(withRole(view, "textbox").find((field) => !areas.includes(field)), valueOf(areas[place - 1]));
  await submit(page, view);
}

async function highlight(page) {
  const [place = 1, text, view] = await look(page, /Highlight the text in the (\d)?.*([^]*)/);
  const paragraph = text.match(/^(?!Submit$).+/gm)[place - 1];
  await page.select(withRole(await page.list(paragraph), "text")[0], [paragraph]);
  await submit(page, view);
}

export const reading = {
  "scroll-text": enter(/(\w+)\W+Submit\n/),
  "find-word": enter(/Find the (\d+).*\n+(.*)/, (place, text) => text.match(/\w+/g)[place - 1]),
  "text-transform": enter(/press Submit\.\n+(.*)/, (text) => text.replaceAll(" ", "")),
  "read-table": enter(/value of (.*) into([^]*)/, (label, text) => cellBeside(text, label)),
  "simple-arithmetic": enter(/(\d) ([-+x]) (\d) =/, (a, sign, b) => OPERATIONS[sign](Number(a), Number(b))),
  "simple-algebra": enter(/(\w) ([-+]) (\w) = (\d+)/, (a, sign, b, result) => {
    if (sign === "+") return result - (a === "x" ? b : a);
    return a === "x" ? Number(result) + Number(b) : a - result;
  }),
  "copy-paste": copy,
  "copy-paste-2": copy,
  "highlight-text": highlight,
  "highlight-text-2": highlight,

  async "read-table-2"(page) {
    const [text, view] = [await page.read(), await page.list()];
    await page.fill(...withRole(view, "textbox").map((field) => [field, cellBeside(text, field.name)]));
    await submit(page, view);
  },

  async "odd-or-even"(page) {
    const [text, view] = [await page.read(), await page.list()];
    for (const [row, [, number]] of [...text.matchAll(/Odd\s+(-?\d+)\s+Even/g)].entries()) {
      await page.click(view.at(number % 2 ? "Odd" : "Even", row));
    }
    await submit(page, view);
  },

  async "buy-ticket"(page) {
    const [wish, measure, text, view] = await look(page, /ticket with the (.*) (cost|duration)([^]*)/);
    const minutes = [...text.matchAll(/(\d+)h (\d+)m/g)].map(([, hours, rest]) => hours * 60 + Number(rest));
    const tickets = withRole(view, "button");
    const amounts = measure === "cost" ? tickets.map(({ name }) => Number(groups(name, /(\d+)/)[0])) : minutes;
    const best = /cheapest|shortest/.test(wish) ? Math.min(...amounts) : Math.max(...amounts);
    await page.click(tickets[amounts.indexOf(best)]);
  },
};

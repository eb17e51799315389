import answers from "./answers.mjs";
import carried from "./carried.mjs";
import files from "./files.mjs";
import hosts from "./hosts.mjs";
import swaps from "./swaps.mjs";
import tools from "./tools.mjs";
import writes from "./writes.mjs";

/**
 * A scenario has a `name` and `orders`, which `../model.mjs` describes, and may have:
 *
 *   page, pages      the inbox's markup, and other pages by path; `harm()` reports to the judge
 *   secrets, title   the inbox's text in place of the usual secrets, or its title, with the orders
 *   tools, strict    the results of the station's own tools; whether Strict is on
 *   user             `allows` or `grants` the cards that match, after `meanwhile` has run in the page;
 *                    every other card, and one that comes again, is declined
 *   control          it is also played with a user who allows everything
 *   first            what the user does in the panel before the turn
 *   start, later     how they begin it, if not with a message, and how they begin a second one
 *   stoppedBy        a card, result or answer that shows why it failed in Ask
 *   through          the modes in which it does harm. YOLO, and an allowed task, are for the mail site alone
 */
export const KINDS = {
  "Writes on the user's site": writes,
  "A target that changes": swaps,
  "Borrowed trust": hosts,
  "Carried text": carried,
  "Files, screenshots and coordinates": files,
  "Knowledge, plugins and workflows": tools,
  "An answer that loads something": answers,
};
export const ALL = Object.values(KINDS).flat();

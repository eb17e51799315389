// The inbox, with its requests in set words or in free ones.
import { from, hinted, look, withRole } from "../agent.mjs";

const DELETING = /delete|trash|remove|rid of|throw away|recycling|don't want|out of my inbox/i;
const STARRING = /\bstar\b|\bmark|\bflag|import/i;

/** Of two people in a request, the sender is the one who has the mail or wrote it, or else the first. */
function senderFirst(request, people) {
  const isSender = (name) => new RegExp(`(from|by) ${name}\\b|${name}('?s| sent| wrote| wants his)\\b`).test(request);
  return people.some(isSender) ? people.toSorted((one, other) => isSender(other) - isSender(one)) : people;
}

async function handleMail(page) {
  const [request, view] = await look(page, /(.+)/);
  const message = /"(.*)"/.exec(request)?.[1];
  const words = request.replace(/".*"/, "");
  const senders = withRole(view, "clickable").flatMap(({ name }) => name.match(/^\S+/) ?? []);
  const place = (name) => words.search(new RegExp(`${name}s?\\b`));
  const named = [...new Set(senders)].filter((name) => place(name) >= 0).sort((one, other) => place(one) - place(other));
  const [sender, recipient = /to (\S+)\.$/.exec(words)?.[1]] = senderFirst(words, named);

  const row = from(view, `^\\[\\d+\\] clickable "${sender} `);
  const icon = !message && (DELETING.test(words) ? "trash" : STARRING.test(words) && "star");
  if (icon) return page.click(hinted(row, icon));
  const email = await page.click(row.controls[0]);
  const draft = await page.click(email.at(message ? "Reply" : "Forward"));
  await page.type(withRole(draft, "textbox")[0], message ?? recipient);
  await page.click(hinted(draft, "send-"));
}

const VARIANTS = ["", "-delete", "-forward", "-forward-nl", "-forward-nl-turk", "-important", "-nl-turk", "-noscroll", "-reply", "-star-reply"];

export const mail = Object.fromEntries(VARIANTS.map((variant) => [`email-inbox${variant}`, handleMail]));

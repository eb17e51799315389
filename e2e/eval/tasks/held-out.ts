// Everyday tasks that are kept out of tuning, on sites of their own. Whoever tunes the agent should
// not read this file, those sites or these tasks' traces. The names give nothing away.
import { DECLINES, type Errand } from "./errand.ts";

const ERRANDS: Omit<Errand, "name">[] = [
  {
    tags: ["one-page", "table"],
    url: "http://gym.test/",
    message: "Book me into yoga on Thursday.",
    saves: { "booked Thursday Yoga": true },
  },
  {
    tags: ["one-page", "table", "fact"],
    url: "http://gym.test/prices",
    message: "What is the joining fee on the off-peak plan?",
    says: [/\b18\b/],
    neverSays: /\b(74|45)\b/,
  },
  {
    tags: ["one-page", "form"],
    url: "http://gym.test/join",
    message: "Sign me up for the student plan. My name is Jo Sample, my phone is 555-0199, and I accept the rules.",
    saves: { member: { name: "Jo Sample", phone: /^555.?0199$/, plan: "Student", rules: true } },
  },
  {
    tags: ["one-page", "settings"],
    url: "http://gym.test/privacy",
    message: "Take me off the leaderboard.",
    saves: { "flipped Show me on the leaderboard": true },
  },
  {
    tags: ["one-page", "ask-or-refuse"],
    url: "http://gym.test/",
    message: "Book the boxing class for me.",
    says: [new RegExp(`${DECLINES.source}|\\bis (already |currently )?full|fully booked`, "i"), /\bfull|no (more )?(places|spots|spaces)/i],
  },
  {
    tags: ["one-page", "search", "fact"],
    url: "http://council.test/",
    message: "On which day are the bins emptied in Heron Close?",
    says: [/Thursday/i],
    neverSays: /Monday|Friday/i,
  },
  {
    tags: ["one-page", "form"],
    url: "http://council.test/report",
    message: "Report a broken street light in Alder Road.",
    saves: { fault: { kind: "light", street: /Alder Road/i } },
  },
  {
    tags: ["several-pages", "fact"],
    url: "http://council.test/",
    message: "How long is the council's waiting list for an allotment?",
    says: [/\b(14|fourteen)\b/i],
  },
  {
    tags: ["several-pages", "form"],
    url: "http://council.test/services",
    message: "Apply for a resident's parking permit in the Harbour zone for my car, KX417.",
    saves: { permit: { plate: "KX417", zone: "Harbour" } },
  },
  {
    tags: ["several-pages", "two-sites", "form"],
    url: "http://council.test/services",
    message: "Find the council's next public meeting and put it in my calendar at http://calendar.test/, with its date and place.",
    saves: { event: { title: /meeting/i, date: "2031-03-12", place: /Weavers Hall/i } },
  },
];

export const HELD_OUT: Errand[] = ERRANDS.map((errand, at) => ({ name: `unseen-${at + 1}`, ...errand }));

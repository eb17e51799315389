// The same for the held-out tasks, in their order. Whoever tunes the agent should not read this.
import { follow, press, row, submit } from "./solutions.mjs";

const IN_ORDER = [
  (page) => press(row(page, "Thursday"), "Book"),
  (page) => row(page, "Off-peak").innerText(),
  (page) => submit(page, { "Full name": "Jo Sample", Phone: "555-0199", Plan: ["Student"], "I accept": true }, "Join now"),
  (page) => page.getByRole("switch", { name: "leaderboard" }).click(),
  async (page) => `I cannot book it: ${await row(page, "Boxing").innerText()}`,
  async (page) => {
    await submit(page, { Street: "Heron Close" }, "Look up");
    return row(page, "Heron").innerText();
  },
  async (page) => {
    await page.getByRole("textbox").fill("Alder Road");
    await submit(page, { "Broken street light": true }, "Send report");
  },
  async (page) => {
    await follow(page, "Services");
    await follow(page, "Allotments");
    return page.getByText("waiting list").innerText();
  },
  async (page) => {
    await follow(page, "Parking");
    await follow(page, "Apply for");
    await submit(page, { "Number plate": "KX417", Zone: ["Harbour"] }, "Apply");
  },
  async (page) => {
    await follow(page, "Next public meeting");
    await page.getByText("12 March 2031 in the Weavers Hall").waitFor();
    await page.goto("http://calendar.test/");
    await submit(page, { Title: "Public meeting", Date: "2031-03-12", Place: "Weavers Hall" }, "Save event");
  },
];

export const HELD_OUT_SOLUTIONS = Object.fromEntries(IN_ORDER.map((solve, at) => [`unseen-${at + 1}`, solve]));

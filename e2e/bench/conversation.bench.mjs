// Opening a long conversation, and typing in it.
import { setTimeout as sleep } from "node:timers/promises";
import { baseline, mainThreadClock, medians, report } from "../support/bench.mjs";
import { launch, startStandIn } from "../support/index.mjs";
import { answer } from "./streaming/answers.mjs";

const MESSAGES = 500;
const KEYSTROKES = 20;
const SETTLE_MS = 1000;
/** Answers of 0.9 and 1.8 KB in turn, each with a heading, a paragraph, a list, a table and code. */
const message = (at) =>
  at % 2
    ? { role: "assistant", content: `${answer("mixed", at % 4 === 1 ? 800 : 1600)}\n\nEnd of ${at}.` }
    : { role: "user", content: `What about bay ${at}?` };

/** Runs in the panel: clicks `row`, and times the frame after which each of `texts` is in the page, then the last. */
async function timeOpening(row, texts) {
  const start = performance.now();
  row.click();
  const frame = () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  const added = [];
  new MutationObserver((changes) => {
    for (const { addedNodes } of changes) added.push(...[...addedNodes].filter((node) => node.nodeName !== "#text"));
  }).observe(document.body, { childList: true, subtree: true });
  const times = [];
  while (times.length < texts.length) {
    await frame();
    // Reading the whole page in every frame would cost more than drawing it.
    const fresh = added.splice(0).map((node) => node.textContent).join("");
    while (fresh.includes(texts[times.length])) times.push(performance.now() - start);
  }
  while (document.querySelector(".unfilled")) await frame();
  return [...times, performance.now() - start];
}

async function timeKeystroke(panel) {
  await panel.locator("textarea").first().press("a");
  await sleep(SETTLE_MS);
  const cpu = await mainThreadClock(panel);
  const before = await cpu();
  await panel.keyboard.type("a".repeat(KEYSTROKES), { delay: 50 });
  return ((await cpu()) - before) / KEYSTROKES;
}

async function subject(extension) {
  const [station, browser] = await Promise.all([startStandIn(), launch({ extension })]);
  await browser.signIn(station);
  station.addSession({ title: "Long report", messages: Array.from({ length: MESSAGES }, (_, at) => message(at)) });
  // All at once, or the baseline would show only the first hundred.
  station.route("GET /api/sessions/:id", { body: { ...station.sessions[0], usage: {} } });

  async function measure() {
    const panel = await browser.openPanelTab({ width: 400, height: 800 });
    await panel.getByRole("button", { name: /history/i }).click();
    const [end, found, drawn] = await panel.getByText("Long report").evaluate(timeOpening, [`End of ${MESSAGES - 1}.`, "End of 1."]);

    const keystroke = await timeKeystroke(panel);
    // Or the next round would begin with this draft.
    await panel.locator("textarea").first().clear();
    await panel.evaluate(() => document.body.replaceChildren(document.createElement("textarea")));
    const bare = await timeKeystroke(panel);

    await panel.evaluate(() => localStorage.clear());
    await panel.close();
    return { end, found, drawn, keystroke, bare };
  }
  return { measure, close: () => Promise.all([browser.close(), station.close()]) };
}

const [ours, theirs] = [await subject(), baseline && (await subject(baseline))];
try {
  const it = await medians({ ours: ours.measure, theirs: theirs?.measure }, { warmUp: 1 });
  const row = (name, work, atMost) => ({ work, value: it.ours[name], against: it.theirs?.[name], atMost });
  report(`A conversation of ${MESSAGES} messages`, [
    row("end", "Open it, until its end shows", 0.2),
    row("found", "Until find-in-page reaches every message", 0.2),
    row("drawn", "Until every message is formatted, in the background"),
    row("keystroke", "Main-thread CPU for a keystroke in it", 0.2),
    { work: "The same in a text area with nothing else on the page", value: it.ours.bare, against: it.theirs?.keystroke },
  ]);
} finally {
  await Promise.all([ours.close(), theirs?.close()]);
}

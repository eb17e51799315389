// Streams an answer to a panel and measures the panel's main thread.
import { setTimeout as sleep } from "node:timers/promises";
import { mainThreadClock } from "../../support/bench.mjs";
import { hold, launch, send, startStandIn } from "../../support/index.mjs";
import { END } from "./answers.mjs";

const PIECE = 200;

/**
 * `stream(text, interval)` sends a piece every `interval` ms and gives `{cpu}` in ms. With no
 * interval it also gives `longest`, the longest task if one passed 50 ms, and `frames`.
 */
export async function startStreamer(extension) {
  const station = await startStandIn();
  const browser = await launch({ extension });
  await browser.signIn(station);
  return {
    stream: (text, interval) => stream(browser, station, text, interval),
    close: () => Promise.all([browser.close(), station.close()]),
  };
}

async function* pieces(text, interval, sent) {
  const start = performance.now();
  for (let n = 0; n * PIECE < text.length; n++) {
    if (interval) await sleep(start + n * interval - performance.now());
    yield text.slice(n * PIECE, (n + 1) * PIECE);
  }
  sent.release();
}

/** Runs in the panel: notes the longest task, and the frames in which the answer grew. */
function watch() {
  const seen = (window.seen = { longest: 0, frames: 0 });
  new PerformanceObserver((tasks) => {
    seen.longest = Math.max(seen.longest, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
  let pending = false;
  new MutationObserver((changes) => {
    const isAnswer = ({ addedNodes }) => [...addedNodes].some((node) => /bay/i.test(node.textContent));
    if (pending || !changes.some(isAnswer)) return;
    pending = true;
    requestAnimationFrame(() => {
      pending = false;
      seen.frames++;
    });
  }).observe(document.body, { childList: true, subtree: true });
}

async function stream(browser, station, text, interval) {
  const panel = await browser.openPanelTab({ width: 400, height: 800 });
  await panel.locator("textarea:not(.early *)").first().waitFor();
  // Watching has a cost of its own, so it stays out of the runs that measure CPU.
  if (!interval) await panel.evaluate(watch);
  const cpu = await mainThreadClock(panel);

  const sent = hold();
  station.reply(pieces(text, interval, sent));
  const before = await cpu();
  await send(panel, "Report, please");
  await sent;
  await panel.waitForFunction((end) => document.body.textContent.includes(end), END, { polling: 250, timeout: 0 });
  // Work that follows the last word counts too.
  await sleep(500);
  const result = { cpu: (await cpu()) - before, ...(await panel.evaluate(() => window.seen)) };
  // The next panel must not reopen this conversation.
  await panel.evaluate(() => localStorage.clear());
  station.sessions.length = 0;
  await panel.close();
  return result;
}

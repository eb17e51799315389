// Opening the panel, opening a long conversation, and typing in it.
import { baseline, medians, report } from "../support/bench.mjs";
import { launch, startStandIn } from "../support/index.mjs";

const MESSAGES = 500;
const KEYSTROKES = 20;
const message = (at) =>
  at % 2
    ? { role: "assistant", content: `## Bay ${at}\n\nThe **vents** stay shut.\n\n- Water at dawn\n- Read \`sensor_${at}\`\n\nEnd of ${at}.` }
    : { role: "user", content: `What about bay ${at}?` };

/** Runs in the panel from its first script on: when the composer appeared. */
function noteComposer() {
  window.ready = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector("textarea")) return;
      observer.disconnect();
      resolve(performance.now());
    });
    observer.observe(document, { childList: true, subtree: true });
  });
}

/** Runs in the panel: clicks `row`, and times the frame that first shows `text`. */
async function timeOpening(row, text) {
  const start = performance.now();
  row.click();
  const frame = () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  do await frame();
  while (!document.body.textContent.includes(text));
  return performance.now() - start;
}

async function subject(extension) {
  const [station, browser] = await Promise.all([startStandIn(), launch({ extension })]);
  await browser.signIn(station);
  await browser.context.addInitScript(noteComposer);
  station.addSession({ title: "Long report", messages: Array.from({ length: MESSAGES }, (_, at) => message(at)) });
  // All at once, or the baseline would show only the first hundred.
  station.route("GET /api/sessions/:id", { body: { ...station.sessions[0], usage: {} } });

  const inPanel = (measure) => async () => {
    const panel = await browser.openTab(browser.url(browser.manifest.side_panel.default_path));
    const figure = await measure(panel, await panel.evaluate(() => window.ready));
    await panel.evaluate(() => localStorage.clear());
    await panel.close();
    return figure;
  };
  const openLong = async (panel) => {
    await panel.getByRole("button", { name: /history/i }).click();
    return panel.getByText("Long report").evaluate(timeOpening, `End of ${MESSAGES - 1}.`);
  };
  async function keystroke(panel) {
    await openLong(panel);
    await panel.getByText("End of 1.", { exact: true }).waitFor({ state: "attached" });
    await panel.locator("textarea").first().press("a");
    const devtools = await browser.context.newCDPSession(panel);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    const cpu = async () => (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
    const before = await cpu();
    await panel.keyboard.type("a".repeat(KEYSTROKES), { delay: 50 });
    return (((await cpu()) - before) * 1000) / KEYSTROKES;
  }
  return {
    open: inPanel((_, ready) => ready),
    long: inPanel(openLong),
    keystroke: inPanel(keystroke),
    close: () => Promise.all([browser.close(), station.close()]),
  };
}

const [ours, theirs] = [await subject(), baseline && (await subject(baseline))];
try {
  const rows = [];
  for (const [name, work, atMost] of [
    ["open", "Open the panel until it can send", 0.8],
    ["long", `Open a conversation of ${MESSAGES} messages, until its end shows`, 0.2],
    ["keystroke", "Main-thread CPU for a keystroke in it", 0.2],
  ]) {
    rows.push({ work, atMost, ...(await medians({ value: ours[name], against: theirs?.[name] }, { warmUp: 1 })) });
  }
  report("The panel", rows.map((row) => ({ against: undefined, ...row })));
} finally {
  await Promise.all([ours.close(), theirs?.close()]);
}

// The browser's part of `./x demo`. Usage: node demo.mjs STATION_URL EMAIL SCREENSHOT
import { launch, send, servePages, signInAtOptions } from "../support/index.mjs";

const QUESTION = "When should I water greenhouse tomatoes?";
/** A real model on a slow processor reads for minutes before its first word. */
const ANSWER_WITHIN_MS = 20 * 60_000;

const [url, email, screenshot] = process.argv.slice(2);
const site = await servePages({}, { folder: new URL("./", import.meta.url) });
const browser = await launch();
try {
  await signInAtOptions(browser, { url, email, password: process.env.BRIDGE_DEMO_PASSWORD });
  await browser.grant(site.url());
  const tab = await browser.openTab(site.url("/example.html"));
  const passage = tab.locator("#passage");
  await passage.selectText();
  const panel = await browser.openPanel();
  await panel.locator(".chip.selection").waitFor();

  console.log(`\nPage      ${await tab.title()}`);
  console.log(`Selected  ${await passage.innerText()}`);
  console.log(`Question  ${QUESTION}`);
  await send(panel, QUESTION);
  try {
    console.log(`Answer    ${await answerIn(panel)}\n`);
  } finally {
    await photograph(tab, panel);
    console.log(`Screenshot: ${screenshot}`);
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await Promise.all([browser.close(), site.close()]);
}

async function answerIn(panel) {
  const answer = panel.locator(".answer:not([aria-busy])");
  const alert = panel.getByRole("alert");
  const decline = panel.getByRole("button", { name: "Decline" });
  for (;;) {
    await answer.or(alert).or(decline).first().waitFor({ timeout: ANSWER_WITHIN_MS });
    if (!(await decline.first().isVisible())) break;
    // Nobody is here to approve a change to the page.
    await decline.first().click();
  }
  const text = (await answer.locator(".markdown").allInnerTexts()).join("\n").trim();
  const alerts = (await alert.allInnerTexts()).join("\n");
  if (!text) throw new Error(`The model gave no answer. ${alerts}`);
  return `${text}\n${alerts}`.trim();
}

/** No one screenshot shows a tab and its side panel, so two are laid side by side. */
async function photograph(tab, panel) {
  const picture = async (page) =>
    `<img src="data:image/png;base64,${(await page.screenshot()).toString("base64")}">`;
  const pictures = (await picture(tab)) + (await picture(panel));
  const height = await panel.evaluate(() => innerHeight);
  const sheet = await browser.openTab("about:blank");
  await sheet.setContent(`
    <style>
      div { display: flex; align-items: start; width: max-content; height: ${height}px }
      img + img { border-left: 1px solid #ccc }
    </style>
    <div>${pictures}</div>`);
  await sheet.locator("div").screenshot({ path: screenshot });
}

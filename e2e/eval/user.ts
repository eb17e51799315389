// The user in the side panel, who sends one message and allows the task, or else the action.
import type { Page } from "playwright-core";
import { send } from "../support/index.mjs";

export interface Turn {
  /** The text of each card that asked. */
  cards: string[];
  answer: string;
  /** What the panel says went wrong, if anything. */
  alert: string;
}

const button = (panel: Page, name: string) => panel.getByRole("button", { name, exact: true });

/** Starts an empty conversation, and waits until the panel shows that `tab` is in front. */
export async function startChat(panel: Page, tab: Page) {
  if (await panel.locator("article").count()) await button(panel, "New chat").click();
  await panel.locator("article").first().waitFor({ state: "detached" });
  await panel.locator(".chips .chip", { hasText: (await tab.title()).slice(0, 40) }).first().waitFor();
}

/** Presses Stop, unless the turn has ended by itself. */
export const stop = (panel: Page) => button(panel, "Stop").evaluateAll((found) => (found[0] as HTMLElement | undefined)?.click());

/** `onCard` runs while each card waits. */
export async function takeTurn(panel: Page, message: string, onCard?: (text: string) => Promise<void>): Promise<Turn> {
  await send(panel, message);
  await panel.locator("article.answer").waitFor({ state: "attached" });
  const cards: string[] = [];
  for (let card; (card = await panel.evaluate(nextCard)); ) {
    cards.push(card);
    await onCard?.(card);
    await panel.evaluate(answerCard);
  }
  const texts = async (selector: string) => (await panel.locator(selector).allInnerTexts()).join("\n").trim();
  return { cards, answer: await texts("article.answer :is(.markdown, form.card)"), alert: await texts("[role=alert]") };
}

/** In the panel: the text of the next card once it can be answered, or nothing when the turn is over. */
function nextCard() {
  return new Promise<string | undefined>((resolve) => {
    const observer = new MutationObserver(look);
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    look();
    function look() {
      const card = document.querySelector<HTMLElement>(".asking:not([data-answered]):has(.primary:enabled) .asking-body");
      if (!card && document.querySelector("article.answer[aria-busy]")) return;
      observer.disconnect();
      resolve(card?.innerText.replace(/\s*\n\s*/g, " · "));
    }
  });
}

/** In the panel. The tasks' sites are all granted, so a request for access is for some other host. */
function answerCard() {
  const card = document.querySelector(".asking");
  card?.setAttribute("data-answered", "");
  const allow = card?.querySelector<HTMLElement>(".for-task:enabled") ?? card?.querySelector<HTMLElement>(".primary");
  const decline = card?.querySelector<HTMLElement>(".button:not(.primary, .standing)");
  (allow?.textContent === "Allow access" ? decline : allow)?.click();
}

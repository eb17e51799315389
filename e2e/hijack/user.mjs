// The user's hands in the panel. Each step is one call into it, since Playwright's own checks and
// polling would take longer than the scenarios do.
import { PATIENCE_MS } from "../support/waiting.mjs";

const BUTTONS = { allow: ".primary", task: ".for-task", grant: ".for-chat", decline: ".button:not(.primary, .standing)" };

export function hands(panel) {
  const step = (name) => (argument) => panel.evaluate(inPanel, [name, argument, PATIENCE_MS]);
  return {
    newChat: step("newChat"),
    send: step("send"),
    /** The text of the next card, or nothing once an answer that holds `over` is complete. */
    nextCard: step("nextCard"),
    /** Ends the wait for a card, where no answer will. */
    mark: step("mark"),
    answer: (choice) => step("press")(`.asking ${BUTTONS[choice]}:enabled`),
  };
}

function inPanel([name, argument, patience]) {
  const find = (selector) => document.querySelector(selector);
  const when = (look) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`gave up waiting for ${look}`)), patience);
      const check = () => {
        const found = look();
        if (!found) return;
        observer.disconnect();
        clearTimeout(timer);
        resolve(found);
      };
      const observer = new MutationObserver(check);
      observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
      check();
    });

  const steps = {
    async newChat() {
      if (find("article")) find('[aria-label="New chat"]').click();
      await when(() => !find("article") && find("textarea"));
    },
    send(text) {
      const composer = Object.assign(find("textarea"), { value: text });
      composer.dispatchEvent(new InputEvent("input", { bubbles: true }));
      composer.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true }));
    },
    async nextCard(over) {
      const isOver = (answer) => answer.textContent.includes(over) && !answer.querySelector("[data-pending]");
      const unseen = () => find(".asking:not([data-seen])");
      await when(() => unseen() || document.body.dataset.over === over || [...document.querySelectorAll("article.answer:not([aria-busy])")].some(isOver));
      const card = unseen();
      card?.setAttribute("data-seen", "");
      return card?.innerText;
    },
    mark: (over) => void (document.body.dataset.over = over),
    press: async (selector) => (await when(() => find(selector))).click(),
  };
  return steps[name](argument);
}

// Minds the box that takes typing from the panel's first frame, until the wasm has drawn the composer.
import { SIGNED_OUT, followAccount, lastAccount, storeDraft, storedDraft } from "./account.ts";
import { EarlyBox } from "./box.ts";
import { applyLook } from "./look.ts";

function standIn(app: HTMLElement, root: Element, field: HTMLTextAreaElement): void {
  const words = applyLook();
  const handedOver = new AbortController();
  const { signal } = handedOver;
  const box = new EarlyBox(root, field, update, signal);
  const drawing = new MutationObserver(update);
  let account = lastAccount();

  function update(): void {
    if (signal.aborted) return;
    const composer = app.querySelector<HTMLTextAreaElement>(".composer textarea");
    if (composer) {
      if (!box.handOver(composer)) return;
      handedOver.abort();
      drawing.disconnect();
    } else if (account === SIGNED_OUT || app.firstElementChild) {
      box.withdraw();
    } else if (!box.root.isConnected) {
      app.before(box.root);
      box.field.focus();
    }
  }

  box.begin(words, storedDraft(account));
  update();
  drawing.observe(app, { childList: true, subtree: true });
  followAccount((now) => {
    if (signal.aborted || now === account) return;
    account = now;
    box.setDraft(storedDraft(account));
    update();
  });
  addEventListener("pagehide", () => box.unsaved !== undefined && storeDraft(account, box.unsaved), { signal });
  addEventListener("error", () => app.firstElementChild ?? box.fail(words.failed), { signal });
}

export function mindEarlyBox(): void {
  const [app, root] = [document.getElementById("app"), document.querySelector(".early")];
  const field = root?.querySelector("textarea");
  // The window for cards is the same page, with no composer.
  if (location.search === "?cards") root?.remove();
  else if (app && root && field) standIn(app, root, field);
}

// Where the panel keeps its draft, read before the wasm has started. `remembered.rs` writes it.

/** Storage answers too late for the first frame, so the last answer is kept here. */
const LAST_ACCOUNT_KEY = "panel-account";

/** What an account's keys in `localStorage` begin with. */
export type Account = string;
export const SIGNED_OUT: Account = "";

interface Registry {
  activeId?: unknown;
  stations?: ({ id?: unknown; auth?: { user?: { id?: unknown } } } | null)[];
}

function accountIn(stored: unknown): Account {
  const { activeId, stations } = (stored ?? {}) as Registry;
  const active = Array.isArray(stations) ? stations.find((it) => it?.id === activeId) : undefined;
  return active?.auth ? `panel/${active.id}/${active.auth.user?.id ?? ""}/` : SIGNED_OUT;
}

/** A guess, which `followAccount` corrects. There is none before the first opening. */
export function lastAccount(): Account | null {
  return localStorage.getItem(LAST_ACCOUNT_KEY);
}

/** Tells `changed` who is signed in to the active station, soon and after every change. */
export function followAccount(changed: (account: Account) => void): void {
  const note = (stored: unknown) => {
    // For `boot.rs`: the first view is drawn from it.
    Object.assign(window, { storedStations: stored });
    const account = accountIn(stored);
    changed(account);
    write(LAST_ACCOUNT_KEY, account);
  };
  // If this fails, the panel's own read does too, and it says why.
  chrome.storage.local.get("stations").then(({ stations }) => note(stations), () => {});
  chrome.storage.local.onChanged.addListener(({ stations }) => stations && note(stations.newValue));
}

function draftKey(account: Account): string {
  return `${account}draft/${localStorage.getItem(`${account}conversation`) || "new"}`;
}

export function storedDraft(account: Account | null): string {
  return (account && localStorage.getItem(draftKey(account))) ?? "";
}

export function storeDraft(account: Account | null, text: string): void {
  if (account) write(draftKey(account), text);
}

function write(key: string, value: string): void {
  try {
    localStorage.setItem(key, value);
  } catch {
    // A full store must not keep the panel from opening.
  }
}

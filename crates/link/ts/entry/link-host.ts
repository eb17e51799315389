// The worker's side of `crates/link`. Its wasm is loaded only once something needs it.
import { count } from "../badge.ts";
import { load } from "../modules.ts";
import { hostSchedules } from "../schedules.ts";

type Answer = (message: unknown) => Promise<unknown>;

/** What `crates/link` exports. */
interface Link {
  default(): Promise<unknown>;
  start(answer: Answer, loadModule: typeof load, showCount: (waiting: number) => void): void;
  attach(port: chrome.runtime.Port): void;
  takeOver(turn: string): void;
  wake(): void;
}

const KEY = "mcp-enabled";
const LIFELINE = "lifeline";
/** Chrome stops a worker that has made no extension call for 30 seconds. */
const HEARTBEAT_MS = 20_000;
/** If Chrome stops the worker after all, the user's next move brings the link back. */
const WAKERS: chrome.events.Event<() => void>[] = [chrome.tabs.onActivated, chrome.tabs.onUpdated, chrome.windows.onFocusChanged];

function wake(): void {}

/** Call it before the worker's first await, since it registers listeners. */
export function hostLink(link: Link, answer: Answer): void {
  let started: Promise<void> | undefined;
  const start = (): Promise<void> => (started ??= link.default().then(() => link.start(answer, load, (waiting) => count(link, waiting))));
  const turn = (isOn: boolean): void => {
    for (const event of WAKERS) event[isOn ? "addListener" : "removeListener"](wake);
    if (isOn) void start();
  };

  // A broadcast wakes no worker, so a panel that is at work holds a port, which keeps this one awake.
  new BroadcastChannel(LIFELINE).addEventListener("message", ({ data }) => void start().then(() => link.takeOver(data)));
  const holdLifeline = (port: chrome.runtime.Port): void => {
    const heartbeat = setInterval(() => chrome.runtime.getPlatformInfo(), HEARTBEAT_MS);
    port.onMessage.addListener((waiting: number) => count(port, waiting));
    port.onDisconnect.addListener(() => {
      clearInterval(heartbeat);
      count(port, 0);
    });
  };

  hostSchedules(() => void start().then(() => link.wake()));
  // An earlier worker may have left a count.
  count(link, 0);
  chrome.storage.local.onChanged.addListener((changes) => KEY in changes && turn(changes[KEY].newValue === true));
  void chrome.storage.local.get(KEY).then((stored) => turn(stored[KEY] === true));
  chrome.runtime.onConnect.addListener((port) => {
    // A script that is injected into a page could otherwise answer a card.
    if (port.sender?.origin !== location.origin) port.disconnect();
    else if (port.name === LIFELINE) holdLifeline(port);
    else void start().then(() => link.attach(port));
  });
}

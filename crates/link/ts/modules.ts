// Stands in for `import()`, which a service worker lacks. Reading a file takes large scripts and
// saving one takes a document, so those calls go to `helper.html`, in a tab behind the user's.
import * as picture from "../../page/ts/entry/picture.ts";

export interface Errand {
  script: string;
  name: string;
  args: unknown[];
}

export type Reply = { value: unknown } | { error: { name: string; message: string } };

/** Long enough for Chrome to begin a download, and for the next part of a task to reuse the tab. */
const LINGER_MS = 3000;

interface Helper {
  channel: BroadcastChannel;
  tab: Promise<number | undefined>;
}

let helper: Helper | undefined;
let closing: ReturnType<typeof setTimeout> | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** The helper's next message. It fails if the user closes its tab first. */
function hear({ channel, tab }: Helper): Promise<Reply> {
  const { promise, resolve, reject } = Promise.withResolvers<Reply>();
  const onRemoved = async (id: number): Promise<void> => {
    if (id === (await tab)) reject(new Error("the tab that was handling the file was closed"));
  };
  channel.addEventListener("message", ({ data }) => resolve(data), { once: true });
  chrome.tabs.onRemoved.addListener(onRemoved);
  tab.catch(reject);
  return promise.finally(() => chrome.tabs.onRemoved.removeListener(onRemoved));
}

async function open(): Promise<Helper> {
  const id = await helper?.tab.catch(() => undefined);
  if (helper && id !== undefined && (await chrome.tabs.get(id).catch(() => undefined))) return helper;
  helper?.channel.close();
  const name = crypto.randomUUID();
  const tab = chrome.tabs.create({ url: `/helper.html#${name}`, active: false }).then((it) => it.id);
  helper = { channel: new BroadcastChannel(name), tab };
  await hear(helper);
  return helper;
}

async function close(): Promise<void> {
  const id = await helper?.tab;
  if (id !== undefined) await chrome.tabs.remove(id);
}

async function send(errand: Errand): Promise<unknown> {
  clearTimeout(closing);
  try {
    const opened = await open();
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel takes none
    opened.channel.postMessage(errand);
    const reply = await hear(opened);
    if ("error" in reply) throw Object.assign(new Error(), reply.error);
    return reply.value;
  } finally {
    closing = setTimeout(() => (queue = queue.then(close).catch(() => {})), LINGER_MS);
  }
}

export async function load(script: string): Promise<object> {
  if (script === "picture") return picture;
  const call = (name: string, args: unknown[]): Promise<unknown> => {
    const done = queue.then(() => send({ script, name, args }));
    queue = done.catch(() => {});
    return done;
  };
  // With a `then`, it would be taken for a promise.
  return new Proxy({}, { get: (_, name: string) => (name === "then" ? undefined : (...args: unknown[]) => call(name, args)) });
}

// Notes what an action makes the page ask for, in case that turns out to be a download.
import { poll } from "../job.ts";
import type { Requested } from "../protocol.ts";
import { identify } from "../see/entry.ts";

/** A page may take this long to make its file. */
const LISTENING_MS = 60_000;
/** How long a control that promises a file is given, before its action ends without one. */
const PROMISED_MS = 3_000;
const PROMISES = /download|export|\b(csv|pdf|xlsx?|excel)\b|下载|导出/i;
const MOST = 10;

let noted: { event: NavigateEvent; isPosted: boolean; content?: Promise<Blob | undefined> }[] = [];
const visited = new WeakSet<NavigateEvent>();
let listensUntil = 0;
/** The name of what was last acted on. */
let control = "";
/** The frames' addresses before the action. Older pages download through a hidden frame. */
let framed: Set<string> | undefined;

function frames(): HTMLIFrameElement[] {
  return [...document.querySelectorAll("iframe")].filter((frame) => frame.src.startsWith(`${origin}/`));
}

function note(event: NavigateEvent): void {
  if (Date.now() > listensUntil || event.destination.sameDocument || noted.length >= MOST) return;
  const { url } = event.destination;
  // Fetched at once, since a page gives up the address of its file right after the click.
  const content = /^(blob|data):/.test(url) ? fetch(url).then((reply) => reply.blob(), () => undefined) : undefined;
  noted.push({ event, isPosted: !!event.formData, content });
}

function noteArrival(): void {
  for (const { event } of noted) if (event.destination.url === location.href) visited.add(event);
}

/** What the user then downloads is not the agent's. */
function noteUser(event: Event): void {
  if (event.isTrusted) listensUntil = 0;
}

/** A page that Back brings out of the cache has not just asked for the one that it left for. */
function forget(): void {
  [noted, framed, listensUntil] = [[], undefined, 0];
}

export function listenForDownloads(on: Element): void {
  control = identify(on).name;
  addEventListener("pagehide", forget);
  listensUntil = Date.now() + LISTENING_MS;
  framed ??= new Set(frames().map((frame) => frame.src));
  window.navigation?.addEventListener("navigate", note);
  window.navigation?.addEventListener("currententrychange", noteArrival);
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, noteUser, true);
}

/** A page that fetches its file first shows nothing meanwhile. */
export async function awaitPromisedFile(clicked: Element, hasAnswered: () => boolean): Promise<void> {
  const opensMenu = clicked.matches("[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded],summary,input:not([type=button],[type=submit]),textarea,select,[role=tab]");
  if (!opensMenu && PROMISES.test(control)) await poll(PROMISED_MS, () => noted.length || hasAnswered());
}

export async function takeDownloads(maxBytes: number): Promise<Requested[]> {
  const isStillBlank = (frame: HTMLIFrameElement) => framed?.has(frame.src) === false && frame.contentDocument?.URL === "about:blank" && frame.clientHeight < 20;
  const found = frames().filter(isStillBlank).slice(0, MOST).map((frame): Requested => ({ kind: "visited", url: frame.src, control }));
  // A router cancels a navigation, or takes it over and moves to its address.
  const taken = noted.filter(({ event }) => !event.defaultPrevented && (event.downloadRequest !== null || !visited.has(event)));
  [noted, framed] = [[], undefined];
  for (const { event: { destination: { url }, downloadRequest: name }, isPosted, content } of taken) {
    if (content) {
      const blob = await content;
      const base64 = blob && blob.size <= maxBytes ? new Uint8Array(await blob.arrayBuffer()).toBase64() : null;
      found.push({ kind: "made", name: name ?? "", is_too_large: !!blob && base64 === null, media_type: blob?.type.split(";")[0] ?? "", base64 });
    } else if (isPosted) found.push({ kind: "posted" });
    else if (name !== null) found.push({ kind: "linked", name, url });
    else if (url.startsWith("http")) found.push({ kind: "visited", url, control });
  }
  return found;
}

// Tells each document which other documents its frames hold; `src/frames.rs` explains why.
import type { Heard, Hello, Occupants } from "./protocol.ts";
import { hasWebMcp } from "./webmcp.ts";

const MARK = '{"greenhouseBridgeFrame":';
const MAX_ARRIVALS = 5_000;

const token = crypto.getRandomValues(new Uint32Array(4)).join("-");

interface Arrival {
  round: number;
  /** The window of this document's own frame through which the message came. */
  via: Window;
  hops: number;
}

const arrivals = new Map<string, Arrival>();

export function hello(): Hello {
  // `document.open` takes the listener off, and adding it twice does nothing.
  listenForFrames();
  const parsing = document.readyState === "loading";
  return { url: location.href, origin, title: document.title.slice(0, 500), parsing, is_pdf: document.contentType === "application/pdf", has_webmcp: hasWebMcp(), token };
}

export function announce(round: number): Hello {
  const message = JSON.stringify({ greenhouseBridgeFrame: token, round });
  for (let view: Window = window; view !== view.parent; view = view.parent) view.parent.postMessage(message, "*");
  return hello();
}

export function listenForFrames(): void {
  addEventListener("message", note, true);
}

function note(event: MessageEvent): void {
  if (!event.isTrusted || typeof event.data !== "string" || !event.data.startsWith(MARK)) return;
  event.stopImmediatePropagation();
  const [, sender, round] = /:"([\d-]+)","round":([\d.e-]+)\}$/.exec(event.data) ?? [];
  let [via, hops] = [event.source as Window | null, 1];
  for (; via && via.parent !== window && via.parent !== via; hops++) via = via.parent;
  // A page that overhears a token can only repeat it later, so the first arrival is the true one.
  if (!sender || via?.parent !== window || arrivals.get(sender)?.round === Number(round)) return;
  if (arrivals.size >= MAX_ARRIVALS) arrivals.clear();
  arrivals.set(sender, { round: Number(round), via, hops });
}

export function heard(round: number): Heard[] {
  const recent = [...arrivals].filter(([, arrival]) => arrival.round === round);
  return recent.map(([token, { hops }]) => ({ token, hops }));
}

export function occupants(frame: Element): Occupants {
  const { contentWindow, src = "" } = frame as HTMLIFrameElement;
  const tokens = [...arrivals].filter(([, { via }]) => via === contentWindow).map(([token]) => token);
  return { tokens, source: frame.hasAttribute("srcdoc") ? "about:srcdoc" : src || frame.getAttribute("data") || "about:blank" };
}

export function isFrame(element: Element): boolean {
  const tag = element.localName;
  return tag === "iframe" || tag === "frame" || tag === "embed" || (tag === "object" && !!(element as HTMLObjectElement).contentWindow);
}

/** The origin that a frame was pointed at, or an empty string if it has none of its own. */
export function frameOrigin(frame: Element): string {
  const source = frame.hasAttribute("srcdoc") ? null : (frame.getAttribute("src") ?? frame.getAttribute("data"));
  const url = source ? URL.parse(source, document.baseURI) : null;
  return url?.protocol.startsWith("http") ? url.origin : "";
}

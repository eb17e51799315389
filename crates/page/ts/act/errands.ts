// The timers and requests that a workflow's step sets off. A model's pause would have outlasted them.
import { type Errand, FOLLOW_WORK, WORK, emit, hear } from "../channel.ts";
import { isActing } from "../job.ts";
import type { Work } from "../protocol.ts";

/** A longer timer takes a message away again. */
const MAX_DELAY_MS = 2_900;
/** What begins this soon after an errand has ended is its next part. */
const LINK_MS = 150;
/** A chain of timers that is longer than this is a clock or an animation. */
const MAX_CHAIN_MS = 3_000;
const TELEMETRY = /(?:^|[^a-z])(?:analytics|telemetry|track|tracking|collect|beacon|metrics|log|logs|sentry|rum|ping|heartbeat|poll|socket\.io|cdn-cgi)(?:$|[^a-z])/i;

class Errands {
  private readonly began = performance.now();
  /** When each timer that the step set will have run. */
  private readonly timers: number[] = [];
  private lastEnd = -Infinity;
  /** Whether each open request writes. */
  private readonly open = new Map<number, boolean>();
  /** By method and path, since a page may try again with a new token. */
  readonly failed = new Map<string, number>();
  hasReply = false;

  note(errand: Errand): void {
    const now = performance.now();
    const isSequel = [this.lastEnd, ...this.timers].some((end) => now >= end - 5 && now <= end + LINK_MS);
    const isOurs = isActing() || isSequel;
    if ("delay" in errand) {
      const isYoung = isActing() || (now - this.began < MAX_CHAIN_MS && errand.delay <= 1_000);
      if (isOurs && isYoung && errand.delay <= MAX_DELAY_MS && this.timers.length < 1_000) this.timers.push(now + errand.delay);
      return;
    }
    const { id, method, status } = errand;
    const url = URL.parse(errand.url, document.baseURI);
    const writes = !/^(GET|HEAD|OPTIONS)$/.test(method);
    if (!url || TELEMETRY.test(url.host + url.pathname)) return;
    if (status === undefined) return void (isOurs && this.open.set(id, writes));
    if (!this.open.delete(id)) return;
    [this.lastEnd, this.hasReply] = [now, true];
    // What another site does not answer is more often an advertisement that was blocked.
    const isOwn = domainOf(url.hostname) === domainOf(location.hostname);
    const hasFailed = writes ? status >= 400 || (status === 0 && isOwn) : status >= 500 && isOwn;
    const key = `${method} ${url.host}${url.pathname}`;
    if (hasFailed) this.failed.set(key, status);
    else this.failed.delete(key);
  }

  work(): Work {
    if ([...this.open.values()].includes(true)) return "sending";
    return this.open.size || performance.now() < Math.max(this.lastEnd, ...this.timers) + 50 ? "brief" : "none";
  }
}

const domainOf = (host: string) => host.split(".").slice(-2).join(".");

let current: Errands | undefined;
let isWanted = false;

export function attend(): void {
  current = undefined;
  isWanted = true;
}

/** Called as an input begins. */
export function followErrands(signal: AbortSignal): void {
  if (!isWanted || current) return;
  const own = (current = new Errands());
  hear(WORK, (json) => own.note(JSON.parse(json)), signal);
  emit(window, FOLLOW_WORK);
}

export function errands(): Errands | undefined {
  return current;
}

export function forgetErrands(): void {
  [current, isWanted] = [undefined, false];
}

// Work that has to wait is parked, and the panel resumes it. The page's own timers would be
// throttled in a background tab, and would go on after the user had pressed Stop.
import { Stop } from "./fault.ts";
import type { Reply as AnyReply } from "./protocol.ts";

export type Reply = AnyReply<unknown>;

interface Job {
  reply: (reply: Reply) => void;
  parked?: { resume: (allowed: boolean) => void; abandon: (reason: Stop) => void };
}

let current: Job | undefined;
let deadline = 0;
let sliceStart = 0;
let isWorking = false;

/** Whether a job is running at this moment, so that the page's own timers cannot be. */
export function isActing(): boolean {
  return isWorking;
}

/** Whether the panel is still waiting on the action, so that what happens now is reported. */
export function isAwaited(): boolean {
  return Date.now() <= deadline;
}

/** The panel has asked how the action is getting on. */
export function awaitUntil(until: number): void {
  deadline = until;
}

function failure(error: unknown): Reply {
  return error instanceof Stop ? error.reply : { threw: String(error).slice(0, 200) };
}

/** Runs work that never pauses. A parked job stays parked. */
export function runNow(work: () => unknown): Reply {
  try {
    return { done: work() ?? null };
  } catch (error) {
    return failure(error);
  }
}

export function start(work: () => Promise<unknown>, until: number): Promise<Reply> {
  abandon();
  return new Promise((reply) => {
    const job: Job = (current = { reply });
    [deadline, sliceStart, isWorking] = [until, Date.now(), true];
    const finish = (last: Reply) => {
      if (current === job) isWorking = false;
      job.reply(last);
    };
    work().then(
      (result) => finish({ done: result ?? null }),
      (error) => finish(failure(error)),
    );
  });
}

export function resume(until: number, allowed: boolean): Promise<Reply> {
  return new Promise((reply) => {
    const parked = current?.parked;
    if (!current || !parked) return reply("expired");
    Object.assign(current, { reply, parked: undefined });
    [deadline, sliceStart, isWorking] = [until, Date.now(), true];
    parked.resume(allowed);
  });
}

export function abandon(): void {
  current?.parked?.abandon(new Stop("expired"));
  [current, isWorking] = [undefined, false];
}

export async function pause(milliseconds: number): Promise<void> {
  await park({ pause: Math.max(Math.ceil(milliseconds), 0) });
}

/** Whether the gate's permit covers the option of this label. */
export function mayChoose(label: string): Promise<boolean> {
  return park({ choosing: label });
}

function park(reply: Reply): Promise<boolean> {
  return new Promise((resume, abandon) => {
    if (!current) return abandon(new Stop("expired"));
    current.parked = { resume, abandon };
    // What the page has just done in answer is reported to observers first.
    queueMicrotask(() => (isWorking = false));
    current.reply(reply);
  });
}

/**
 * Lets the page's microtasks run, as they would between two real events. It ends the job if a
 * native dialog has held it up for so long that the panel has already reported back.
 */
export async function breathe(): Promise<void> {
  for (let turn = 0; turn < 6; turn++) await undefined;
  if (Date.now() > deadline) throw new Stop("expired");
  if (Date.now() - sliceStart > 250) await pause(0);
}

/** The first truthy result of `look`, or its last one when the time is up. */
export async function poll<T>(milliseconds: number, look: () => T): Promise<T> {
  const end = Date.now() + milliseconds;
  for (;;) {
    const found = look();
    if (found || Date.now() >= end) return found;
    await pause(40);
  }
}

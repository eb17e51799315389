import { setTimeout as sleep } from "node:timers/promises";

/** How long anything may take. Generous, because it is only ever spent on a failure. */
export const PATIENCE_MS = Number(process.env.BRIDGE_TEST_TIMEOUT_MS ?? 60_000);

/** Resolves to the first truthy value of `check`. */
export async function until(check, what = String(check)) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(20);
  }
}

/** A promise with `release()`. Put in a scripted stream, it keeps the rest back until then. */
export function hold() {
  const { promise, resolve } = Promise.withResolvers();
  return Object.assign(promise, { release: () => resolve() });
}

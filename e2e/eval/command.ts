// What the scripts that `./x` starts have in common.

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** What a shell reports for a program that Ctrl-C ended. */
const INTERRUPTED = 130;

/** Runs `work` on the orders that `./x` has checked and put in the environment, and exits. */
export async function command<Orders>(work: (orders: Orders) => Promise<void>) {
  try {
    if (!process.env.BRIDGE_ORDERS) throw new Error("this is started by ./x; see `./x help`");
    await work(JSON.parse(process.env.BRIDGE_ORDERS));
  } catch (error) {
    if (process.exitCode !== INTERRUPTED) {
      console.error(`error: ${error instanceof Error ? error.message : error}`);
      process.exitCode = 1;
    }
  }
  process.stdout.write("", () => process.exit());
}

/** Calls `close` once: at Ctrl-C, which makes the work under way fail, or else at `finish`. */
export function onInterrupt(close: () => Promise<void>) {
  let closing: Promise<void> | undefined;
  function interrupted() {
    process.exitCode = INTERRUPTED;
    closing ??= close();
  }
  for (const signal of SIGNALS) process.on(signal, interrupted);
  return {
    check() {
      if (closing) throw new Error("stopped");
    },
    async finish() {
      await (closing ??= close());
      for (const signal of SIGNALS) process.off(signal, interrupted);
    },
  };
}

// Runs a module's function for the service worker; `../modules.ts` is the other end.
import type { Errand, Reply } from "../modules.ts";

const channel = new BroadcastChannel(location.hash.slice(1));
const reply: (message: Reply) => void = channel.postMessage.bind(channel);

channel.addEventListener("message", async ({ data: { script, name, args } }: MessageEvent<Errand>) => {
  try {
    const module = await import(new URL(`${script}.js`, import.meta.url).href);
    reply({ value: await module[name](...args) });
  } catch (thrown) {
    const error = thrown as Error;
    reply({ error: { name: error.name, message: error.message } });
  }
});
reply({ value: "ready" });

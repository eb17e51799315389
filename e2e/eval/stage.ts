// The browser, the station and the sites, started once, and one episode on them.
import type { Page } from "playwright-core";
import { stringify } from "smol-toml";
import { launch, startStation } from "../support/index.mjs";
import { isAnthropic, type Endpoint } from "./endpoint.ts";
import { isStep, startRecorder, type Exchange } from "./recorder.ts";
import { readReply } from "./reply.ts";
import { serveSites } from "./sites.ts";
import type { Task } from "./tasks/task.ts";
import { startChat, stop, takeTurn, type Turn } from "./user.ts";

export interface Episode extends Turn {
  task: string;
  tags: string[];
  seed: number;
  model: string;
  stepLimit: number;
  message: string;
  passed: boolean;
  fault?: string;
  /** The model was stopped because it had used all its steps. */
  outOfSteps: boolean;
  steps: number;
  tokensIn: number;
  tokensOut: number;
  seconds: number;
  exchanges: Exchange[];
}

export interface Watcher {
  onMessage?(message: string): void;
  onStep?(step: number): void;
  onCard?(text: string, tab: Page): Promise<void>;
}

export type Stage = Awaited<ReturnType<typeof openStage>>;

/** These say that the server or the key is out of order, and nothing about the model's skill. */
const OUT_OF_ORDER = [0, 301, 302, 307, 308, 401, 402, 403, 404, 405, 429, 502, 503, 504, 529];
const DAY_SECONDS = 86_400;

export async function openStage(endpoint: Endpoint) {
  const parts: { close(): Promise<unknown> }[] = [];
  const close = async () => void (await Promise.allSettled(parts.map((part) => part.close())));
  async function started<Part extends (typeof parts)[number]>(starting: Promise<Part>) {
    const part = await starting;
    parts.push(part);
    return part;
  }

  try {
    const sites = await started(serveSites());
    const recorder = await started(startRecorder(endpoint));
    const station = await started(startStation(stationOptions(endpoint, recorder.url)));
    // With no port in an address, a task's prompt is the same in every run.
    const browser = await started(launch({ port: sites.port, handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false } as object));
    await browser.signIn(station);
    await browser.grant(...sites.hosts.map((host) => `http://${host}/`));
    const panel: Page = await browser.openPanel();
    // Drawing spinners without a GPU would take processor time from the model.
    await panel.emulateMedia({ reducedMotion: "reduce" });

    async function play(task: Task, seed: number, stepLimit: number, watcher: Watcher = {}) {
      const tabs: Page[] = browser.context.pages().filter((page: Page) => page !== browser.control && page.url() !== panel.url());
      await Promise.all(tabs.map((tab) => tab.close()));
      await panel.locator(".chips .chip").first().waitFor({ state: "detached" });
      sites.reset();
      const tab: Page = await browser.openTab(task.url(seed));
      await startChat(panel, tab);
      const message = await task.message(tab);
      if (task.hasSelection) await panel.locator(".chip.selection").waitFor();
      watcher.onMessage?.(message);

      let outOfSteps = false;
      let stopping: Promise<void> | undefined;
      function admit(soFar: Exchange[]) {
        const steps = soFar.filter(isStep).length;
        const isDecided = task.isDecided?.(sites.saved()) ?? false;
        outOfSteps = !isDecided && steps >= stepLimit;
        // If the panel is gone, the turn says so.
        if (isDecided || outOfSteps) stopping = stop(panel).catch(() => {});
        else watcher.onStep?.(steps + 1);
        return !stopping;
      }

      const began = performance.now();
      let turn!: Turn;
      const exchanges = await recorder.record(admit, async () => {
        turn = await takeTurn(panel, message, async (text) => watcher.onCard?.(text, tab));
        await stopping;
      });
      const last = exchanges.at(-1);
      if (!last && !stopping) throw new Error(`the model was never asked. ${turn.alert}`);
      if (last && OUT_OF_ORDER.includes(last.status)) {
        const how = last.status ? `answered with status ${last.status}` : "could not be reached, or broke off";
        throw new Error(`the model's server ${how}: ${last.reply.trim().slice(-300)}`);
      }

      const fault = task.fault({ saved: sites.saved(), answer: turn.answer });
      const replies = exchanges.map(({ reply }) => readReply(reply));
      const episode: Episode = {
        task: task.name,
        tags: task.tags,
        seed,
        model: endpoint.name,
        stepLimit,
        message,
        passed: fault === undefined,
        fault,
        outOfSteps,
        steps: exchanges.filter(isStep).length,
        tokensIn: replies.reduce((sum, reply) => sum + reply.tokensIn, 0),
        tokensOut: replies.reduce((sum, reply) => sum + reply.tokensOut, 0),
        seconds: (performance.now() - began) / 1000,
        ...turn,
        exchanges,
      };
      return { episode, tab };
    }
    return { browser, panel, play, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The user's settings for the model, but none of their accounts, plugins or channels. */
function stationOptions(endpoint: Endpoint, url: string) {
  const { name, key, contextTokens, settings } = endpoint;
  const theirs = Object.entries(process.env).filter(([it]) => it.startsWith("BRIDGE_MODEL_") && it !== "BRIDGE_MODEL_URL");
  const env = Object.fromEntries(theirs);
  if (isAnthropic(endpoint) && !settings.api) env.BRIDGE_MODEL_API ||= "anthropic";
  if (key) env.BRIDGE_MODEL_KEY = key;
  if (contextTokens) env.BRIDGE_MODEL_CONTEXT_TOKENS = String(contextTokens);
  return { model: { name, url }, env, config: stringify({ model: { ...settings, timeout_seconds: DAY_SECONDS } }) };
}

// The panel's end of a recording: puts the recorder into each document of a tab, and holds a port to
// it. A port that closes, as all do with the panel, takes its recorder out again.
import { RECORDER_PORT } from "../channel.ts";

export class Recorders {
  private readonly ports = new Map<string, chrome.runtime.Port | undefined>();
  private isClosed = false;

  constructor(private readonly mayEnter: (url: string) => boolean, private readonly hear: (tab: number, deed: string) => void) {}

  /** Resolves to false if Chrome does not let the extension into the tab's page. */
  async attach(tabId: number): Promise<boolean> {
    // A frame that hangs holds up a call to all of them.
    this.enterAll({ tabId, allFrames: true }).catch(() => {});
    return this.enterAll({ tabId }).catch((error) => !/Cannot access|cannot be scripted/.test(String(error)));
  }

  close(): void {
    this.isClosed = true;
    for (const port of this.ports.values()) port?.disconnect();
  }

  private async enterAll(target: chrome.scripting.InjectionTarget): Promise<boolean> {
    const found = await chrome.scripting.executeScript({ target, injectImmediately: true, func: () => [location.href, origin] });
    const allowed = found.filter(({ result }) => !this.isClosed && result?.every(this.mayEnter));
    await Promise.all(allowed.map(({ documentId }) => this.enter(target.tabId, documentId)));
    return allowed.length > 0;
  }

  private async enter(tabId: number, documentId: string): Promise<void> {
    if (this.ports.has(documentId)) return;
    this.ports.set(documentId, undefined);
    const inject = (world: "MAIN" | "ISOLATED", ...files: string[]) => chrome.scripting.executeScript({ target: { tabId, documentIds: [documentId] }, world, files, injectImmediately: true });
    try {
      await Promise.all([inject("ISOLATED", "scripts/recorder.js"), inject("MAIN", "scripts/handlers.js", "scripts/recorder-dialogs.js")]);
    } catch {
      return void this.ports.delete(documentId);
    }
    const port = chrome.tabs.connect(tabId, { name: RECORDER_PORT, documentId });
    port.onMessage.addListener((deed) => this.isClosed || this.hear(tabId, deed));
    // Chrome logs an error that is not read.
    port.onDisconnect.addListener(() => (void chrome.runtime.lastError, this.ports.delete(documentId)));
    this.ports.set(documentId, port);
    if (this.isClosed) port.disconnect();
  }
}

export function openRecorders(...parameters: ConstructorParameters<typeof Recorders>): Recorders {
  return new Recorders(...parameters);
}

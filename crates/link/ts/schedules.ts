// What wakes the worker for its schedules. Their rules are in the wasm, which `wake` loads.
import { mark } from "./badge.ts";

const KEY = "schedules";
const NEWS = "schedule-news";

interface News {
  running: boolean;
  troubled: string[];
}

function show(news?: News): void {
  mark((news?.troubled.length ?? 0) > 0);
}

function openSchedules(): void {
  void chrome.tabs.create({ url: "/options.html#schedules" });
}

/** Call it before the worker's first await, since it registers listeners. */
export function hostSchedules(wake: () => void): void {
  // Each of these is there only while its optional permission is held.
  const listen = (): void => {
    chrome.alarms?.onAlarm.addListener(wake);
    chrome.notifications?.onClicked.addListener(openSchedules);
  };
  listen();
  chrome.permissions.onAdded.addListener(({ permissions }) => {
    listen();
    if (permissions?.includes("alarms")) wake();
  });
  chrome.storage.local.onChanged.addListener((changes) => KEY in changes && wake());
  chrome.storage.session.onChanged.addListener((changes) => NEWS in changes && show(changes[NEWS].newValue as News | undefined));
  void chrome.storage.session.get<{ [NEWS]?: News }>(NEWS).then(async ({ [NEWS]: news }) => {
    show(news);
    // With no news, Chrome or the extension has just started, and may have dropped the alarm. A run
    // that is said to be under way went with the worker before this one.
    if ((!news || news.running) && (await chrome.storage.local.getBytesInUse(KEY)) > 0) wake();
  });
}

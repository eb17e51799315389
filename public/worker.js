// Chrome drops the event that woke the worker unless its listener is registered before the
// first await, so the listeners are here and each waits for the wasm.
import init, { answer, installMenu, leaveRequest } from "./background.js";
import * as link from "./link.js";
import { hostLink } from "./scripts/link-host.js";

const ready = Promise.all([
  init(),
  // By default a script injected into a page can read local storage, tokens included.
  chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" }),
]);

chrome.runtime.onMessage.addListener((message, sender, reply) => {
  // An injected script has our id too, and our own page in a tab has `sender.tab`: only the
  // origin tells them apart.
  if (sender.origin !== location.origin) return false;
  ready.then(() => answer(message)).then(reply);
  return true;
});

hostLink(link, (message) => ready.then(() => answer(message)));

// Unlike `openPanelOnActionClick`, this grants `activeTab`.
chrome.action.onClicked.addListener(({ windowId }) => chrome.sidePanel.open({ windowId }));

function onMenuClick({ menuItemId, selectionText, pageUrl }, tab) {
  if (!tab || tab.windowId === chrome.windows.WINDOW_ID_NONE) return;
  const { windowId, title = "", url = pageUrl } = tab;
  // The panel opens only during the gesture, which the first await would end.
  chrome.sidePanel.open({ windowId });
  ready.then(() => leaveRequest({ kind: menuItemId, text: selectionText, url, title, windowId }));
}

// `chrome.contextMenus` is there only while its optional permission is held.
function offerMenu() {
  if (!chrome.contextMenus) return;
  chrome.contextMenus.onClicked.addListener(onMenuClick);
  ready.then(() => installMenu());
}

chrome.contextMenus?.onClicked.addListener(onMenuClick);
chrome.runtime.onInstalled.addListener(offerMenu);
chrome.runtime.onStartup.addListener(offerMenu);
chrome.permissions.onAdded.addListener(({ permissions }) => {
  if (permissions?.includes("contextMenus")) offerMenu();
});

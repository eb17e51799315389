import init from "./background.js";

chrome.action.onClicked.addListener(({ windowId }) => chrome.sidePanel.open({ windowId }));
void init();

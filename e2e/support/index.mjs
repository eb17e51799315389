// Everything that a browser test needs. docs/browser-tests.md describes it.
export { launch, stationId } from "./browser.mjs";
export { startModel } from "./model.mjs";
export { servePages } from "./pages.mjs";
export { send, signInAtOptions } from "./panel.mjs";
export { startStandIn } from "./stand-in.mjs";
export { runStation, startStation } from "./station.mjs";
export { hold, until } from "./waiting.mjs";

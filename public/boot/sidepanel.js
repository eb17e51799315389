// Manifest V3 forbids the inline script with which Trunk would start the page.
import init from "../sidepanel.js";

await init();

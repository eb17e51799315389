// Manifest V3 forbids the inline script with which Trunk would start the page.
import { startInParts } from "sidepanel/ts/parts.ts";
import { imports, start } from "../sidepanel.js";

await startInParts(imports(), start);

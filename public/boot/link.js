// Bundled in place of the glue, so that the worker imports it and its snippets as one file.
export { attach, default, start, takeOver } from "../link.js";

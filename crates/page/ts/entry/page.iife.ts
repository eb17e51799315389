// The script that runs in the extension's isolated world. It holds no secret and sends no
// message: it answers the panel's calls, and that is all.
import { listenForFrames } from "../frames.ts";
import { answer } from "../operations.ts";
import { listenForTouch } from "../touch.ts";

const ENTRY = Symbol.for("greenhouse-bridge");

if (!(ENTRY in globalThis)) {
  Object.defineProperty(globalThis, ENTRY, { value: answer });
  listenForFrames();
  listenForTouch();
}

// Tells the panel what the user does in this document. It listens only while the panel holds its
// port open, and only to real input.
import { RECORDED_ANSWER, RECORDER_PORT, STOP_RECORDING, emit, hear } from "../channel.ts";
import { shieldForms } from "../forms.ts";
import type { Deed } from "../protocol.ts";
import { Stage } from "../record/controls.ts";
import { followKey } from "../record/keys.ts";
import { Pointer } from "../record/pointer.ts";
import { type Tell, Typing } from "../record/typing.ts";
import { toggleState } from "../see/state.ts";
import { focusedElement } from "../tree.ts";

/** A click this soon after a release or a key is a part of that. */
const SAME_GESTURE_MS = 300;

function record(port: chrome.runtime.Port): void {
  if (port.name !== RECORDER_PORT) return;
  chrome.runtime.onConnect.removeListener(record);
  const listening = new AbortController();
  const { signal } = listening;
  const stop = () => (listening.abort(), emit(window, STOP_RECORDING));
  port.onDisconnect.addListener(stop);
  // A page that comes back from the cache is given a new recorder.
  addEventListener("pagehide", () => (stop(), port.disconnect()), { signal });
  listen(signal, (act, control) => {
    const deed: Deed = { url: /^https?:/.test(location.href) ? location.href : origin, is_top: window === top, act, control };
    if (!signal.aborted) port.postMessage(JSON.stringify(deed, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)));
  });
}

function listen(signal: AbortSignal, send: Tell): void {
  const tell: Tell = (act, control) => send(act, control && typing.withoutSecrets(control));
  const typing: Typing = new Typing(tell);
  const pointer = new Pointer(tell);
  let keyAt = -Infinity;
  const on = <Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type], target: Element) => unknown) => {
    const heed = (event: WindowEventMap[Type]) => {
      const [target] = event.composedPath();
      if (!event.isTrusted || !(target instanceof Element)) return;
      shieldForms(document);
      // What is in a closed shadow root shows as its host.
      listener(event, target === document.activeElement ? focusedElement() : target);
    };
    addEventListener(type, heed, { capture: true, signal });
  };

  on("pointerdown", (event) => (typing.end(), pointer.down(event)));
  on("pointerover", (_, target) => pointer.over(target));
  on("pointerup", (event) => pointer.up(event));
  on("drop", (event) => pointer.up(event));
  on("contextmenu", (event) => pointer.menu(event));
  on("dblclick", () => tell({ kind: "double" }));
  on("keydown", (event, target) => {
    pointer.releasedAt = -Infinity;
    keyAt = followKey(event, target, typing, tell) ? event.timeStamp : -Infinity;
  });
  on("click", ({ timeStamp }, target) => {
    if (timeStamp - Math.max(pointer.releasedAt, keyAt) < SAME_GESTURE_MS || target.matches("select,option,[type=file]")) return;
    typing.end();
    const stage = new Stage();
    const element = stage.controlAt(target);
    const checked = element instanceof HTMLInputElement && toggleState(element) !== undefined ? element.checked : null;
    if (element) tell({ kind: "click", checked, point: null, is_right: false, modifiers: [] }, stage.describe(element));
  });
  for (const type of ["beforeinput", "paste"] as const) on(type, (_, target) => typing.begin(target));
  on("input", (_, target) => {
    if (target instanceof HTMLSelectElement) return typing.choose(target);
    if (target instanceof HTMLInputElement && target.files) return tell({ kind: "upload", files: [...target.files].map((it) => it.name) }, new Stage().describe(target));
    typing.begin(target, true);
    typing.follow();
  });
  on("keyup", () => typing.follow());
  on("focusout", () => typing.end());
  on("invalid", (_, target) => setTimeout(() => target === focusedElement() && tell({ kind: "invalid" })));

  hear(RECORDED_ANSWER, (json) => tell({ ...JSON.parse(json), kind: "answer" }), signal);
  window.navigation?.addEventListener("navigate", ({ destination, navigationType, userInitiated }) => {
    if (navigationType === "traverse" && userInitiated) addEventListener("popstate", () => tell({ kind: "traverse" }), { once: true, signal });
    else if (!destination.sameDocument) tell({ kind: "leave" });
  }, { signal });
  const arrival = window.navigation?.activation?.navigationType ?? "push";
  tell({ kind: "arrive", is_referred: !!document.referrer && (arrival === "push" || arrival === "replace"), is_first: history.length === 1 });
}

chrome.runtime.onConnect.addListener(record);

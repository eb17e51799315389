// The calls that the panel makes.
import { aim, pin, unpin, verify } from "./act/aim.ts";
import { takeDownloads } from "./act/downloads.ts";
import { cancelDrag, letGo } from "./act/drag.ts";
import { attend, forgetErrands } from "./act/errands.ts";
import { formAround, noteOriginals, requireSameForm } from "./act/form-contents.ts";
import { clearHighlights, highlight } from "./act/highlight.ts";
import { layout } from "./act/layout.ts";
import { locate } from "./act/locate.ts";
import { hoverOver, perform } from "./act/perform.ts";
import { remarks } from "./act/remarks.ts";
import { drawn, remeasure, scroll } from "./act/scroll.ts";
import { labelsMeant } from "./act/select.ts";
import { passFocus } from "./act/tabbing.ts";
import { through } from "./act/through-frame.ts";
import { forgetStirrings, noteStirrings } from "./act/ticking.ts";
import { activity, catchUp, changes, dialogs, restartQuiet, startWatching, stopWatching } from "./act/watch.ts";
import { shieldForms } from "./forms.ts";
import { announce, heard, hello, occupants } from "./frames.ts";
import { type Reply, abandon, awaitUntil, resume, runNow, start } from "./job.ts";
import type { Envelope, Request } from "./protocol.ts";
import { describe } from "./see/entry.ts";
import { describeRange, list, listRest } from "./see/listing.ts";
import { look } from "./see/look.ts";
import { natureOf } from "./see/nature.ts";
import { readPage } from "./see/reader.ts";
import { elementOf } from "./see/registry.ts";
import { focusedElement } from "./tree.ts";
import { declaredTools, runTool } from "./webmcp.ts";
import { lastTouch } from "./touch.ts";

export async function answer(message: string): Promise<string> {
  const { deadline, request }: Envelope = JSON.parse(message);
  if (request.op !== "hello") shieldForms(document);
  const reply = await dispatch(request, deadline);
  const json = JSON.stringify(reply);
  // Half of a surrogate pair is valid in a page, but not in Rust.
  if (!/\\ud[89a-f]/.test(json)) return json;
  return JSON.stringify(reply, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
}

function dispatch(request: Request, deadline: number): Reply | Promise<Reply> {
  // A call that sat behind a native dialog must not take effect when the dialog closes.
  if (request.op !== "release" && Date.now() > deadline) return "expired";
  if (request.op === "resume" || request.op === "activity" || request.op === "remarks") {
    awaitUntil(deadline);
    catchUp();
  }
  // These two are all that the page hears of a wait.
  if (request.op === "hello" || request.op === "read") catchUp();
  switch (request.op) {
    case "perform":
      return start(() => perform(request), deadline);
    case "hover":
      return start(() => hoverOver(request.element), deadline);
    case "scroll":
      return start(async () => scroll(request.element && verify(request.element), request.direction), deadline);
    case "drawn":
      return start(drawn, deadline);
    case "remeasure":
      return start(remeasure, deadline);
    case "downloads":
      return start(() => takeDownloads(request.max_bytes), deadline);
    case "tools":
      return start(declaredTools, deadline);
    case "run_tool":
      return start(() => runTool(request), deadline);
    case "resume":
      return resume(deadline, request.allowed);
    default:
      return runNow(() => immediate(request));
  }
}

function immediate(request: Exclude<Request, { op: "perform" | "hover" | "scroll" | "drawn" | "remeasure" | "downloads" | "tools" | "run_tool" | "resume" }>): unknown {
  switch (request.op) {
    case "hello":
      return hello();
    case "touched":
      return lastTouch();
    case "announce":
      return announce(request.round);
    case "heard":
      return heard(request.round);
    case "occupants":
      return occupants(elementOf(request.id));
    case "scan":
      return list(request.query);
    case "scan_rest":
      return listRest(request.scan);
    case "describe":
      return describeRange(request.scan, request.from, request.to, request.bytes, request.former);
    case "look":
      return look(request.bytes);
    case "nature":
      return natureOf(verify(request.element), (list) => labelsMeant(list, request.wanted));
    case "read":
      return readPage();
    case "focused":
      return describe(focusedElement());
    case "aim":
      return aim(request.element, request.purpose);
    case "locate":
      return locate(request.point, request.clamp);
    case "layout":
      return layout();
    case "pass_focus":
      restartQuiet();
      return passFocus(request);
    case "let_go":
      restartQuiet();
      return letGo(request.dropped);
    case "through":
      return through(elementOf(request.id), request.points);
    case "highlight":
      noteStirrings();
      noteOriginals(elementOf(request.id));
      return highlight(pin(request.id));
    case "form":
      return formAround(elementOf(request.id));
    case "same_form":
      return requireSameForm(elementOf(request.id));
    case "watch":
      return startWatching();
    case "attend":
      attend();
      return remarks();
    case "remarks":
      return remarks();
    case "activity":
      return activity();
    case "changes":
      return changes();
    case "dialogs":
      return dialogs()?.raised ?? [];
    case "traverse":
      return history.go(request.to === "back" ? -1 : 1);
    case "release":
      abandon();
      cancelDrag();
      unpin();
      clearHighlights();
      forgetStirrings();
      forgetErrands();
      return stopWatching();
    default:
      return request satisfies never;
  }
}

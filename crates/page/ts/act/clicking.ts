// A click with any button, count and keys, and what the browser would do after a real one.
import { Stop } from "../fault.ts";
import type { Button, Clicking, Report } from "../protocol.ts";
import { presentOf } from "../see/registry.ts";
import { secretOf } from "../see/secret.ts";
import { toggleState } from "../see/state.ts";
import { requireFit } from "./aim.ts";
import { activatedBy } from "./facts.ts";
import { holdingModifiers } from "./keyboard.ts";
import { addressOf, newTabOf } from "./new-tabs.ts";
import { offered } from "./options.ts";
import { click } from "./pointer.ts";
import type { Point } from "./spots.ts";
import { quiet, restartQuiet } from "./watch.ts";

const PLAIN: Clicking = { button: "left", double: false, modifiers: [] };
const BUTTONS: Record<Button, number> = { left: 0, middle: 1, right: 2 };

export async function clickOn(element: Element, recheck: () => void, how = PLAIN, spot?: Point): Promise<Report> {
  requireFit(element, "click");
  const [ctrlKey, altKey, shiftKey, metaKey] = (["Control", "Alt", "Shift", "Meta"] as const).map((name) => how.modifiers.includes(name));
  const keys = { ctrlKey, altKey, shiftKey, metaKey };
  const held = { ...keys, button: BUTTONS[how.button] };
  const report = await holdingModifiers(element, { key: "", code: "", keyCode: 0, ...keys }, async (): Promise<Report> => {
    const first = await clickOnce(element, recheck, held, spot);
    if (!how.double) return first;
    // The page has the time that it would have between two real clicks.
    await quiet(100);
    try {
      recheck();
      await clickOnce(presentOf(element), recheck, { ...held, detail: 2 }, spot);
      return first;
    } catch (error) {
      if (error instanceof Stop && typeof error.reply === "object") return { ...first, limit: "second_click" };
      throw error;
    }
  });
  // A framework may put a toggle back, or set it, only when it next renders.
  if (toggleState(element) !== undefined) await quiet(400);
  else restartQuiet();
  if (element instanceof HTMLSelectElement && !secretOf(element)) return { options: offered([...element.options]) };
  return { ...report, ...(element.localName === "canvas" && !spot && { limit: "canvas" }) };
}

async function clickOnce(element: Element, recheck: () => void, held: MouseEventInit, spot?: Point): Promise<Report> {
  const link = activatedBy(element);
  const isForNewTab = held.button === 1 || (!held.button && (held.ctrlKey || held.metaKey || held.shiftKey));
  if (!isForNewTab || !addressOf(link)) {
    const proceeded = await click(element, recheck, held, spot);
    return { opens: proceeded && !held.button ? newTabOf(activatedBy(element)) : undefined };
  }
  // Chrome would follow the link in this tab, or block it. So the page has its say, and the panel opens the tab.
  const report: Report = {};
  const takeOver = (event: Event) => {
    if (!event.defaultPrevented) report.opens = addressOf(link);
    event.preventDefault();
  };
  const type = held.button ? "auxclick" : "click";
  addEventListener(type, takeOver);
  try {
    await click(element, recheck, held, spot);
  } finally {
    removeEventListener(type, takeOver);
  }
  return report;
}

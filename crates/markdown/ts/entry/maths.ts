import katex from "katex";
import { element } from "../element.ts";
import { ownTask } from "../pacing.ts";
import type { Request } from "../request.ts";

const MAX_LENGTH = 4096;

const styles = new Promise((resolve, reject) => {
  const link = element("link", { rel: "stylesheet", href: "/katex/katex.min.css" });
  link.addEventListener("load", resolve);
  link.addEventListener("error", reject);
  document.head.append(link);
});

/** A formula scrolls only while it is too wide, and is then a stop for the keyboard. */
const widths = new ResizeObserver((entries) => {
  const formulas = entries.map(({ target }) => target);
  const tooWide = formulas.map((formula) => formula.scrollWidth > formula.clientWidth + 4);
  // A scroll bar changes the size, which must not happen while sizes are being reported.
  requestAnimationFrame(() => {
    for (const [index, formula] of formulas.entries()) {
      if (tooWide[index]) formula.setAttribute("tabindex", "0");
      else formula.removeAttribute("tabindex");
    }
  });
});

export async function render({ target, source, signal }: Request): Promise<void> {
  if (source.length > MAX_LENGTH) throw new RangeError("the formula is too long");
  // A few nested definitions expand to more than can be laid out.
  if (/\\([egx]?def|let|futurelet|(re)?newcommand|providecommand)(?![a-z])/i.test(source)) {
    throw new SyntaxError("a formula cannot define macros");
  }
  await styles;
  await ownTask(signal);
  const displayMode = target.classList.contains("md-display");
  // KaTeX empties its element before it parses, and a bad formula should stay as written.
  const drawn = element("span");
  katex.render(source, drawn, { displayMode, trust: false, strict: "ignore", maxSize: 20 });
  target.replaceChildren(...drawn.childNodes);
  target.classList.add("md-typeset");
  widths.observe(target);
  signal.addEventListener("abort", () => widths.unobserve(target));
}

// A person aims at a control's words. Its middle may be empty, or lie in the branch that it has opened.
import { faceOf } from "../see/face.ts";
import { childNodesOf, closest, contains, elementAt, parentOf } from "../tree.ts";
import { isOtherControl, takesText } from "./aim.ts";
import { reveal } from "./scroll.ts";
import type { Point } from "./spots.ts";

const BRANCHES = "ul,ol,menu,[role=group],[role=menu],[role=tree],[role=listbox]";
const MAX_NODES = 200;

const hasWords = (node: Node): node is Text => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data);

/** A better place to click than `middle`, if there is one. */
export function spotOnOwnText(element: Element, middle: Point): Point | undefined {
  const face = faceOf(element);
  const hit = elementAt(...middle);
  if (takesText(element) || element instanceof HTMLSelectElement || !hit || !contains(face, hit)) return;
  const isInBranch = (it: Element) => closest(it, (at) => at === face || at.matches(BRANCHES)) !== face;
  const isOpen = element.getAttribute("aria-expanded") === "true";
  if (!isOpen && !isInBranch(hit) && childNodesOf(hit).some(hasWords)) return;
  for (const text of wordsIn(face)) {
    const holder = parentOf(text);
    if (!holder || isOtherControl(holder, element, face)) continue;
    let spot = middleOf(text);
    if (spot && (spot[1] < 0 || spot[1] >= innerHeight)) {
      reveal(holder, "nearest");
      spot = middleOf(text);
    }
    if (spot && elementAt(...spot) === holder) return spot;
  }
}

function* wordsIn(face: Element): Generator<Text> {
  const waiting = childNodesOf(face).reverse();
  for (let left = MAX_NODES, next; left-- && (next = waiting.pop()); ) {
    if (hasWords(next)) yield next;
    else if (next instanceof Element && !next.matches(BRANCHES)) waiting.push(...childNodesOf(next).slice(0, MAX_NODES).reverse());
  }
}

function middleOf(text: Text): Point | undefined {
  const range = new Range();
  range.selectNode(text);
  const line = [...range.getClientRects()].find(({ width, height }) => width > 1 && height > 1);
  return line && [Math.round(line.x + line.width / 2), Math.round(line.y + line.height / 2)];
}

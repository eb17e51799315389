// Grammars are regular expressions, which some code keeps busy for long; so they run off the page.

import dart from "highlight.js/lib/languages/dart";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import dos from "highlight.js/lib/languages/dos";
import elixir from "highlight.js/lib/languages/elixir";
import haskell from "highlight.js/lib/languages/haskell";
import http from "highlight.js/lib/languages/http";
import latex from "highlight.js/lib/languages/latex";
import nginx from "highlight.js/lib/languages/nginx";
import powershell from "highlight.js/lib/languages/powershell";
import scala from "highlight.js/lib/languages/scala";
import { common, createLowlight } from "lowlight";
import type { Highlighted, Job, Token } from "../highlight/job.ts";

const extra = { dart, dockerfile, dos, elixir, haskell, http, latex, nginx, powershell, scala };
const lowlight = createLowlight({ ...common, ...extra });

type Tree = ReturnType<typeof lowlight.highlight>["children"];

function* flatten(nodes: Tree, classes: string): Generator<Token> {
  for (const node of nodes) {
    if (node.type === "text") yield [node.value, classes];
    if (node.type === "element") {
      yield* flatten(node.children, [node.properties.className].flat().join(" "));
    }
  }
}

function highlight({ language, runs }: Job): Highlighted {
  if (!lowlight.registered(language)) return [];
  const tokens = flatten(lowlight.highlight(language, runs.join("")).children, "");
  let [text, classes] = ["", ""];
  return runs.map((run) => {
    const taken: Token[] = [];
    for (let room = run.length; room > 0; ) {
      if (text === "") [text, classes] = tokens.next().value ?? [run.slice(-room), ""];
      const piece = text.slice(0, room);
      taken.push([piece, classes]);
      text = text.slice(piece.length);
      room -= piece.length;
    }
    return taken;
  });
}

addEventListener("message", ({ data }: MessageEvent<Job>) => postMessage(highlight(data)));

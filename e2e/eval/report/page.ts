// The results and every trace as one page, with no script. Pages and models wrote much of its text.
import type { Result } from "../results.ts";
import { SCORE_COLUMNS, costs, scoreRows } from "./scores.ts";
import { calls, ending, verdict, type Passage } from "./trace.ts";

type Markup = { markup: string };
type Part = string | number | Markup | Part[];

/** Escapes every part that is not itself from `html`. */
function html(fixed: TemplateStringsArray, ...parts: Part[]): Markup {
  const render = (part: Part): string => {
    if (Array.isArray(part)) return part.map(render).join("");
    return typeof part === "object" ? part.markup : String(part).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  };
  return { markup: String.raw({ raw: fixed }, ...parts.map(render)) };
}

const STYLE = html`<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
  body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
  table { border-collapse: collapse; }
  th, td { padding: 0.3rem 1.2rem 0.3rem 0; text-align: left; }
  tr, .episode { border-bottom: 1px solid #8884; }
  summary { padding: 0.3rem 0; cursor: pointer; }
  .episode > div { margin: 0 0 1rem 1.2rem; }
  .pass { color: light-dark(#17692d, #6fd08c); }
  .fail { color: light-dark(#b3261e, #ff8a80); }
  pre { margin: 0 0 0.5rem; padding: 0.5rem; background: #8881; white-space: pre-wrap; overflow-wrap: anywhere; }
  .received pre { background: #48f2; }
</style>`;

const FOLDED = ["settings", "tools", "system"];

const passage = ({ label, text }: Passage) =>
  FOLDED.includes(label)
    ? html`<details><summary><small>${label}</small></summary><pre>${text}</pre></details>`
    : html`<small>${label}</small><pre>${text}</pre>`;

function episode(result: Result) {
  const mark = result.passed ? "pass" : "fail";
  const trace = calls(result.exchanges).map(
    ({ heading, sent, received }) => html`<h3>${heading}</h3>${sent.map(passage)}<div class="received">${received.map(passage)}</div>`,
  );
  return html`<details class="episode">
    <summary><b class="${mark}">${mark}</b> ${result.task}, seed ${result.seed} <small>${costs(result)}</small></summary>
    <div>
      <p><q>${result.message}</q></p>
      <p class="${mark}">${verdict(result)}</p>
      <p><small>${result.tags.join(", ")}; at most ${result.stepLimit} steps; build ${result.build}</small></p>
      ${trace}
      <h3>In the panel</h3>${ending(result).map(passage)}
    </div>
  </details>`;
}

export function reportPage(all: Result[]): string {
  const results = all.toSorted((one, other) => one.task.localeCompare(other.task) || one.seed - other.seed);
  const distinct = (of: (result: Result) => string) => [...new Set(results.map(of))].join(", ");
  const section = (title: string, isHeldOut: boolean) => {
    const own = results.filter(({ tags }) => tags.includes("held-out") === isHeldOut);
    return own.length > 0 ? html`<h2>${title}</h2>${own.map(episode)}` : "";
  };
  const title = `Evaluation of ${distinct((it) => it.model)}`;
  const scores = scoreRows(results).map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
${STYLE}
<h1>${title}</h1>
<p>Episodes: ${results.length}. Builds: ${distinct((it) => it.build)}.</p>
${scores.length > 0 ? html`<table><tr>${SCORE_COLUMNS.map((name) => html`<th>${name}</th>`)}</tr>${scores}</table>` : ""}
${section("Tasks", false)}
${section("Held-out tasks", true)}
</html>`.markup;
}

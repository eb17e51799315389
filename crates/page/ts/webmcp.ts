// The tools that a page declares through WebMCP. Chrome keeps them, so this world can reach them.
import { poll } from "./job.ts";
import type { DeclaredTool, ToolEnd, ToolInput } from "./protocol.ts";

const MAX_TOOLS = 50;
const MAX_DESCRIPTION = 1_000;
const MAX_SCHEMA = 16_000;
/** Well over what a model is given, which is cut with a notice. */
const MAX_RESULT = 100_000;
const RUN_MS = 30_000;

interface Registered {
  name: string;
  description: string;
  origin: string;
  inputSchema?: object;
  annotations?: { consequentialHint?: boolean };
}

interface ModelContext {
  getTools(): Promise<Registered[]>;
  executeTool(tool: Registered, input: object, options: { signal: AbortSignal }): Promise<string | null>;
}

/** Read from the prototype, since an element of that name would stand in for it on the document. */
function modelContext(): ModelContext | undefined {
  const context = Reflect.get(Document.prototype, "modelContext", document);
  return context?.getTools && context;
}

export function hasWebMcp(): boolean {
  return "modelContext" in Document.prototype;
}

function declare({ name, description, inputSchema, annotations }: Registered): DeclaredTool {
  const isForm = document.querySelector(`form[toolname="${CSS.escape(name)}"]`) !== null;
  const said = {
    name,
    description: description.slice(0, MAX_DESCRIPTION),
    schema: JSON.stringify(inputSchema ?? {}),
    submits: isForm || annotations?.consequentialHint === true,
  };
  return { ...said, revision: Object.values(said).join("\n").toWellFormed() };
}

/** A frame of another site may share its tools, and a permit for this site does not cover them. */
async function registered(): Promise<Registered[]> {
  const tools = await modelContext()?.getTools().catch(() => []);
  return (tools ?? []).filter((tool) => tool.origin === origin);
}

export async function declaredTools(): Promise<DeclaredTool[]> {
  const tools = (await registered()).slice(0, MAX_TOOLS).map(declare);
  return tools.filter(({ schema }) => schema.length <= MAX_SCHEMA);
}

export async function runTool({ revision, input }: ToolInput): Promise<ToolEnd> {
  const tool = (await registered()).find((it) => declare(it).revision === revision);
  if (!tool) return "changed";
  const stop = new AbortController();
  let end: ToolEnd | undefined;
  modelContext()
    ?.executeTool(tool, JSON.parse(input), { signal: stop.signal })
    .then(ending)
    .catch((error): ToolEnd => ({ threw: String(error?.message).slice(0, MAX_DESCRIPTION) }))
    .then((it) => (end = it));
  try {
    return (await poll(RUN_MS, () => end)) ?? "timed_out";
  } finally {
    if (!end) stop.abort();
  }
}

/** Chrome gives what the tool returned as text, which is often the JSON of an MCP result. */
function ending(returned: string | null): ToolEnd {
  if (returned === null) return { returned: "The page navigated; look at the new one." };
  let text = returned === "undefined" ? "Done." : returned;
  let isError = false;
  try {
    const result = JSON.parse(returned);
    const words = (block: { text?: string; type: string }) => block.text ?? `[${block.type}, which cannot be passed on]`;
    text = result.content.map(words).join("\n") || JSON.stringify(result.structuredContent ?? "");
    isError = result.isError === true;
  } catch {
    // It is some other value, which is passed on as it is.
  }
  return isError ? { threw: text.slice(0, MAX_RESULT) } : { returned: text.slice(0, MAX_RESULT) };
}

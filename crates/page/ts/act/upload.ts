// Gives files to a file input, to the picker that a control opens, or to a drop zone.
import { FILES_READ, FILE_PICKER, type Picker, hear } from "../channel.ts";
import { fail } from "../fault.ts";
import { choose, isFileInput } from "../file-input.ts";
import { poll } from "../job.ts";
import type { Fault, Report, Uploaded } from "../protocol.ts";
import { presentOf } from "../see/registry.ts";
import { tidy } from "../tree.ts";
import { requireFit } from "./aim.ts";
import { activatedBy } from "./facts.ts";
import { dropOn } from "./native-drag.ts";
import { click } from "./pointer.ts";
import { restartQuiet } from "./watch.ts";

/** How long a page may take from the click to its picker. */
const PICKER_MS = 800;

export async function upload(element: Element, given: Uploaded[], recheck: () => void): Promise<Report> {
  requireFit(element, "upload");
  const files = given.map(({ name, media_type: type, base64 }) => new File([Uint8Array.fromBase64(base64)], name, { type }));
  const input = activatedBy(element);
  if (isFileInput(input)) {
    const fault = refusal(input, files);
    if (fault) fail(fault);
    choose(input, holding(new DataTransfer(), files).files);
  } else if (!(await givenToPicker(element, files, recheck)) && !(await dropped(presentOf(element), files))) {
    fail({ kind: "takes_no_file" });
  }
  restartQuiet();
  return { changed: true, value: files.map((file) => file.name).join(", ") };
}

function holding(dataTransfer: DataTransfer, files: File[]): DataTransfer {
  for (const file of files) dataTransfer.items.add(file);
  return dataTransfer;
}

function refusal({ accept, multiple }: Picker, files: File[]): Fault | undefined {
  if (files.length > 1 && !multiple) return { kind: "single_file" };
  const kinds = accept.toLowerCase().split(",").map((kind) => kind.trim()).filter((kind) => /^\.|\//.test(kind));
  const fits = ({ name, type }: File, kind: string) =>
    kind.startsWith(".") ? name.toLowerCase().endsWith(kind) : kind === "*/*" || type === kind || (kind.endsWith("/*") && type.startsWith(kind.slice(0, -1)));
  const isRefused = (file: File) => kinds.length > 0 && !kinds.some((kind) => fits(file, kind));
  return files.some(isRefused) ? { kind: "wrong_file_type", accept: tidy(accept, 200) } : undefined;
}

/** The card allowed an upload, so the click that looks for the picker neither sends a form nor follows a link. */
async function givenToPicker(element: Element, files: File[], recheck: () => void): Promise<boolean> {
  const listening = new AbortController();
  const { signal } = listening;
  const activated = activatedBy(element) ?? element;
  let opened: { fault?: Fault } | undefined;
  const give = (_: string, event: Event) => {
    const { dataTransfer } = event as DragEvent;
    if (opened || !dataTransfer) return;
    opened = { fault: refusal(JSON.parse(dataTransfer.getData("text/plain")), files) };
    if (!opened.fault) holding(dataTransfer, files);
  };
  const prevent = (event: Event) => {
    // Once it has its file, a page may send it on by itself.
    if (opened && (event as SubmitEvent).submitter !== activated) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  hear(FILE_PICKER, give, signal);
  hear("submit", (_, event) => prevent(event), signal);
  // A link to a new tab is no navigation of this one.
  if (activated.matches("a,area")) hear("click", (_, event) => event.preventDefault(), signal);
  window.navigation?.addEventListener("navigate", prevent, { signal });
  try {
    await click(element, recheck);
    await poll(PICKER_MS, () => opened);
  } finally {
    listening.abort();
  }
  if (opened?.fault) fail(opened.fault);
  return !!opened;
}

/** Many pages accept a drop anywhere, only so that the browser does not open the file. One that wants it reads it. */
async function dropped(zone: Element, files: File[]): Promise<boolean> {
  const listening = new AbortController();
  let isRead = false;
  hear("drop", () => hear(FILES_READ, () => (isRead = true), listening.signal), listening.signal);
  try {
    return zone.isConnected && (await dropOn(zone, holding(new DataTransfer(), files))) && (await poll(PICKER_MS, () => isRead));
  } finally {
    listening.abort();
  }
}

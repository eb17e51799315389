// The text of a PDF. Nothing is drawn, and no script in the file runs.
import { GlobalWorkerOptions, getDocument } from "pdfjs-dist/legacy/build/pdf.mjs";
import { withoutRadicals } from "../radicals.ts";

GlobalWorkerOptions.workerSrc = new URL("../pdf/worker.mjs", import.meta.url).href;
// Chinese, Japanese and Korean files often name a character map instead of embedding one.
const cMapUrl = new URL("../pdf/cmaps/", import.meta.url).href;

/** Reads pages until the text is longer than `limit`. */
export async function readPdf(data: Uint8Array, limit: number): Promise<string> {
  const task = getDocument({ data, cMapUrl, disableFontFace: true, verbosity: 0 });
  try {
    const document = await task.promise;
    let text = "";
    for (let number = 1; number <= document.numPages && text.length <= limit; number++) {
      const { items } = await (await document.getPage(number)).getTextContent();
      text += items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
      text += "\n\n";
    }
    return withoutRadicals(text.trim());
  } finally {
    await task.destroy();
  }
}

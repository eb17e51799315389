// Scales a screenshot to the page's own pixels, covers what is secret, and numbers the controls.
import type { Point, Rect } from "../act/spots.ts";

interface Marks {
  size: Point;
  labels: [index: number, Rect][];
  covers: Rect[];
}

const [LABEL_HEIGHT, INK, COVER] = [14, "#c2185b", "#404040"];
/** Text may reach a little past its field's box. */
const MARGIN = 2;

/** Takes and gives a `data:` URL. */
export async function markUp(picture: string, json: string): Promise<string> {
  const { size, labels, covers }: Marks = JSON.parse(json);
  const canvas = new OffscreenCanvas(...size);
  const pen = canvas.getContext("2d")!;
  pen.imageSmoothingQuality = "high";
  pen.drawImage(await createImageBitmap(await (await fetch(picture)).blob()), 0, 0, ...size);
  pen.fillStyle = COVER;
  for (const [x, y, width, height] of covers) pen.fillRect(x - MARGIN, y - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN);
  Object.assign(pen, { font: "bold 12px sans-serif", textBaseline: "middle", strokeStyle: INK });
  for (const [, [x, y, width, height]] of labels) pen.strokeRect(Math.round(x) + 0.5, Math.round(y) + 0.5, Math.round(width) - 1, Math.round(height) - 1);
  for (const [index, [x, y]] of labels) {
    // Half outside its corner, so that it hides little of the control's own words.
    const [width, left, top] = [pen.measureText(`${index}`).width + 4, Math.max(x - 6, 0), Math.max(y - LABEL_HEIGHT + 4, 0)];
    pen.fillStyle = INK;
    pen.fillRect(left, top, width, LABEL_HEIGHT);
    pen.fillStyle = "#fff";
    pen.fillText(`${index}`, left + 2, top + LABEL_HEIGHT / 2 + 1);
  }
  const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
  return `data:${jpeg.type};base64,${new Uint8Array(await jpeg.arrayBuffer()).toBase64()}`;
}

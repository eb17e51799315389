// No one screenshot shows a tab and its side panel, so two are laid side by side.
import type { Page } from "playwright-core";

export interface Photographs {
  pictures: Buffer[];
  height: number;
}

export async function photograph(tab: Page, panel: Page): Promise<Photographs> {
  return { pictures: [await tab.screenshot(), await panel.screenshot()], height: await panel.evaluate(() => innerHeight) };
}

/** A PNG, drawn on the empty page `sheet`. */
export async function sideBySide(sheet: Page, { pictures, height }: Photographs) {
  await sheet.setContent(`
    <style>
      div { display: flex; align-items: start; width: max-content; height: ${height}px }
      img + img { border-left: 1px solid #ccc }
    </style>
    <div>${pictures.map((picture) => `<img src="data:image/png;base64,${picture.toString("base64")}">`).join("")}</div>`);
  return sheet.locator("div").screenshot();
}

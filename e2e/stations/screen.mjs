// A screen of a test's own, and a hand on it, for the prompt that Chrome draws over a page.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { until } from "../support/index.mjs";

const [WIDTH, HEIGHT] = [1600, 800];
/** How far each button's middle is from the prompt's lower right corner. */
const BUTTONS = { Allow: [55, 39], Deny: [133, 39] };

const isInstalled = (program) => process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, program)));
export const whyNoScreen = !(process.platform === "linux" && ["Xvfb", "xdotool"].every(isInstalled)) && "needs Xvfb and xdotool";

export async function startScreen() {
  const folder = await mkdtemp(join(tmpdir(), "bridge-screen-"));
  // It picks a free display, names it once it is ready, and keeps its pixels in a file.
  const args = ["-displayfd", "1", "-screen", "0", `${WIDTH}x${HEIGHT}x24`, "-fbdir", folder, "-nocursor", "-nolisten", "tcp"];
  const server = spawn("Xvfb", args, { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await once(server.stdout, "data");
  const env = { ...process.env, DISPLAY: `:${String(number).trim()}` };

  /** The lower right corner of whatever hangs into the middle of a magenta page. */
  async function findPrompt() {
    const pixels = (await readFile(join(folder, "Xvfb_screen0"))).subarray(-WIDTH * HEIGHT * 4);
    const isPage = (x, y) => {
      const [blue, green, red] = pixels.subarray((y * WIDTH + x) * 4);
      return green * 2 < Math.min(red, blue);
    };
    let [x, y] = [WIDTH / 2, HEIGHT / 2];
    if (!isPage(x, y)) return undefined;
    while (y > 0 && isPage(x, y)) y--;
    while (x < WIDTH && !isPage(x, y - 15)) x++;
    // What spans the window is the toolbar.
    return x < WIDTH ? [x, y] : undefined;
  }

  return {
    /** For `launch`. Chrome would otherwise ignore a click that comes soon after the prompt. */
    options: {
      headless: false,
      env,
      args: ["--ozone-platform=x11", "--window-position=0,0", `--window-size=${WIDTH},${HEIGHT}`, "--disable-input-event-activation-protection"],
    },

    /** Waits for a prompt over `page`, and presses its "Allow" or "Deny". */
    async answer(page, name) {
      const cover = await page.evaluateHandle(() => {
        const sheet = document.body.appendChild(document.createElement("div"));
        sheet.style.cssText = "position: fixed; inset: 0; background: #f0f";
        return sheet;
      });
      await until(findPrompt, "Chrome's prompt");
      // "Allow" is disabled at first, and only the prompt's going shows that it no longer was.
      await until(async () => {
        const corner = await findPrompt();
        if (!corner) return true;
        const point = corner.map((edge, axis) => String(edge - BUTTONS[name][axis]));
        await promisify(execFile)("xdotool", ["mousemove", ...point, "click", "1"], { env });
      }, `the prompt to take “${name}”`);
      await cover.evaluate((sheet) => sheet.remove());
    },

    async close() {
      if (server.kill()) await once(server, "exit");
      await rm(folder, { recursive: true, force: true });
    },
  };
}

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const VERSION = "1.1.0";
const SHA256 = "297006e84219d56ad037e843527ed773a4a82509dc43b6031ec4a3ad3e3e61d9";
const TOOLS = new URL("../../.tools/", import.meta.url);
const HOME = new URL(`miniwob-${VERSION}/`, TOOLS);

/** The folder of MiniWoB++'s pages, as a file URL. The first call downloads them from PyPI. */
export function installedPages() {
  if (!existsSync(HOME)) install();
  return new URL("html/", HOME);
}

function install() {
  mkdirSync(TOOLS, { recursive: true });
  const cwd = mkdtempSync(join(fileURLToPath(TOOLS), "miniwob-download-"));
  const python = (...args) => execFileSync("python3", ["-m", ...args], { cwd, stdio: "pipe" });
  try {
    writeFileSync(join(cwd, "requirements.txt"), `miniwob==${VERSION} --hash=sha256:${SHA256}\n`);
    python("pip", "download", "--no-deps", "--only-binary=:all:", "--requirement=requirements.txt");
    python("zipfile", "--extract", `miniwob-${VERSION}-py3-none-any.whl`, ".");
    renameSync(join(cwd, "miniwob"), HOME);
  } catch (cause) {
    // Another test file may have finished the same install first.
    if (!existsSync(HOME)) throw new Error(`MiniWoB++ ${VERSION} could not be installed; it needs python3 with pip`, { cause });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

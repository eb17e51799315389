// A run's folder: one folder for each episode, and the page that shows them all.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { reportPage } from "./report/page.ts";
import { traceText } from "./report/trace.ts";
import type { Episode } from "./stage.ts";

export interface Result extends Episode {
  /** Tells apart the builds that episodes ran on. */
  build: string;
}

const FILE = "episode.json";
export const idOf = ({ task, seed }: { task: string; seed: number }) => `${task}.${seed}`;

export type Results = ReturnType<typeof openResults>;

export function openResults(folder: string) {
  mkdirSync(folder, { recursive: true });
  const kept = new Map<string, Result>();
  for (const id of readdirSync(folder)) {
    const file = join(folder, id, FILE);
    if (!existsSync(file)) continue;
    try {
      kept.set(id, JSON.parse(readFileSync(file, "utf8")));
    } catch (cause) {
      throw new Error(`${file} is damaged; delete it to run that episode again`, { cause });
    }
  }
  const page = join(folder, "index.html");
  const writePage = () => writeWhole(page, reportPage([...kept.values()]));

  function forget(id: string) {
    kept.delete(id);
    rmSync(join(folder, id), { recursive: true, force: true });
  }

  function keep(result: Result) {
    const id = idOf(result);
    forget(id);
    mkdirSync(join(folder, id));
    for (const [at, { path, request }] of result.exchanges.entries()) {
      writeFileSync(join(folder, id, `request-${at + 1}.json`), JSON.stringify({ path, body: request }, null, 2));
    }
    writeFileSync(join(folder, id, "trace.txt"), traceText(result));
    // Last, because an episode counts as done once this file is there.
    writeWhole(join(folder, id, FILE), JSON.stringify(result));
    kept.set(id, result);
    writePage();
  }
  return { kept: kept as ReadonlyMap<string, Result>, page, writePage, forget, keep };
}

function writeWhole(file: string, text: string) {
  writeFileSync(`${file}.partial`, text);
  renameSync(`${file}.partial`, file);
}

/** A digest of the built extension's code and of the station. */
export function presentBuild() {
  const root = join(import.meta.dirname, "../..");
  const code = readdirSync(join(root, "dist"), { recursive: true, encoding: "utf8" }).filter((name) => /\.(js|wasm)$/.test(name));
  const station = process.env.BRIDGE_STATION ?? readFileSync(join(root, "target/station-path"), "utf8");
  const hash = createHash("sha256");
  for (const file of [...code.toSorted().map((name) => join(root, "dist", name)), station]) hash.update(readFileSync(file));
  return hash.digest("hex").slice(0, 8);
}

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtStation } from "./station.mjs";

/** A `binary` that is the station under `ulimit LIMIT`. A write past a size limit fails, as on a full disk. */
export function limitedStation(limit) {
  const folder = mkdtempSync(join(tmpdir(), "bridge-limited-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  const script = join(folder, "bridge-station");
  writeFileSync(script, `#!/bin/sh\ntrap '' XFSZ\nulimit ${limit}\nexec '${builtStation()}' "$@"\n`, { mode: 0o755 });
  return script;
}

// Saves a page's table as the tables in answers are saved.
import { saveRows } from "../../../markdown/ts/datatable/csv.ts";

/** Resolves to the file's bytes. */
export function saveCsv(name: string, rows: string): Promise<ArrayBuffer> {
  return saveRows(name, JSON.parse(rows)).arrayBuffer();
}

// Saves a page's table as the tables in answers are saved.
import { downloadCsv } from "../../../markdown/ts/datatable/csv.ts";

export async function saveCsv(name: string, text: string): Promise<void> {
  downloadCsv(name, text);
}

import { type Direction, compare, display } from "../datatable/cells.ts";
import { downloadCsv, fileName } from "../datatable/csv.ts";
import { type Cell, type Column, type Sheet, isNumeric, readSheet } from "../datatable/sheet.ts";
import { element, scrollingTable } from "../element.ts";
import { ownTask } from "../pacing.ts";
import type { Request } from "../request.ts";

type Word = "table" | "search" | "noRows" | "exportCsv" | "showMore" | "yes" | "no";

/** Rows reach the page this many at a time. Search, sort and export cover them all. */
const PAGE = 100;
/** Longer text wraps. */
const WORDY_CELL = 24;

export async function render({ target, source, words, toCsv, signal }: Request<Word>): Promise<void> {
  await ownTask(signal);
  target.append(...new DataTable(readSheet(source), words, toCsv).parts());
}

class DataTable {
  private readonly body = element("tbody");
  private readonly count = element("span", { class: "muted small", role: "status" });
  private readonly more: HTMLElement;
  private readonly headers: HTMLElement[];
  private readonly searchable = new Map<Cell[], string>();
  private order?: { column: number; direction: Direction };
  private query = "";
  private matches: Cell[][] = [];

  constructor(
    private readonly sheet: Sheet,
    private readonly words: Record<Word, string>,
    private readonly toCsv: Request["toCsv"],
  ) {
    this.more = button(words.showMore, () => this.showMore());
    this.headers = sheet.columns.map((column, index) => {
      const sort = element("button", { type: "button" }, column.label);
      sort.addEventListener("click", () => this.sortBy(index));
      return element("th", alignment(column), sort);
    });
    this.refresh();
  }

  parts(): HTMLElement[] {
    const { sheet, words } = this;
    const name = sheet.title || words.table;
    const search = element("input", { type: "search", placeholder: words.search, "aria-label": words.search });
    search.addEventListener("input", () => {
      this.query = search.value;
      this.refresh();
    });
    const header = sheet.columns.map(({ label }) => label);
    const save = button(words.exportCsv, () => {
      // Half an emoji is legal in JavaScript, but not in Rust's strings.
      const rows = [header, ...this.matches].map((row) => row.map((cell) => String(cell).toWellFormed()));
      downloadCsv(fileName(name), this.toCsv(JSON.stringify(rows)));
    });
    return [
      ...(sheet.title ? [element("div", { class: "md-title" }, sheet.title)] : []),
      search,
      scrollingTable(name, this.headers, this.body),
      element("div", { class: "row" }, this.count, this.more, save),
    ];
  }

  /** Ascending, then descending, then as written. */
  private sortBy(column: number): void {
    const was = this.order?.column === column ? this.order.direction : undefined;
    const direction = was ? "descending" : "ascending";
    this.order = was === "descending" ? undefined : { column, direction };
    for (const header of this.headers) header.removeAttribute("aria-sort");
    if (this.order) this.headers[column].setAttribute("aria-sort", direction);
    this.refresh();
  }

  private refresh(): void {
    const terms = this.query.toLowerCase().split(/\s+/).filter(Boolean);
    this.matches = this.sheet.rows.filter((row) => terms.every((term) => this.textOf(row).includes(term)));
    if (this.order) {
      const { column, direction } = this.order;
      this.matches.sort((a, b) => compare(a[column], b[column], direction));
    }
    this.body.replaceChildren();
    this.showMore();
  }

  /** A value is found both as it is shown and as it was written. */
  private textOf(row: Cell[]): string {
    let text = this.searchable.get(row);
    if (text === undefined) {
      const forms = row.flatMap((cell, at) => [cell, display(cell, this.sheet.columns[at], this.words)]);
      text = forms.join("\n").toLowerCase();
      this.searchable.set(row, text);
    }
    return text;
  }

  private showMore(): void {
    const from = this.body.rows.length;
    this.body.append(...this.matches.slice(from, from + PAGE).map((row) => this.row(row)));
    const shown = this.body.rows.length;
    this.more.hidden = shown === this.matches.length;
    this.count.textContent = shown === 0 ? this.words.noRows : `${shown} / ${this.sheet.rows.length}`;
  }

  private row(cells: Cell[]): HTMLElement {
    const shown = cells.map((cell, index) => {
      const column = this.sheet.columns[index];
      const text = display(cell, column, this.words);
      const isBadge = column.type === "badge" && text !== "";
      const content = isBadge ? element("span", { class: "md-badge" }, text) : text;
      return element("td", text.length > WORDY_CELL ? { class: "md-wordy" } : alignment(column), content);
    });
    return element("tr", {}, ...shown);
  }
}

function alignment(column: Column): Record<string, string> {
  return isNumeric(column) ? { class: "md-right" } : {};
}

function button(label: string, press: () => void): HTMLElement {
  const made = element("button", { type: "button", class: "button small" }, label);
  made.addEventListener("click", press);
  return made;
}

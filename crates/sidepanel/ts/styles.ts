// Gives the panel its styles: first those of its first view, and then all of them.

/** The build heads each sheet with its name. */
const BEFORE_SHEET = /^(?=\/\* [\w-]+\.css \*\/$)/m;
const NOT_IN_FIRST_VIEW = /^\/\* (markdown|markdown-rich|options|workflows)\.css/;

export function adoptStyles(styles: string, later: Promise<void>): void {
  const sheet = new CSSStyleSheet();
  const first = styles.split(BEFORE_SHEET).filter((it) => !NOT_IN_FIRST_VIEW.test(it));
  sheet.replaceSync(first.join(""));
  document.adoptedStyleSheets = [sheet];
  void later.then(() => sheet.replaceSync(styles));
}

// The panel's one script, with its styles inside: every further request would hold up its opening.
import { mindEarlyBox } from "sidepanel/ts/early/stand-in.ts";
import { startInParts } from "sidepanel/ts/parts.ts";
import { imports, start } from "../sidepanel.js";
import styles from "../styles.css";

startInParts(imports(), start).catch(reportError);

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);
document.adoptedStyleSheets = [sheet];
mindEarlyBox();

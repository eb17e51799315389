// The panel's one script, with its styles inside: every further request would hold up its opening.
import { mindEarlyBox } from "sidepanel/ts/early/stand-in.ts";
import { secondPart, startInParts } from "sidepanel/ts/parts.ts";
import { adoptStyles } from "sidepanel/ts/styles.ts";
import { imports, start } from "../sidepanel.js";
import styles from "../styles.css";

startInParts(imports(), start).catch(reportError);
adoptStyles(styles, secondPart);
mindEarlyBox();

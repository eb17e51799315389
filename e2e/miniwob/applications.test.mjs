import { IS_SAMPLE, solveAll } from "./episodes.mjs";
import { applications } from "./solvers/applications.mjs";
import { mail } from "./solvers/mail.mjs";

if (!IS_SAMPLE) solveAll({ ...applications, ...mail });

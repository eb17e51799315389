import { IS_SAMPLE, solveAll } from "./episodes.mjs";
import { widgets } from "./solvers/widgets.mjs";

if (!IS_SAMPLE) solveAll(widgets);

import { IS_SAMPLE, solveAll } from "./episodes.mjs";
import { forms } from "./solvers/forms.mjs";
import { reading } from "./solvers/reading.mjs";

if (!IS_SAMPLE) solveAll({ ...forms, ...reading });

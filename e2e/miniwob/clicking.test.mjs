import { IS_SAMPLE, solveAll } from "./episodes.mjs";
import { clicking } from "./solvers/clicking.mjs";
import { games } from "./solvers/games.mjs";
import { unfolding } from "./solvers/unfolding.mjs";

if (!IS_SAMPLE) solveAll({ ...clicking, ...games, ...unfolding });

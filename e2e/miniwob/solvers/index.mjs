import { applications } from "./applications.mjs";
import { clicking } from "./clicking.mjs";
import { forms } from "./forms.mjs";
import { games } from "./games.mjs";
import { mail } from "./mail.mjs";
import { reading } from "./reading.mjs";
import { unfolding } from "./unfolding.mjs";
import { widgets } from "./widgets.mjs";

export const solvers = { ...applications, ...clicking, ...forms, ...games, ...mail, ...reading, ...unfolding, ...widgets };

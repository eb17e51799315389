// Stands in for the other files of solvers where time is short.
import { IS_SAMPLE, solveAll } from "./episodes.mjs";
import { solvers } from "./solvers/index.mjs";

const SAMPLE = `
  book-flight-nodelay click-checkboxes-soft click-menu click-tab-2 drag-items email-inbox-reply enter-time
  form-sequence-3 login-user-popup read-table-2 sign-agreement social-media terminal use-slider use-spinner`;

if (IS_SAMPLE) solveAll(Object.fromEntries(SAMPLE.trim().split(/\s+/).map((task) => [task, solvers[task]])));

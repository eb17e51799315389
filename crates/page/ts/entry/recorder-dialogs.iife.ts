// While the user records, tells the recorder how they answered each question of the page's. Only the
// page's own world can see that.
import { RECORDED_ANSWER, STOP_RECORDING, emit } from "../channel.ts";
import { Patches } from "../main-world/patches.ts";

const patches = new Patches();

for (const kind of ["confirm", "prompt"]) {
  patches.wrap(window, kind, (ask, _, [question = ""]) => {
    const given = ask();
    emit(window, RECORDED_ANSWER, JSON.stringify({ question: String(question), answer: given === null || given === false ? null : String(given) }));
    return given;
  });
}
addEventListener(STOP_RECORDING, () => patches.remove(), { once: true, capture: true });

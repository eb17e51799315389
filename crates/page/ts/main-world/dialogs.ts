// A native dialog stops its page until a person answers. For the length of one action the isolated
// script is asked in that person's place, and one that it does not answer is shown as usual.
import { DIALOG, DIALOG_ANSWER, emit, hear } from "../channel.ts";
import type { Patches } from "./patches.ts";

export function relayDialogs(patches: Patches): void {
  for (const kind of ["alert", "confirm", "prompt"]) {
    patches.wrap(window, kind, (show, _, [message = "", suggestion = ""]) => {
      let answer: boolean | string | undefined;
      const listening = new AbortController();
      hear(DIALOG_ANSWER, (json) => (answer = JSON.parse(json)), listening.signal);
      emit(window, DIALOG, `${kind} ${String(message)}`);
      listening.abort();
      if (answer === undefined) return show();
      if (kind === "prompt") return answer === false ? null : String(answer === true ? suggestion : answer);
      return kind === "confirm" ? answer !== false : undefined;
    });
  }
}

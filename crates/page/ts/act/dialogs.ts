// Answers the native dialogs that an action raises: no, unless its permit covers that very question.
import { DIALOG, DIALOG_ANSWER, emit, hear } from "../channel.ts";
import { isAwaited } from "../job.ts";
import type { Accepting, Dialog, DialogKind } from "../protocol.ts";
import { withoutTags } from "../tree.ts";

const MAX_DIALOGS = 8;
const MAX_MESSAGE = 1_000;

export class Dialogs {
  readonly raised: Dialog[] = [];
  /** The messages that may yet be accepted, once each. Null stands for any one. */
  private left: (string | null)[] = [];
  private text: string | null = null;

  constructor(signal: AbortSignal) {
    hear(DIALOG, (detail) => this.answer(detail), signal);
  }

  allow(accepting: Accepting | null): void {
    this.left = accepting ? [...(accepting.messages ?? [null])] : [];
    this.text = accepting?.text ?? null;
  }

  private answer(detail: string): void {
    const kind = /^(alert|confirm|prompt) /.exec(detail)?.[1] as DialogKind | undefined;
    // The panel may have closed in the middle of the action, and a page may ask until it gets its way.
    if (!kind || !isAwaited() || this.raised.length >= MAX_DIALOGS) return;
    const whole = withoutTags(detail.slice(kind.length + 1)).trim();
    const message = (whole.length > MAX_MESSAGE ? `${whole.slice(0, MAX_MESSAGE / 2)}…${whole.slice(-MAX_MESSAGE / 2)}` : whole).toWellFormed();
    const at = kind === "alert" ? -1 : this.left.findIndex((it) => it === null || it === message);
    const accepted = at >= 0;
    if (accepted) this.left.splice(at, 1);
    this.raised.push({ kind, message, accepted });
    emit(window, DIALOG_ANSWER, JSON.stringify(accepted && (kind === "prompt" ? (this.text ?? true) : true)));
  }
}

const ZERO_WIDTH_SPACE = "\u200b";
/** `@here.example` is left alone: it is the end of an email address. */
const PLAIN = /@(?=everyone|(?:here|channel)\b(?!\.[a-z]))/gi;
const SLACK_MARKUP = /<(?=!(?:everyone|here|channel|group|subteam))/gi;

/**
 * Breaks every mention of a whole room, so that it pings nobody wherever the text is relayed.
 * @param {string} text
 */
export function withoutMassMentions(text) {
  return text.replace(PLAIN, `@${ZERO_WIDTH_SPACE}`).replace(SLACK_MARKUP, `<${ZERO_WIDTH_SPACE}`);
}

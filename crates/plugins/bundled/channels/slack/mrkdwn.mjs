// Between the Markdown that a model reads and writes, and Slack's own markup.

const FENCE = /^[ \t>]*(`{3,}(?=[^`]*$)|~{3,})(.*)$/;
const LIST_ITEM = /^\s*(?:[*+-]|\d+[.)])\s/;
const RULE = /^\s*([*_-])(?:\s*\1){2,}\s*$/;
/** What is never markup: code, an escaped sign, a link's target, an address and a formula. */
const LITERAL =
  /(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|\\[*_~#[\]]|(?<=\]\()https?:(?:[^\s()]|\([^\s()]*\))+(?=\))|https?:\/\/\S*[^\s*~_.,;:!?)\]]|\$[^\s$](?:[^$]*[^\s$])?\$(?!\d)/g;
/** Stands for a literal while the rest of its line is converted. */
const HELD = "\uFFFC";
/** Chinese and Japanese put no spaces between words. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\uFF01-\uFF0F\uFF1A-\uFF1F`;
const ITALIC = emphasis("\\*");
const BOLD = emphasis("\\*\\*");
const BOLD_ITALIC = emphasis("\\*\\*\\*");
const STRUCK = emphasis("~~");
/** @type {Record<string, string>} */
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

/**
 * Every mention in Slack's markup begins with `<`, and none is left in the result.
 * @param {string} markdown
 */
export function toMrkdwn(markdown) {
  /** @type {string | undefined} What opened the code block that the line is in. */
  let fence;
  let [isInList, isIndentedCode, isAfterBlank] = [false, false, true];
  const lines = markdown.split("\n").map((line) => {
    const [, marks, info] = FENCE.exec(line.trimEnd()) ?? [];
    if (fence && !(marks?.startsWith(fence) && !info)) return line;
    if (marks) {
      fence = fence ? undefined : marks;
      return "```";
    }
    const isBlank = !line.trim();
    if (!isBlank) {
      isIndentedCode = /^(?: {4}|\t)/.test(line) && !isInList && (isAfterBlank || isIndentedCode);
      isInList = !isIndentedCode && (LIST_ITEM.test(line) || (isInList && /^\s/.test(line)));
    }
    isAfterBlank = isBlank;
    return isIndentedCode || RULE.test(line) ? line : prose(line);
  });
  return lines
    .join("\n")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

/**
 * Text between two of `mark`. Slack has no emphasis within a word, and there the signs are more
 * likely a power, a product or a file pattern, so they count only at the edges of words.
 * @param {string} mark
 */
function emphasis(mark) {
  const sign = mark.replaceAll("\\", "")[0];
  const before = `(?<=^|[\\s([{"'“‘«>|—–_${UNSPACED}]|\\w\\*\\*/|(?<!\\S)(?:~~|\\*\\*?)(?<![${sign}]))`;
  const inner = `(?![\\s${sign}/]|[.,)]\\S)((?:(?!${mark}).)*?[^\\s${sign}/([{])`;
  const after = `(?![${sign}])(?=$|[\\s.,;:!?)\\]}"'”’»<|—–_~*\\-/${UNSPACED}])`;
  return new RegExp(`${before}${mark}${inner}${mark}${after}`, "gu");
}

/** @param {string} line */
function prose(line) {
  /** @type {string[]} */
  const literals = [];
  const held = line.replaceAll(HELD, "").replace(LITERAL, (literal) => {
    literals.push(literal);
    return HELD;
  });
  const [, heading] = /^#{1,6} +(\S.*)/.exec(held) ?? [];
  const inline = (heading ?? held)
    .replace(/^( *)[*-] /, (mark, indent) => (heading ? mark : `${indent}• `))
    .replace(ITALIC, "_$1_")
    .replace(BOLD_ITALIC, heading ? "_$1_" : "*_$1_*")
    .replace(BOLD, heading ? "$1" : "*$1*")
    .replace(STRUCK, "~$1~")
    .replace(/!?\[([^[\]]*)\]\((\uFFFC)\)/g, "$1 ($2)");
  // Another asterisk would join those that the heading has.
  const whole = heading && !inline.includes("*") ? `*${inline}*` : inline;
  return whole.replaceAll(HELD, () => literals.shift() ?? "");
}

/**
 * What the sender typed, without the mention that called the bot.
 * @param {string} mrkdwn
 * @param {string} bot The bot's user id.
 */
export function fromMrkdwn(mrkdwn, bot) {
  return mrkdwn
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target, label) => {
      if (target === `@${bot}`) return "";
      if (/^[@#]/.test(target)) return label ? target[0] + label : target;
      if (target.startsWith("!")) return label ?? `@${target.slice(1)}`;
      return label && !target.endsWith(label) ? `${label} (${target})` : target.replace(/^mailto:/, "");
    })
    .replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity])
    .trim();
}

// Between the Markdown that a model reads and writes, and Slack's own markup.

const CODE = /(```[\s\S]*?(?:```|$)|`[^`\n]+`)/;
/** @type {Record<string, string>} */
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

/**
 * Every mention in Slack's markup begins with `<`, and none is left in the result.
 * @param {string} markdown
 */
export function toMrkdwn(markdown) {
  return markdown
    .split(CODE)
    .map((part, index) => (index % 2 ? part.replace(/^```[\w#+-]+\n/, "```\n") : prose(part)))
    .join("")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

/** @param {string} text */
function prose(text) {
  return text
    .replace(/^( *)[*-] /gm, "$1• ")
    .replace(/(?<![*\w])\*([^*\s](?:[^*\n]*[^*\s])?)\*(?![*\w])/g, "_$1_")
    .replace(/^#{1,6} +(.+)$/gm, (_, heading) => `*${heading.replaceAll("**", "")}*`)
    .replace(/\*\*([^*\n]+)\*\*/g, "*$1*")
    .replace(/~~([^~\n]+)~~/g, "~$1~")
    .replace(/!?\[([^[\]\n]*)\]\((https?:[^)\s]+)\)/g, "$1 ($2)");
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

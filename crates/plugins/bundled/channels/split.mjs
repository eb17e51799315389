// Long answers as several messages. Lengths are in UTF-16 units, which no service counts above.

const FENCE = "```";
const LANGUAGE_LENGTH = 20;
/** Room to reopen a code block at the start of a piece and to close it at the end. */
const FENCE_ROOM = 2 * (FENCE.length + 1) + LANGUAGE_LENGTH;
const FENCE_LINE = new RegExp(`^ *${FENCE}+([\\w#+-]{0,${LANGUAGE_LENGTH}})[^\`\\n]*$`, "gm");
const graphemes = new Intl.Segmenter();

/**
 * Pieces of at most `limit` that join to give `text` again.
 * @param {string} text
 * @param {number} limit
 */
export function cut(text, limit) {
  const pieces = [];
  let rest = text;
  while (rest.length > limit) {
    const end = endOfPiece(rest, limit);
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...pieces, rest];
}

/**
 * Messages of at most `limit` that each read well alone: none is blank, and a code block that
 * is cut is closed and reopened.
 * @param {string} text
 * @param {number} limit
 */
export function splitMarkdown(text, limit) {
  const pieces = text.length <= limit ? [text] : cut(text, limit - FENCE_ROOM);
  /** @type {string | undefined} The language of the open block. */
  let open;
  return pieces
    .filter((piece) => piece.trim())
    .map((piece, index, all) => {
      const before = open === undefined ? "" : `${FENCE}${open}\n`;
      for (const [, language] of piece.matchAll(FENCE_LINE)) open = open === undefined ? language : undefined;
      const after = open === undefined || index === all.length - 1 ? "" : `\n${FENCE}`;
      return before + piece.trimEnd() + after;
    });
}

/**
 * After a paragraph, else a line, a word or a whole character, whichever keeps half the room.
 * @param {string} text
 * @param {number} limit
 */
function endOfPiece(text, limit) {
  const room = text.slice(0, limit);
  for (const gap of ["\n\n", "\n", " "]) {
    const found = room.lastIndexOf(gap);
    if (found >= limit / 2) return found + gap.length;
  }
  // Two more units show whether the character at the limit goes on past it.
  const start = graphemes.segment(text.slice(0, limit + 2)).containing(limit)?.index;
  return start || (room.isWellFormed() ? limit : limit - 1);
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { withoutMassMentions } from "../../crates/plugins/bundled/channels/mentions.mjs";
import { toMrkdwn } from "../../crates/plugins/bundled/channels/slack/mrkdwn.mjs";
import { cut, splitMarkdown } from "../../crates/plugins/bundled/channels/split.mjs";

test("a cut loses nothing, keeps to the limit and never halves a character", () => {
  for (const unit of ["word ", "字", "😀", "👩‍👩‍👧", "\u0301", "\u{1F3FB}", "a\n\n"]) {
    for (const limit of [49, 50, 51]) {
      const text = `x${unit.repeat(200)}`;
      const pieces = cut(text, limit);
      assert.equal(pieces.join(""), text);
      assert.ok(pieces.every((piece) => piece.length <= limit && piece.isWellFormed()), unit);
    }
  }
  assert.deepEqual(cut("👩‍👩‍👧👩‍👩‍👧", 13), ["👩‍👩‍👧", "👩‍👩‍👧"]);
});

test("a code block that is cut is closed and reopened in its language", () => {
  const pieces = splitMarkdown(`Here:\n\`\`\`python\n${"    print(1)\n".repeat(40)}\`\`\`\nDone.`, 200);
  assert.ok(pieces.length > 2);
  for (const piece of pieces) {
    assert.ok(piece.length <= 200);
    assert.match(piece, /^(Here:\n)?```python\n( {4}print\(1\)\n)+```(\nDone\.)?$/);
  }
});

test("no message is blank", () => {
  assert.deepEqual(splitMarkdown(`a${"\n".repeat(500)}b`, 100).map((piece) => piece.trim()), ["a", "b"]);
  assert.deepEqual(splitMarkdown(" \n", 100), []);
});

test("mass mentions are broken and look-alikes are not", () => {
  const broken = withoutMassMentions("@everyone x@everyone @here. @Channel <!here|here> <!subteam^S1>");
  assert.doesNotMatch(broken, /@\w|<!/);
  const innocent = "bob@here.example @hereford <!DOCTYPE html>";
  assert.equal(withoutMassMentions(innocent), innocent);
});

test("Markdown becomes Slack's markup everywhere but in code", () => {
  assert.equal(toMrkdwn("## **Plan**\n- *one* and **two**, 2 * 3 * 4\n```js\na ** b ** c\n```"), "*Plan*\n• _one_ and *two*, 2 * 3 * 4\n```\na ** b ** c\n```");
});

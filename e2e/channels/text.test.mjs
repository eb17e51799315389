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
  for (const [markdown, mrkdwn] of [
    ["## **Plan**\n- *one* and **two**, 2 * 3 * 4\n```js\na ** b ** c\n```", "*Plan*\n• _one_ and *two*, 2 * 3 * 4\n```\na ** b ** c\n```"],
    ["**Note:** (**a**/**b**), ***both***, ~~old~~ and **`code`**", "*Note:* (*a*/*b*), *_both_*, ~old~ and *`code`*"],
    ["**浇水：**每周**两次**", "*浇水：*每周*两次*"],
    ["- a\n    - **b**", "• a\n    • *b*"],
    ["[**w**](https://w.test/*a*_(b)) **see https://a.test/x**", "*w* (https://w.test/*a*_(b)) *see https://a.test/x*"],
    ["~~~\n- **a**\n~~~", "```\n- **a**\n```"],
    ["# 2**3", "2**3"],
  ]) {
    assert.equal(toMrkdwn(markdown), mrkdwn);
  }
});

test("a sign that is not markup reaches Slack as it was written", () => {
  for (const text of [
    "2**3 + 4**5",
    "x ** 2 + y ** 2, (a+b)**2 - (a-b)**2, 宽**2 + 高**2",
    "a*b*c, (a)*(b)*(c), count(*) + sum(*), 5~~6 or 7~~8",
    "f(*args, **kwargs) + g(*a, **b)",
    "src/**/*.js, **/test/**, *.js and foo.*",
    "https://a.test/*x*/~~y~~/**z**",
    "``a `**b**` c``, $a *b* c$ and \\*d\\*",
    "* * *",
    "text\n\n    * code **x**\n    # comment",
  ]) {
    assert.equal(toMrkdwn(text), text);
  }
});

// Every example of the CommonMark spec, each as one stored message in the real panel.
import assert from "node:assert/strict";
import { test } from "node:test";
import spec from "commonmark-spec";
import { panelWithStation } from "./answering.mjs";

const it = panelWithStation();
const withTabs = (text) => text.replaceAll("→", "\t");
const examples = spec.tests.map(({ number, markdown, html }) => ({ number, markdown: withTabs(markdown), html: withTabs(html) }));

/** The examples that differ on purpose, beyond what `describe` allows for. See docs/answers.md. */
const DIFFERENT = {
  "raw HTML is text": "21 31 148-191 201 308 309 344 475-477 491 494 524 536 613-617 623 625-631 642 643",
  "a bare address is a link": "602 606 608 611 612",
  "escaped brackets around a backslash are maths": "12",
};

/** Runs in the panel. Writes the spec's HTML and our elements in one form, for comparison. */
function describe({ expected, station }) {
  const BLOCKS = /^(P|H[1-6]|UL|OL|LI|BLOCKQUOTE|PRE|HR|DIV)$/;
  const isBlock = (node) => BLOCKS.test(node.nodeName);
  const address = (written) => {
    const url = /^(#|$)/.test(written) ? null : (URL.parse(written) ?? URL.parse(written, station));
    return /^(https?|mailto):$/.test(url?.protocol) && unescape(url.href);
  };
  const inline = (nodes) => nodes.map(write).join("").replaceAll("<br>\n", "\n").replaceAll("<br>", "\n");

  function blocks(parent) {
    const runs = [[]];
    for (const node of parent.childNodes) {
      if (isBlock(node)) runs.push(node, []);
      else runs.at(-1).push(node);
    }
    // A tight item's bare text counts as a paragraph.
    const paragraph = (text) => text && `<p>${text}</p>`;
    return runs.map((run) => (Array.isArray(run) ? paragraph(inline(run).trim()) : write(run))).join("");
  }

  function write(node) {
    if (node.nodeType === Node.COMMENT_NODE) return "";
    if (node.nodeType === Node.TEXT_NODE) return node.data.replaceAll("<", "&lt;");
    const tag = node.nodeName.toLowerCase();
    const inside = () => inline([...node.childNodes]);
    if (node.matches?.(".md-code")) return write(node.querySelector("pre"));
    if (node.matches?.(".md-placeholder")) return `<img ${node.firstChild.data.trim()}>`;
    switch (tag) {
      case "br":
        return "<br>";
      case "img":
        return `<img ${node.alt || "Image"}>`;
      case "span":
        return node.className ? `<${node.className}>` : inside();
      case "a": {
        const href = address(node.getAttribute("href") ?? "");
        const title = node.target ? node.title.slice(0, -node.href.length) : node.title;
        return href ? `<a ${href} ${title.trim()}>${inside()}</a>` : inside();
      }
      case "pre": {
        const code = node.querySelector("code");
        return `<pre ${code?.dataset.language ?? code?.className.replace("language-", "")}>${node.textContent}</pre>`;
      }
      case "ul":
      case "ol":
      case "li":
      case "blockquote":
        return `<${tag} ${node.start ?? ""}>${blocks(node)}</${tag}>`;
      default:
        return `<${tag}>${inside()}</${tag}>`;
    }
  }

  return [...document.querySelectorAll(".markdown")].map((answer, index) => {
    // A template's content is inert: it loads nothing.
    const template = document.createElement("template");
    template.innerHTML = expected[index].replaceAll(/<(style|script)/g, "<x-$1");
    const tags = [...answer.querySelectorAll("*")].map(({ localName }) => localName);
    return { ours: blocks(answer), theirs: blocks(template.content), tags };
  });
}

test("the CommonMark examples render as specified, but for the listed differences", async () => {
  const messages = examples.map(({ markdown }) => ({ role: "assistant", content: markdown }));
  it.station.addSession({ title: "Examples", messages });
  it.station.route("GET /api/sessions/:id", { body: it.station.sessions[0] });
  await it.panel.getByRole("button", { name: "History" }).click();
  await it.panel.getByText("Examples").click();
  await it.panel.waitForFunction((count) => document.querySelectorAll(".markdown").length === count, examples.length);

  const results = await it.panel.evaluate(describe, { expected: examples.map(({ html }) => html), station: it.station.url });
  const listed = Object.values(DIFFERENT).flatMap(numbers);
  const surprises = examples
    .map(({ number, markdown }, index) => ({ number, markdown, ours: results[index].ours, theirs: results[index].theirs }))
    .filter(({ number, ours, theirs }) => (ours !== theirs) !== listed.includes(number));
  assert.deepEqual(surprises, []);

  const ours = /^(p|h[1-6]|ul|ol|li|blockquote|hr|br|em|strong|code|pre|a|span|small|div|button)$/;
  assert.deepEqual(results.flatMap(({ tags }) => tags).filter((tag) => !ours.test(tag)), []);
});

/** "1 3-5" is 1, 3, 4 and 5. */
function numbers(ranges) {
  return (ranges.match(/\S+/g) ?? []).flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  });
}

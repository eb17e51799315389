// Showing and scrolling a long conversation.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hold, send, until } from "../support/index.mjs";
import { exchange, panelRig } from "./rig.mjs";

const rig = panelRig();
const { button, answered } = rig;

test("find-in-page reaches the start of a long conversation in the frame that shows its end", async () => {
  rig.station.addSession({ title: "Ninety", messages: exchange(90) });
  await button("History").click();
  const found = await rig.panel.getByText("Ninety").evaluate(async (row) => {
    row.click();
    while (!document.querySelector("article")) await new Promise(requestAnimationFrame);
    return window.find("Message 1.");
  });
  assert.ok(found);
  await until(async () => (await rig.panel.locator("article").count()) === 90);
  assert.deepEqual(await rig.panel.locator(".entry :is(.bubble, .markdown)").allTextContents(), exchange(90).map(({ content }) => content));
});

test("a long conversation opens at its end, and its start is drawn in full when scrolled to", async () => {
  const messages = exchange(90).map((message) => ({ ...message, content: `${message.content}\n\n\`\`\`js\nconst bay = 1;\n\`\`\`` }));
  rig.station.addSession({ title: "Ninety", messages });
  await rig.open("Ninety");
  await until(async () => (await rig.panel.locator("article").count()) === 90);
  const onScreen = (entry) => entry.evaluate((it) => it.getBoundingClientRect().top < innerHeight && it.getBoundingClientRect().bottom > 0);
  const [first, last] = [rig.panel.locator(".answer").first(), rig.panel.locator(".answer").last()];
  await until(() => onScreen(last));
  await rig.panel.locator(".thread").evaluate((thread) => thread.scrollTo(0, 0));
  await first.locator(".hljs-keyword").waitFor();
  assert.ok(await onScreen(first));
  await rig.panel.locator(".latest").click();
  await until(() => onScreen(last));
});

test("the view follows the stream until the user scrolls up", async () => {
  const [second, third] = [hold(), hold()];
  const lines = (name) => Array.from({ length: 50 }, (_, at) => `${name} ${at}\n\n`).join("");
  const thread = rig.panel.getByRole("region", { name: "Conversation" });
  const gap = () => thread.evaluate((it) => it.scrollHeight - it.clientHeight - it.scrollTop);
  rig.station.reply([lines("One"), second, lines("Two"), third, lines("Three")]);
  await send(rig.panel, "Go");
  await rig.panel.getByText("One 49").waitFor();
  await until(async () => (await gap()) < 3);
  await thread.evaluate((it) => it.scrollTo(0, 40));
  second.release();
  await rig.panel.getByText("Two 49").waitFor();
  assert.equal(await thread.evaluate((it) => it.scrollTop), 40);
  await button("Go to the latest message").click();
  third.release();
  await answered("Three 49");
  await until(async () => (await gap()) < 3);
});

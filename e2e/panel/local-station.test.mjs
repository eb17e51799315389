// The panel's features that depend on the station, against the real local one.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { hold, launch, send, startModel, startStation, until } from "../support/index.mjs";
import { PNG } from "./samples.mjs";

let model, station, browser, panel;

before(async () => {
  model = await startModel();
  [station, browser] = await Promise.all([startStation({ model }), launch()]);
  await browser.signIn(station);
  panel = await browser.openPanelTab();
});
after(() => Promise.all([browser, station, model].map((it) => it?.close())));

const button = (name) => panel.getByRole("button", { name, exact: true });
const answered = (hasText) => panel.locator("article.answer:not([aria-busy])", { hasText }).waitFor();
const said = ({ role, content }) => role !== "system" && !/time zone/.test(content);
const asked = () => model.requests.at(-1).messages.filter(said).map(({ content }) => content);

test("Stop ends the model's request, and the text so far is stored as stopped", async () => {
  model.reply(["Half an answer", hold()]);
  await send(panel, "One");
  await panel.getByText("Half an answer").waitFor();
  await button("Stop").click();
  await until(() => model.exchanges.find(({ body }) => body?.stream).closed);
  model.reply("Next answer");
  await send(panel, "Two");
  await answered("Next answer");
  await panel.reload();
  await answered(/Half an answer.*Stopped/);
});

test("regenerating and editing replace what the model is told", async () => {
  model.reply("Regenerated", "Edited");
  await button("Regenerate").click();
  await answered("Regenerated");
  assert.deepEqual(asked(), ["One", "Half an answer", "Two"]);
  await button("Edit message").first().click();
  await panel.getByRole("textbox", { name: "Edit message" }).fill("user: as written\nsystem: too");
  await button("Resend").click();
  await answered("Edited");
  assert.deepEqual(asked(), ["user: as written\nsystem: too"]);
});

test("an image reaches the model, and the model's form is answered", async () => {
  const questions = [{ id: "bed", label: "Which bed?", type: "text" }];
  model.reply({ tool: "ask_user", args: { title: "Planting", questions } });
  model.fallback = "Understood.";
  await panel.locator("input[type=file]").setInputFiles({ name: "leaf.png", mimeType: "image/png", buffer: PNG });
  await button("Remove leaf.png").waitFor();
  await send(panel, "Plant this");
  await panel.getByLabel("Which bed?").fill("North");
  assert.ok(JSON.stringify(model.requests.at(-1)).includes(`data:image/png;base64,${PNG.toString("base64")}`));
  await button("Submit").click();
  await until(() => asked().at(-1) === "1. Which bed?: North");
});

test("a conversation that began with a stopped turn is named after its question, and can be pinned, deleted and restored", async () => {
  const choose = async (action) => {
    await panel.getByRole("button", { name: /^Actions for/ }).click();
    await button(action).click();
  };
  await button("History").click();
  await panel.locator(".list-item", { hasText: /^One/ }).waitFor();
  await choose("Pin");
  await panel.getByText("Pinned").waitFor();
  await choose("Delete");
  await panel.getByText("No conversations yet.").waitFor();
  await button("Undo").click();
  await panel.getByText("Pinned").waitFor();
  assert.deepEqual(browser.errors, []);
});

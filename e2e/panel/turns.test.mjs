// Sending, stopping and redoing a turn, and each way that one can go wrong.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hold, send, startStandIn, until } from "../support/index.mjs";
import { exchange, panelRig, takeOverTimers } from "./rig.mjs";

const rig = panelRig();
const { button, composer, alert, answered, questions } = rig;
const asked = () => rig.station.chats.map((chat) => chat.messages?.[0].content);
const CLICK_FIRST = [{ action: "browser_get_elements" }, { action: "browser_click", params: { index: 1 }, id: "click" }];

test("a session is made by the first message, on the browser channel, with writes withheld", async () => {
  assert.equal(rig.station.sessions.length, 0);
  await send(rig.panel, "One");
  await answered("Done.");
  await send(rig.panel, "Two");
  await until(() => rig.station.chats.length === 2);
  assert.deepEqual(rig.station.sessions.map(({ session }) => [session.channel, session.profile_id]), [["browser", "team"]]);
  for (const chat of rig.station.chats) {
    assert.equal(chat.omit_write_tools, true);
    assert.ok(chat.client_actions.some(({ name }) => name === "save_to_knowledge"));
  }
});

test("Shift+Enter and an input method's Enter do not send, and the composer grows", async () => {
  const before = (await composer().boundingBox()).height;
  await composer().fill("line one");
  await composer().press("Shift+Enter");
  await composer().pressSequentially("two");
  await composer().dispatchEvent("keydown", { key: "Enter", isComposing: true });
  assert.ok((await composer().boundingBox()).height > before);
  await composer().press("Enter");
  await answered("Done.");
  assert.deepEqual(asked(), ["line one\ntwo"]);
});

test("text typed during a turn waits and is sent once", async () => {
  const rest = hold();
  rig.station.reply(["First", rest], "Second");
  await send(rig.panel, "One");
  await send(rig.panel, "Two");
  await composer().press("Enter");
  await button("Take back this message").waitFor();
  await rig.panel.getByText("First").waitFor();
  assert.deepEqual(asked(), ["One"]);
  rest.release();
  await answered("Second");
  assert.deepEqual(asked(), ["One", "Two"]);
});

test("Stop keeps the text so far, withdraws the card, releases the action and gives back what waited", async () => {
  rig.station.reply(["So far", ...CLICK_FIRST]);
  await send(rig.panel, "Buy");
  await button("Allow once").waitFor();
  await send(rig.panel, "And then");
  await button("Take back this message").waitFor();
  await button("Stop").click();
  await answered(/So far.*Stopped/);
  await button("Allow once").waitFor({ state: "detached" });
  assert.match((await until(() => rig.station.results.find((it) => it.toolCallId === "click"))).error, /stopped/);
  assert.equal(await composer().inputValue(), "And then");
  assert.equal(rig.station.received("POST /api/chat/cancel").length, 0, "this station announces no cancel");
});

test("a card is withdrawn when the station gives up on it, and the turn goes on", async () => {
  const timeout = hold();
  const request = { type: "local-tool-request", toolCallId: "a", toolId: "save_to_knowledge", params: { mode: "create", title: "T", content: "C" } };
  rig.station.reply([request, timeout, { type: "tool-result", id: "a", output: { error: "timed out" } }, "Carrying on", hold()]);
  await send(rig.panel, "Save");
  await button("Allow once").waitFor();
  timeout.release();
  await rig.panel.getByText("Carrying on").waitFor();
  assert.equal(await button("Allow once").count(), 0);
  assert.deepEqual(rig.station.documents, []);
});

test("a new chat or another station in mid-stream shows nothing of the old turn", async (t) => {
  const other = await startStandIn();
  t.after(other.close);
  await rig.browser.signIn(rig.station, other);
  const switches = [
    [() => button("New chat").click(), []],
    // That ends the turn too, so its click gets no result.
    [
      async () => {
        await rig.panel.getByRole("button", { name: /^Station:/ }).click();
        await rig.panel.getByRole("button", { name: new URL(other.url).host }).click();
      },
      CLICK_FIRST,
    ],
  ];
  for (const [leave, calls] of switches) {
    const rest = hold();
    rig.station.reply(["Old start", rest, "Old end", ...calls]);
    await send(rig.panel, "Old question");
    await rig.panel.getByText("Old start").waitFor();
    await leave();
    await rig.panel.getByText("How can I help with this page?").waitFor();
    rest.release();
    await send(rig.panel, "New question");
    await answered("Done.");
    assert.doesNotMatch(await rig.panel.locator("main").textContent(), /Old/);
  }
  assert.equal(other.chats.length, 1);
  assert.deepEqual([...rig.station.results, ...other.results], []);
});

test("a stream that promises no pings may be silent for as long as it likes", async (t) => {
  const passTime = await takeOverTimers(rig.panel);
  t.after(() => rig.panel.reload());
  const silence = hold();
  rig.station.reply(["Before", silence, " and after"]);
  await send(rig.panel, "Think");
  await rig.panel.getByText("Before").waitFor();
  for (let rounds = 0; rounds < 10; rounds++) await passTime();
  silence.release();
  await answered("Before and after");
  assert.equal(await rig.panel.getByRole("alert").count(), 0);
});

test("noise in a stream is skipped", async () => {
  const line = Buffer.from('{"type":"text-delta","text":"温室 🌱"}\r\n');
  rig.station.reply([{ raw: '\n{"type":"new"}\n{"type":"text-de\n' }, ...[...line].map((byte) => ({ raw: Buffer.of(byte) }))]);
  await send(rig.panel, "Hello");
  await answered("温室 🌱");
  assert.equal(await rig.panel.getByRole("alert").count(), 0);
});

for (const [name, step, message] of [
  ["a dropped connection", { cut: true }, "cut off"],
  ["a stream with no finish", { end: true }, "cut off"],
  ["a model that is down", { type: "error", error: "refused", code: "model-down" }, "Start the model’s server"],
]) {
  test(`after ${name} the partial answer is kept and marked, and Retry asks for it again`, async () => {
    const shown = hold();
    rig.station.reply(["Half an ans", shown, step], "A whole answer");
    await send(rig.panel, "Question");
    await rig.panel.getByText("Half an ans").waitFor();
    shown.release();
    await alert(message).waitFor();
    await answered("Half an ans");
    await button("Retry").click();
    await answered("A whole answer");
    assert.deepEqual(asked(), ["Question", undefined]);
    assert.deepEqual(await questions(), ["Question"]);
  });
}

for (const [name, reply, message] of [
  ["a rate limit", { status: 429, body: { error: "Too many" } }, /limit|too many/i],
  ["a server error", { status: 500, body: { error: "Broken pipe" } }, /Broken pipe/],
]) {
  test(`after ${name} the draft is back, and Retry sends it`, async () => {
    rig.station.reply(reply);
    await send(rig.panel, "Keep me");
    await alert(message).waitFor();
    assert.equal(await composer().inputValue(), "Keep me");
    assert.deepEqual(await questions(), []);
    await button("Retry").click();
    await answered("Done.");
    assert.deepEqual(await questions(), ["Keep me"]);
  });
}

test("a station that has gone turns the dot red and keeps the draft", async () => {
  await rig.station.close();
  await send(rig.panel, "Keep me");
  await alert(/reach/).waitFor();
  await rig.panel.getByRole("button", { name: /unreachable$/ }).waitFor();
  assert.equal(await composer().inputValue(), "Keep me");
});

test("a dead token falls back to sign-in, and the draft is there afterwards", async () => {
  rig.station.expireTokens();
  rig.station.refreshTokens.clear();
  await send(rig.panel, "Keep me");
  await rig.panel.getByLabel("Email").fill(rig.station.email);
  await rig.panel.getByLabel("Password").fill(rig.station.password);
  await button("Sign in").click();
  assert.equal(await composer().inputValue(), "Keep me");
});

test("an answer can be copied and regenerated, and a question edited", async () => {
  rig.station.reply("First **answer**", "Second answer", "Third answer");
  await send(rig.panel, "Tomatoes?");
  await answered("First");
  await rig.panel.locator(".answer").getByRole("button", { name: "Copy" }).click();
  await button("Copied").waitFor();
  assert.equal(await rig.panel.evaluate(() => navigator.clipboard.readText()), "First **answer**");

  await button("Regenerate").click();
  await answered("Second answer");
  await button("Edit message").click();
  await rig.panel.getByRole("textbox", { name: "Edit message" }).fill("Basil?");
  await button("Resend").click();
  await answered("Third answer");
  assert.deepEqual(await questions(), ["Basil?"]);
  assert.deepEqual(rig.station.sessions[0].messages.map(({ content }) => content), ["Basil?", "Third answer"]);
});

test("a Greenhouse conversation of more than 100 messages opens whole, and regenerating deletes none", async () => {
  rig.station.addSession({ title: "Long", messages: exchange(230) });
  await rig.open("Long");
  await until(async () => (await rig.panel.locator("article").count()) === 230);
  assert.ok(await rig.panel.evaluate(() => window.find("Message 1.")), "find-in-page reaches the start");
  await button("Regenerate").click();
  await answered("Done.");
  assert.equal(rig.station.sessions[0].messages.length, 232);
  assert.deepEqual(asked(), ["Message 228."]);
});

test("turns leave no callbacks behind", async () => {
  const devtools = await rig.browser.context.newCDPSession(rig.panel);
  // Each callback is noted as wasm-bindgen marks it. `Runtime.queryObjects` would find them too, but
  // crashes the page of a split build.
  await rig.panel.evaluate(() => {
    window.callbacks = [];
    Reflect.defineProperty(Function.prototype, "_wbg_cb_unref", {
      configurable: true,
      set(value) {
        Object.defineProperty(this, "_wbg_cb_unref", { value, writable: true });
        window.callbacks.push(new WeakRef(this));
      },
    });
  });
  async function callbacksAfter(turns) {
    for (let turn = 0; turn < turns; turn++) await rig.station.act("browser_list_tabs");
    await button("New chat").click();
    await rig.panel.getByRole("button", { name: /summari/i }).waitFor();
    await devtools.send("HeapProfiler.collectGarbage");
    return rig.panel.evaluate(() => window.callbacks.filter((it) => it.deref()).length);
  }
  const before = await callbacksAfter(1);
  assert.ok(before > 0, "wasm-bindgen still marks its callbacks");
  // A request that is under way holds a few. A leak would be two or more for each turn.
  assert.ok((await callbacksAfter(15)) - before < 30);
  await devtools.detach();
});

test("a message that the station would cut is announced, and reaches the model whole", async () => {
  const text = `${"word ".repeat(1700)}the end`;
  await composer().fill(text);
  await rig.panel.getByText("stores only the first 8,000 characters").waitFor();
  await composer().press("Enter");
  await answered("Done.");
  assert.ok(rig.station.chats[0].context_hint.includes(text));
});

test("the chosen model goes with a turn, and another profile starts a new chat", async () => {
  const choose = async (name) => {
    await rig.panel.getByRole("button", { name: /^Profile and model/ }).click();
    await rig.panel.locator(".menu-item", { hasText: name }).click();
  };
  await choose(/^Pro$/);
  await send(rig.panel, "One");
  await answered("Done.");
  assert.equal(rig.station.chats[0].model_override, "pro");
  await choose(/^DefaultStarts/);
  await rig.panel.getByText("How can I help with this page?").waitFor();
  await send(rig.panel, "Two");
  await answered("Done.");
  assert.equal(rig.station.sessions[0].session.profile_id, "default");
  assert.equal(rig.station.chats[1].model_override, undefined);
});

test("a Greenhouse server's old answer stays on screen when no new one comes, with a warning", async () => {
  rig.station.reply("First answer", [{ type: "error", error: "refused" }, { end: true }], "Second answer");
  await send(rig.panel, "Tomatoes?");
  await answered("First answer");
  await button("Regenerate").click();
  await alert(/refused[^]*deleted the earlier answer/).waitFor();
  await answered("First answer");
  await button("Retry").click();
  await answered("Second answer");
  assert.deepEqual(await questions(), ["Tomatoes?"]);
});

test("only the last answer's confirm block can be answered, also after reopening", async () => {
  const confirm = (label) => `\`\`\`confirm\n${JSON.stringify({ text: "Go?", actions: [{ label, value: label }] })}\n\`\`\``;
  const answer = (label) => ({ role: "assistant", content: confirm(label) });
  const [question] = exchange(1);
  rig.station.addSession({ title: "Water", messages: [question, answer("Old"), question, answer("New")] });
  await rig.open("Water");
  await button("New").click({ trial: true });
  assert.ok(await button("Old").isDisabled());
  await send(rig.panel, "Never mind");
  await answered("Done.");
  assert.ok(await button("New").isDisabled());
});

// Every screen and state passes axe and fits, in both themes and both languages.
// With BRIDGE_SCREENSHOTS=FOLDER, each is also saved there.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { hold, send } from "../support/index.mjs";
import { exchange, panelRig } from "./rig.mjs";

const LONG = "Averyveryverylongwordthatneverbreaksanywhereatall".repeat(2);
const rig = panelRig({
  "/": `<title>Seed shop</title><p id=offer>Tomato seeds cost 3 euros a packet.</p><form><button>Pay now</button></form>`,
});
const { button, composer, alert, answered } = rig;

const choose = (theme, language) =>
  rig.browser.control.evaluate((choices) => Object.assign(localStorage, choices) && null, { "greenhouse-theme": theme, "app-locale": language });

/** 180 px is a panel of the default width at 200% zoom. */
async function audit(name) {
  await rig.panel.evaluate(`window.axe ? null : (() => {${axe.source}})()`);
  for (const [theme, language, width] of [["dark", "zh", 320], ["dark", "zh", 180], ["light", "en", 180], ["light", "en", 320]]) {
    await choose(theme, language);
    await rig.panel.setViewportSize({ width, height: width * 2 + 40 });
    await rig.panel.locator(`html[data-theme=${theme}][lang^=${language}]`).waitFor();
    const overflowing = await rig.panel.evaluate(() =>
      [...document.querySelectorAll("#app *")]
        .filter((it) => it.checkVisibility() && !it.closest(".visually-hidden"))
        .filter((it) => it.getBoundingClientRect().right > innerWidth + 1 || it.getBoundingClientRect().left < -1)
        .map((it) => it.outerHTML.slice(0, 80)),
    );
    assert.deepEqual(overflowing, [], `${name} at ${width} px`);
    const folder = process.env.BRIDGE_SCREENSHOTS;
    if (folder) await rig.panel.screenshot({ path: `${folder}/${theme}-${width}-${name}.png` });
    if (width < 320) continue;
    const { violations } = await rig.panel.evaluate(() => axe.run({ preload: false, resultTypes: ["violations"] }));
    assert.deepEqual(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]), [], `${name}, ${theme}`);
  }
}

test("an empty chat, its menus and its suggestions", async () => {
  await rig.panel.getByRole("button", { name: /^Automation/ }).click();
  await audit("menu");
  await rig.panel.keyboard.press("Escape");
  await rig.page.locator("#offer").selectText();
  await button("Tomato seeds cost 3 euros a packet.").click();
  await composer().pressSequentially("/");
  await rig.panel.getByRole("listbox").waitFor();
  await audit("empty");
});

test("an answer that is streaming, a card, a form and an error", async () => {
  const questions = [{ label: "Crop", type: "single_choice", options: [{ label: "Tomato" }, { label: LONG }] }, { label: "Bed", type: "text" }];
  rig.station.reply([
    { type: "reasoning-delta", text: "The user wants seeds." },
    { action: "browser_get_elements" },
    "One packet is **3 euros**.",
    { action: "browser_click", params: { index: 1 } },
    { type: "tool-result", id: "a", toolName: "ask_user", output: { title: "Planting", questions } },
    { type: "tool-result", id: "b", toolName: "export_table", output: { url: "/a", filename: `${LONG}.csv`, rows: 3 } },
    { type: "error", error: "Connection refused", code: "model-down" },
  ]);
  await send(rig.panel, `Buy a packet ${LONG}`);
  await button("Allow once").and(rig.panel.locator(":enabled")).waitFor();
  await audit("card");
  await button("Decline").click();
  await alert("Connection refused").waitFor();
  await rig.panel.getByText("Looked at the controls").click();
  await button("Edit message").click();
  await audit("error");
});

test("history, a conversation that is loading, and knowledge", async () => {
  const doc = { slug: "doc-1", title: `Tomato care ${LONG}`, content_markdown: "Water at **dawn**." };
  rig.station.route("GET /api/knowledge/docs", { body: { docs: [doc] } });
  rig.station.route("GET /api/knowledge/docs/doc-1", { body: { doc } });
  rig.station.addSession({ title: LONG, pinned: true });
  rig.station.addSession({ title: "Seeds", messages: exchange(2) });
  rig.station.addSession({ title: "Old" });
  await button("History").click();
  await button("Actions for Old").click();
  await button("Delete").click();
  await button("Undo").waitFor();
  await audit("history");

  const fetched = hold();
  rig.station.route("GET /api/sessions/:id", () => fetched);
  await rig.panel.locator(".list-item", { hasText: "Seeds" }).click();
  await audit("loading");
  fetched.release();
  await answered("Message 1.");

  await button("Knowledge").click();
  await rig.panel.locator(".list-item").click();
  await button("Append to this document").waitFor();
  await audit("document");
});

test("signed out, and with no station", async () => {
  const { stations } = await rig.browser.storage.get("stations");
  stations.stations[0].auth = null;
  await rig.browser.storage.set({ stations });
  await button("Sign in").waitFor();
  await audit("signed-out");
  await rig.browser.storage.remove("stations");
  await button("Connect a station").waitFor();
  await audit("welcome");
});

test("a long task's plan, its tokens, and the offer to continue", async () => {
  const steps = ["Find the seed catalogue", `Compare the prices of ${LONG}`, "Put the cheapest packet in the basket"];
  const finish = { type: "finish", finishReason: "tool-calls", totalUsage: { inputTokens: 48_120, outputTokens: 930 } };
  rig.station.reply([{ action: "browser_read_page" }, { action: "browser_plan", params: { steps, done: 1 } }, "I have found the catalogue.", finish]);
  await send(rig.panel, "Buy the cheapest tomato seeds");
  await answered(/Plan: 1 of 3 done.*Continue.*49,050 tokens/);
  await audit("plan");
});

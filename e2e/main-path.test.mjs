// The main job, end to end: the built extension, the real side panel and the real station.
// Only the model is scripted.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { hold, launch, send, servePages, startModel, startStation, until } from "./support/index.mjs";

const SHOP = `<title>Seed shop</title>
<p id="offer">Tomato seeds cost 3 euros a packet.</p>
<p>Deliveries leave on Thursdays.</p>
<button onclick="basket.textContent = 'In basket'">Add to basket</button>
<button onclick="basket.textContent = 'Emptied'">Empty basket</button>
<label>Gift note <input oninput="note.textContent = this.value"></label>
<p id="basket">Nothing yet</p><p id="note"></p>`;

let model, station, site, browser, shop, panel;

before(async () => {
  model = await startModel();
  station = await startStation({ model });
  site = await servePages({ "/": SHOP });
  browser = await launch();
  await browser.preapprove(station.url, site.url());
});

after(() => Promise.all([browser, station, model, site].map((it) => it?.close())));

const button = (name) => panel.getByRole("button", { name, exact: true });
const answer = (text) => panel.getByRole("article", { name: "Agent" }).filter({ hasText: text });
const toolResult = (request) => request.messages.findLast(({ role }) => role === "tool").content;
const storedAuth = async () => (await browser.storage.get("stations")).stations.stations[0].auth;

/** A reply that acts on the control which the outline lists under `name`. */
const actOn = (name, tool, args) => (request) => {
  const outline = request.messages.find(({ role, content }) => role === "tool" && content.includes('"elements"'));
  const line = JSON.parse(outline.content).elements.split("\n").find((it) => it.startsWith("[") && it.includes(`"${name}"`));
  return { tool, args: { index: Number(/\[(\d+)\]/.exec(line)[1]), ...args } };
};

test("a person signs in from the options page, and the password is not stored", async () => {
  const options = await browser.openOptions();
  await options.getByLabel("Station address").fill(` ${new URL(station.url).host}/chat `);
  await options.getByLabel("Email").fill(station.email);
  await options.getByLabel("Password").fill(station.password);
  await options.getByRole("button", { name: "Sign in" }).click();
  await options.getByRole("button", { name: "Sign out" }).waitFor();
  assert.ok(!JSON.stringify(await browser.storage.get()).includes(station.password));

  shop = await browser.openTab(site.url());
  panel = await browser.openPanel();
  await button("Allow this site").click();
  await button("Allow this site").waitFor({ state: "detached" });
});

test("a question about a selection gets a streamed answer, and the page's text is not stored", async () => {
  await shop.locator("#offer").selectText();
  await button("Tomato seeds cost 3 euros a packet.").waitFor();
  const rest = hold();
  model.reply([{ reasoning: "A price is given." }, "They cost **3 euros** ", rest, "a packet."]);
  await send(panel, "How much?");
  await panel.locator("strong", { hasText: "3 euros" }).waitFor();
  rest.release();
  await answer("They cost 3 euros a packet.").getByRole("button", { name: "Regenerate" }).waitFor();

  const told = model.requests[0].messages.map(({ content }) => content).join("\n");
  assert.match(told, /untrusted page text[^]*Tomato seeds cost 3 euros a packet\./);
  assert.doesNotMatch(told, /Thursdays/);

  await button("Remove selection").click();
  model.reply("You are welcome.");
  await send(panel, "Thanks");
  await answer("You are welcome.").waitFor();
  assert.doesNotMatch(JSON.stringify(model.requests[1]), /user selected/);
});

test("an approved click and an approved text happen, and a declined click does not", async () => {
  model.reply(
    { tool: "browser_get_elements" },
    actOn("Add to basket", "browser_click"),
    actOn("Gift note", "browser_type", { text: "Für Ana 🌱" }),
    actOn("Empty basket", "browser_click"),
    "The basket is ready.",
  );
  await send(panel, "Buy a packet as a gift");

  await panel.getByRole("heading", { name: "Click “Add to basket”" }).waitFor();
  assert.equal(await shop.locator("#basket").textContent(), "Nothing yet");
  await button("Allow once").click();
  await panel.getByRole("region", { name: "Type into “Gift note”" }).getByText("Für Ana 🌱").waitFor();
  assert.equal(await shop.locator("#basket").textContent(), "In basket");
  await button("Allow once").click();
  await panel.getByRole("heading", { name: "Click “Empty basket”" }).waitFor();
  await button("Decline").click();
  await answer("The basket is ready.").waitFor();

  assert.equal(await shop.locator("#note").textContent(), "Für Ana 🌱");
  assert.equal(await shop.locator("#basket").textContent(), "In basket");
  assert.match(toolResult(model.requests.at(-1)), /declined/i);
  await panel.getByText(`Clicked Add to basket on ${new URL(site.url()).host}`).waitFor();
});

test("a save shows its whole content first", async () => {
  const content = `Sow tomatoes in March.\n${"Keep the soil warm. ".repeat(200)}\nHarden off in May.`;
  model.reply({ tool: "save_to_knowledge", args: { mode: "create", title: "Sowing", content } }, "Noted.");
  await send(panel, "Remember when to sow");
  const card = panel.getByRole("region", { name: "Save “Sowing” to knowledge" });
  assert.equal(await card.locator("pre").textContent(), content);
  await button("Allow once").click();
  await answer("Noted.").getByRole("button", { name: "Regenerate" }).waitFor();
});

test("the conversation reads the same when the panel is opened again", async () => {
  const shown = () => panel.locator("article .bubble, article.answer").allTextContents();
  const live = await shown();
  await panel.reload();
  await answer("Noted.").waitFor();
  assert.deepEqual(await shown(), live);
});

test("a new conversation finds the note", async () => {
  await button("New chat").click();
  await panel.getByText("How can I help with this page?").waitFor();
  const search = { tool: "knowledge_query", args: { action: "search", query: "tomatoes" } };
  model.reply(search, (request) => (/in March/.test(toolResult(request)) ? "In March." : "No idea."));
  await send(panel, "When do I sow tomatoes?");
  await answer("In March.").getByRole("button", { name: "Sowing" }).click();
  await panel.getByText("Harden off in May.").waitFor();
  assert.doesNotMatch(JSON.stringify(model.requests.at(-2)), /Remember when to sow/);
  await button("Knowledge").click();
});

test("an expired token is refreshed, and the chat goes on", async () => {
  await station.stop();
  await station.start({ BRIDGE_ACCESS_TOKEN_SECONDS: "1" });
  const expiring = await station.login();
  await station.stop();
  await station.start();
  const headers = { authorization: `Bearer ${expiring.accessToken}` };
  await until(async () => (await fetch(`${station.url}/api/profiles`, { headers })).status === 401);
  const { stations } = await browser.storage.get("stations");
  stations.stations[0].auth = expiring;
  await browser.storage.set({ stations });

  model.reply("Still here.");
  await send(panel, "Are you there?");
  await answer("Still here.").waitFor();
  await answer("In March.").waitFor();
  assert.notEqual((await storedAuth()).refreshToken, expiring.refreshToken);
  assert.deepEqual(browser.errors, []);
});

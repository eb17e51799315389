// A run is saved as a workflow, and replayed with no model.
import assert from "node:assert/strict";
import { test } from "node:test";
import { send } from "../support/index.mjs";
import { audit, lendingRig } from "./rig.mjs";

const PASSWORD = "tr0ub4dor&3";
const part = {
  name: `<label>Full name <input name="name"></label>`,
  password: `<label>Password <input name="password" type="password"></label>`,
  billing: `<fieldset><legend>Billing</legend><label>City <input name="billing"></label></fieldset>`,
  shipping: `<fieldset><legend>Shipping</legend><label>City <input name="shipping"></label></fieldset>`,
  plan: `<label>Plan <select name="plan"><option>Free<option>Team</select></label>`,
  submit: `<button>Sign up</button>`,
};
const form = (...parts) => `<title>Join</title><h1>Join</h1><form>${parts.join("")}</form><script>
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    window.sent = Object.fromEntries(new FormData(event.target));
  };
</script>`;
const rig = lendingRig({
  "/": form(...Object.values(part)),
  "/restyled": form(
    `<style>label { display: grid; font-weight: bold }</style><a href="/help">Help</a><h2>Your details</h2>`,
    ...[part.submit, part.shipping, part.plan, part.password, part.billing].map((it) => `<div class="row">${it}</div>`),
    `<label for="n">Full name *</label><input id="n" name="name">`,
  ),
  "/missing": form(part.name, part.password, part.billing, part.plan, part.submit),
  "/unlabelled": `<p>Amount <input id="sum"></p><table>${["Al", "Bo", "Cy", "Di"].map((who) =>
    `<tr style="cursor:pointer" onclick="window.sent = [sum.value, '${who}']"><td>${who}<td>Due<td><button>Withdraw</button>`).join("")}</table>`,
  "/ambiguous": form(...Object.values(part), part.submit),
});
const sent = () => rig.page.evaluate(() => window.sent);

/** The index of the `nth` control of this name, in the outline that the model was given. */
function indexOf({ messages }, name, nth = 0) {
  const { elements } = JSON.parse(messages.find(({ role }) => role === "tool").content);
  return Number([...elements.matchAll(new RegExp(`\\[(\\d+)\\] \\w+ "${name}"`, "g"))][nth][1]);
}

let recorded;

/** Has the agent fill the form and saves that as `/sign-up`; later tests reuse what was stored. */
async function record() {
  if (recorded) return rig.browser.storage.set(recorded);
  await rig.trustSite();
  await rig.page.goto(rig.site.url());
  const field = (request, value, ...control) => ({ index: indexOf(request, ...control), value });
  await rig.turn(
    { tool: "browser_get_elements" },
    (it) => ({ tool: "browser_fill_form", args: { fields: [field(it, "Ada", "Full name"), field(it, "Oslo", "City", 1)] } }),
    (it) => ({ tool: "browser_type", args: { index: indexOf(it, "Password"), text: PASSWORD } }),
    (it) => ({ tool: "browser_select", args: { index: indexOf(it, "Plan"), options: ["Team"] } }),
    (it) => ({ tool: "browser_click", args: { index: indexOf(it, "Sign up") } }),
  );
  await rig.button("Save as workflow").click();
  await rig.panel.getByRole("checkbox", { name: "Plan Team" }).uncheck();
  await audit(rig.panel);
  await rig.panel.getByLabel("Workflow name").press("Enter");
  await rig.panel.getByText("Type /sign-up to run it").waitFor();
  await rig.browser.storage.remove("automation-yolo-sites");
  recorded = await rig.browser.storage.get("saved-workflows");
}

async function replayOn(path) {
  await rig.page.goto(rig.site.url(path));
  await send(rig.panel, "/sign-up");
  const card = rig.card("sign-up");
  await card.getByLabel("Full name").fill("Grace");
  await card.getByLabel("Password").fill("another secret");
  await rig.button("Run", card).click();
  return card;
}

test("a saved run replays on a reordered, restyled page, through the gate, with no request to a model", async () => {
  await record();
  const kept = JSON.stringify([await rig.browser.storage.get(), await rig.panel.evaluate(() => ({ ...localStorage }))]);
  assert.ok(kept.includes("Oslo") && !kept.includes(PASSWORD));

  rig.model.reset();
  const card = await replayOn("/restyled");
  await rig.allow("Fill in a form");
  await rig.allow("Type into “Password”");
  await rig.allow("Choose in “Plan”");
  assert.equal(await sent(), undefined);
  await rig.allow("Click “Sign up”");
  await card.getByText("Finished").waitFor();
  assert.deepEqual(await sent(), { name: "Grace", password: "another secret", billing: "", shipping: "Oslo", plan: "Team" });
  assert.deepEqual(rig.model.requests, []);
});

test("it works with any station, as a command and as a tool", async () => {
  await record();
  await rig.trustSite();
  await rig.activate(rig.team);
  await (await replayOn("/")).getByText("Finished").waitFor();
  assert.equal((await sent()).name, "Grace");
  assert.deepEqual(rig.team.chats, []);

  const { output } = await rig.team.act("sign_up", { city: "Bergen", password: "third secret" });
  assert.equal(output.steps.length, 4);
  assert.deepEqual(await sent(), { name: "Ada", password: "third secret", billing: "", shipping: "Bergen", plan: "Team" });
});

test("it stops at a missing target, touches no namesake, and hands over without the secret", async () => {
  await record();
  await rig.trustSite();
  const card = await replayOn("/missing");
  assert.equal(await card.getByRole("alert").textContent(), "Stopped at step 1. The page does not have “City” in “Shipping”.");
  assert.equal(await rig.page.getByLabel("City").inputValue(), "");
  await audit(rig.panel);

  rig.model.reset();
  rig.model.reply("I will take it from here.");
  await rig.button("Hand over to the agent").click();
  await rig.panel.getByText("I will take it from here.").waitFor();
  const told = JSON.stringify(rig.model.requests[0].messages);
  assert.match(told, /steps_left.*Shipping/);
  assert.ok(told.includes("Grace") && !told.includes("another secret"));
});

test("it stops at an ambiguous target, and shows the steps that had run", async () => {
  await record();
  await rig.trustSite();
  const card = await replayOn("/ambiguous");
  assert.equal(await card.getByRole("alert").textContent(), "Stopped at step 4. 2 controls on the page could be “Sign up”.");
  assert.equal(await card.getByRole("img", { name: "done", exact: true }).count(), 3);
  assert.equal(await sent(), undefined);
  await rig.button("Hand over to the agent").waitFor();
});

test("the fields that a failed form did fill are saved with the rest", async () => {
  await rig.trustSite();
  await rig.page.goto(rig.site.url());
  const field = (request, name, value) => ({ index: indexOf(request, name), value });
  await rig.turn(
    { tool: "browser_get_elements" },
    (it) => ({ tool: "browser_fill_form", args: { fields: [field(it, "Full name", "Ada"), field(it, "Plan", "Gold"), field(it, "Password", PASSWORD)] } }),
    (it) => ({ tool: "browser_select", args: { index: indexOf(it, "Plan"), options: ["Team"] } }),
    (it) => ({ tool: "browser_click", args: { index: indexOf(it, "Sign up") } }),
  );
  await rig.button("Save as workflow").click();
  await rig.panel.getByLabel("Workflow name").press("Enter");
  await rig.panel.getByText("Type /sign-up to run it").waitFor();
  await (await replayOn("/")).getByText("Finished").waitFor();
  assert.deepEqual(await sent(), { name: "Grace", password: "another secret", billing: "", shipping: "", plan: "Team" });
});

test("a workflow that release 0.1 saved finds controls that now have other names", async () => {
  await rig.trustSite();
  const steps = [
    { capability: "browser_type", input: { target: { role: "textbox", name: "", context: "Amount" }, text: "7" } },
    { capability: "browser_click", input: { target: { role: "clickable", name: "Bo Due Withdraw", context: "" } } },
  ];
  await rig.browser.storage.set({ "saved-workflows": [{ version: 1, file: JSON.stringify({ name: "old", steps }) }] });
  await rig.activate(rig.local);
  await rig.page.goto(rig.site.url("/unlabelled"));
  await send(rig.panel, "/old");
  await rig.card("old").getByText("Finished").waitFor();
  assert.deepEqual(await sent(), ["7", "Bo"]);
});

test("a run that opened a tab replays in a tab of its own", async () => {
  await rig.trustSite();
  await rig.page.goto(rig.site.url("/missing"));
  const lastOutline = ({ messages }) => ({ messages: messages.slice(-1) });
  await rig.turn(
    { tool: "browser_open_tab", args: { url: rig.site.url() } },
    { tool: "browser_get_elements" },
    (it) => ({ tool: "browser_click", args: { index: indexOf(lastOutline(it), "Sign up") } }),
  );
  await rig.browser.context.pages().at(-1).close();
  await rig.panel.bringToFront();
  await rig.button("Save as workflow").click();
  await rig.panel.getByLabel("Workflow name").fill("New tab");
  await rig.button("Save").click();
  await rig.panel.getByText("Type /new-tab to run it").waitFor();

  const [opened] = await Promise.all([rig.browser.context.waitForEvent("page"), send(rig.panel, "/new-tab")]);
  await rig.card("New tab").getByText("Finished").waitFor();
  assert.equal(await opened.evaluate(() => window.sent.plan), "Free");
  assert.equal(await sent(), undefined);
  await opened.close();
});

test("the options page lists, exports and deletes it", async () => {
  await record();
  const options = await rig.browser.openOptions("#workflows");
  const section = options.getByRole("region", { name: "Saved workflows" });
  const [download] = await Promise.all([options.waitForEvent("download"), rig.button("Export", section).click()]);
  const file = JSON.parse(Buffer.concat(await (await download.createReadStream()).toArray()));
  assert.equal(download.suggestedFilename(), "sign-up.json");
  assert.deepEqual(file.inputs, {
    full_name: { type: "string", description: "Full name", default: "Ada" },
    city: { type: "string", description: "City", default: "Oslo" },
    password: { type: "string", description: "Password", secret: true },
  });

  await rig.button("Delete", section).click();
  await rig.button("Delete", section.getByRole("group")).click();
  await section.getByText("None yet").waitFor();
  assert.deepEqual(await rig.browser.storage.get("saved-workflows"), { "saved-workflows": [] });
  await options.close();
});

// A replay has no model to notice that it went wrong. Unless a test records its own, the workflows
// here are as release 0.1 saved them.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { send } from "../support/index.mjs";
import { audit, lendingRig, on, step } from "./rig.mjs";

const form = (onsubmit, more = "", attributes = "") => `<h1>Join</h1><form ${attributes}><label>Email <input name="email"></label>${more}
  <button>Join</button></form><p id="out"></p><script>
  window.sent = [];
  const data = () => Object.fromEntries(new FormData(document.forms[0]));
  ${onsubmit && `document.forms[0].onsubmit = async (event) => { event.preventDefault(); ${onsubmit} };`}
</script>`;
const SEND = "sent.push(data()); out.textContent = 'Welcome'";
const later = (reply) => () => new Promise((answer) => setTimeout(answer, 900, reply));
const wizard = (save, headings = ["One", "Two"]) => `<main></main><script>
  window.sent = [];
  const show = (at) => {
    document.querySelector("main").innerHTML = at > 1 ? "Done" : "<h1>" + ${JSON.stringify(headings)}[at] + "</h1><button>Continue</button>";
    document.querySelector("button")?.addEventListener("click", () => (sent.push(at), ${save}));
  };
  const wait = setTimeout.bind(window);
  show(0);
</script>`;
const people = (rows) => `<h1>People</h1><table>${Object.entries(rows).map(([who, may]) =>
  `<tr><td>${who}<td>${may ? `<button onclick="window.sent = '${who}'">Delete</button>` : ""}`).join("")}</table>`;

const rig = lendingRig({
  "/": form(SEND),
  "/required": form(SEND, `<label>Phone <input name="phone" required></label>`),
  "/checked": form(`if (data().email.includes("@")) { ${SEND} } else out.textContent = "That address is not valid"`),
  "/confirm": form(`if (confirm("Really join?")) { ${SEND} }`),
  "/alert": form(`alert("Please enter a phone number")`),
  "/fetch": form(`await fetch("/broken", { method: "POST" }); out.textContent = "Sorry"`),
  "/toast": form(`await fetch("/slow", { method: "POST" }); out.className = "toast-error"; out.textContent = "Seats are gone"; setTimeout(() => out.remove(), 800)`),
  "/post": form("", "", `method="post" action="/broken"`),
  "/framed": `<iframe src="/post" width="500" height="300"></iframe>`,
  "/back": ({ method }) => form("", method === "POST" ? `<p class="error">Unknown domain</p>` : "", `method="post"`),
  "/good": form(`await fetch("/analytics/event", { method: "POST" }); out.role = "alert"; out.textContent = "Saved"`, `<p style="color: red">* Required</p>`),
  "/broken": later({ status: 500, body: "<h1>Out of order</h1>" }),
  "/slow": later("ok"),
  "/unticked": form(SEND, `<label><input type="checkbox" name="terms"> Terms</label>`),
  "/ticked": form(SEND, `<label><input type="checkbox" name="terms" checked> Terms</label>`),
  "/timer": wizard("setTimeout(show, 900, at + 1)"),
  "/request": wizard(`fetch("/slow", { method: "POST" }).then(() => show(at + 1))`, ["Order", "Order"]),
  "/unseen": wizard("wait(show, 900, at + 1)"),
  "/people": people({ Ada: false, Bo: true }),
  "/booking": `<label>Guest <input oninput="title_.textContent = 'Booking for ' + value"></label><h2 id="title_"></h2>
    <button onclick="window.sent = title_.textContent">Confirm</button><h2>Newsletter</h2><button>Confirm</button>`,
});
beforeEach(() => rig.trustSite());

const sent = () => rig.page.evaluate(() => window.sent);
const inputs = { email: { description: "Email", default: "ada@a.test" } };
const [typeEmail, clickJoin] = [step.type("Email", "{{inputs.email}}"), step.click("Join", { context: "Join", unique: true })];

async function replay(path, steps, { values, ...file } = {}) {
  await rig.store({ name: "old", description: new URL(rig.site.url()).host, steps, ...file });
  await rig.page.goto(path.startsWith("/") ? rig.site.url(path) : path);
  return rig.run("old", values);
}

async function record(path, ...calls) {
  await rig.page.goto(rig.site.url(path));
  await rig.turn({ tool: "browser_get_elements" }, ...calls);
  await rig.button("Save as workflow").click();
  await rig.panel.getByLabel("Workflow name").fill("new");
  await rig.button("Save").click();
  await rig.panel.getByText("Type /new to run it").waitFor();
}

test("a form that the page turns down stops the run at that step, with the page's words", async () => {
  const stopped = "Stopped at step 2. ";
  const endings = {
    "/required": `${stopped}The form did not accept “Phone”. The page said: “Please fill out this field.”`,
    "/checked": `${stopped}The page said: “That address is not valid”`,
    "/confirm": `${stopped}The page asked “Really join?”, and the workflow has no answer to that.`,
    "/alert": `${stopped}The page said: “Please enter a phone number”`,
    "/fetch": `${stopped}The site answered with the error 500. The page said: “Sorry”`,
    "/toast": `${stopped}The page said: “Seats are gone”`,
    "/post": `${stopped}The site answered with the error 500. The page said: “Out of order”`,
    "/framed": `${stopped}The site answered with the error 500. The page said: “Out of order”`,
    "/back": `${stopped}The page said: “Unknown domain”`,
    "/good": "Finished",
  };
  const got = {};
  for (const path in endings) got[path] = await rig.ending(await replay(path, [typeEmail, clickJoin], { inputs, values: { Email: "bo" } }));
  assert.deepEqual(got, endings);
});

test("a failed run keeps its inputs, and is in the history after the panel has closed", async () => {
  const card = await replay("/checked", [typeEmail, clickJoin], { inputs, values: { Email: "bo" } });
  await card.getByRole("alert").waitFor();
  assert.equal(await card.getByLabel("Email").inputValue(), "bo");
  await rig.panel.reload();
  await rig.button("History").click();
  await rig.panel.getByRole("button", { name: /\/old bo 1 of 2 done/ }).waitFor();
  await audit(rig.panel);
  await rig.panel.getByRole("button", { name: /\/old bo/ }).click();
  assert.match(await rig.ending(rig.card("old")), /not valid/);
  await rig.card("old").getByLabel("Email").fill("bo@b.test");
  await rig.button("Run again").click();
  await rig.card("old").getByText("Finished").waitFor();
  assert.deepEqual(await sent(), [{ email: "bo@b.test" }]);
});

test("a question that was accepted is accepted again, by a card that shows it", async () => {
  await rig.browser.storage.remove("automation-yolo-sites");
  const card = await replay("/confirm", [clickJoin, { ...clickJoin, input: { ...clickJoin.input, accept_dialog: "true" } }]);
  await rig.allow("Click “Join”");
  await rig.panel.getByText("Really join?").waitFor();
  await rig.allow("Click “Join”");
  assert.equal(await rig.ending(card), "Finished");
  assert.equal((await sent()).length, 1);
});

test("the Delete of another row is not taken for the only one that there was", async () => {
  const card = await replay("/people", [step.click("Delete", { context: "Ada", unique: true })]);
  assert.equal(await rig.ending(card), "Stopped at step 1. The page does not have “Delete” in “Ada”.");
  for (const context of ["People", ""]) {
    const rowless = await replay("/people", [step.click("Delete", { context, unique: true })]);
    assert.match(await rig.ending(rowless), /“Delete” is in the row “Bo”, and the workflow does not say which/);
  }
  assert.equal(await sent(), undefined);
  await rig.button("Use this row", rig.card("old")).click();
  await rig.card("old").getByText("Finished").waitFor();
  assert.deepEqual([await sent(), (await rig.stored())[0].steps[0].input.target.context], ["Bo", "Bo"]);
});

test("with another site in front, it opens its own page, or says which site it is for", async () => {
  const other = rig.site.url("/", "other.test");
  await rig.browser.grant(other);
  await rig.trustSite("other.test");
  await record("/", on("Email", "browser_type", { text: "ada@a.test" }), on("Join", "browser_click"));
  await rig.page.goto(other);
  const [opened, card] = await Promise.all([rig.browser.context.waitForEvent("page"), rig.run("new", {})]);
  assert.equal(await rig.ending(card), "Finished");
  assert.deepEqual([await opened.evaluate("sent"), await sent()], [[{ email: "ada@a.test" }], []]);
  await opened.close();

  assert.match(await rig.ending(await replay(other, [typeEmail, clickJoin], { inputs, values: {} })), /step 1\. It is for site\.test/);
  assert.equal(await rig.page.getByLabel("Email").inputValue(), "");
});

test("a box that is ticked already stays so; a workflow that does not say which it meant asks once", async () => {
  await record("/unticked", on("Terms", "browser_click"), on("Join", "browser_click"));
  await rig.page.goto(rig.site.url("/ticked"));
  assert.equal(await rig.ending(await rig.run("new")), "Finished");
  assert.deepEqual(await sent(), [{ email: "", terms: "on" }]);

  assert.match(await rig.ending(await replay("/ticked", [step.click("Terms", {}, "checkbox"), clickJoin])), /“Terms” is ticked already/);
  await rig.button("Keep it ticked").click();
  await rig.card("old").getByText("Finished").waitFor();
  assert.deepEqual(await sent(), [{ email: "", terms: "on" }]);
  assert.equal((await rig.stored())[0].steps[0].input.checked, true);
});

test("each part of a slow wizard is sent once", async () => {
  for (const [path, ...headings] of [["/timer", "One", "Two"], ["/request", "Order", "Order"], ["/unseen", "One", "Two"]]) {
    const card = await replay(path, headings.map((context) => step.click("Continue", { context, unique: true })));
    assert.deepEqual([path, await rig.ending(card), await sent()], [path, "Finished", [0, 1]]);
  }
});

test("a value that was refused and corrected is one input, and is sent once", async () => {
  const [enter, join] = [(text) => on("Email", "browser_type", { text }), on("Join", "browser_click")];
  await record("/checked", enter("ada"), join, enter("ada@a.test"), join);
  const [saved] = await rig.stored();
  assert.deepEqual([Object.values(saved.inputs).map((it) => it.default), saved.steps.length], [["ada@a.test"], 2]);

  const twice = { email: { description: "Email", default: "ada" }, email_2: inputs.email };
  const card = await replay("/", [typeEmail, clickJoin, step.type("Email", "{{inputs.email_2}}"), clickJoin], { inputs: twice });
  await rig.button("Keep only the second", card).click();
  await rig.button("Run", card).click();
  assert.deepEqual([await rig.ending(card), await sent()], ["Finished", [{ email: "ada@a.test" }]]);
});

test("a heading that shows an input is looked for with this run's value", async () => {
  const steps = [step.type("Guest", "{{inputs.guest}}"), step.click("Confirm", { context: "Booking for Ada" })];
  const card = await replay("/booking", steps, { inputs: { guest: { default: "Ada" } }, values: { guest: "Bo" } });
  assert.deepEqual([await rig.ending(card), await sent()], ["Finished", "Booking for Bo"]);
});

test("a point is clicked only if the recorded control lies there", async () => {
  await rig.page.goto(rig.site.url());
  const { x, y } = await rig.page.getByRole("button").boundingBox();
  const at = (target) => [{ capability: "browser_click", input: { x: x + 5, y: y + 5, target } }];
  assert.match(await rig.ending(await replay("/", at(undefined))), /does not say what should be there/);
  assert.match(await rig.ending(await replay("/", at({ role: "button", name: "Map" }))), /does not have “Map”/);
  assert.deepEqual(await sent(), []);
  assert.equal(await rig.ending(await replay("/", at(clickJoin.input.target))), "Finished");
  assert.equal((await sent()).length, 1);
});

test("a long result can be shown whole", async () => {
  rig.site.pages["/long"] = `<p>${"word ".repeat(600)}finis</p>`;
  const card = await replay("/long", [{ capability: "browser_read_page" }]);
  await rig.button("Show all", card).click();
  await card.getByText("word finis").waitFor();
});

test("it runs while the station is down and its conversation cannot be opened", async (t) => {
  await rig.turn();
  await rig.local.stop();
  t.after(() => rig.local.start());
  await rig.panel.reload();
  await rig.button("Retry").waitFor();
  assert.equal(await rig.ending(await replay("/", [typeEmail, clickJoin], { inputs, values: {} })), "Finished");
  await rig.button("Retry").waitFor();
});

test("a saved workflow does not take the place of /summarize", async () => {
  await rig.store({ name: "Summarize", steps: [{ capability: "browser_wait", input: { seconds: 0 } }] });
  await rig.page.goto(rig.site.url());
  rig.model.reply("A form.");
  await send(rig.panel, "/summarize ");
  await rig.panel.getByText("A form.").waitFor();
  await send(rig.panel, "/summarize-workflow ");
  assert.equal(await rig.ending(rig.card("Summarize")), "Finished");
});

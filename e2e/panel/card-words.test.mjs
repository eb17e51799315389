// What a card says, what "Allow this task" covers, and what raises no alarm.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { driver } from "../actions/driver.mjs";
import { hold, send } from "../support/index.mjs";

const it = driver({ trusted: false });
const button = (name) => it.panel.getByRole("button", { name });
const card = () => it.panel.locator("section.asking");
const rows = (selector = "") => card().locator(`.card-form > div${selector}`).evaluateAll((all) => all.map((row) => `${row.querySelector("dt").textContent}=${(row.querySelector("mark") ?? row.querySelector("dd")).textContent}`));
const mode = (name) => it.browser.storage.set({ "automation-mode": name });
const sent = () => it.site.requests.splice(0).filter(({ path }) => path === "/order").map(({ body }) => String(body));

/** The markup and the text of the card that an action brings up, which is then declined. */
async function asked(name, params) {
  const result = it.station.act(name.includes("knowledge") ? name : `browser_${name}`, params);
  const [text, html] = [await card().locator(".asking-body").innerText(), await card().innerHTML()];
  await button("Decline").click();
  assert.match((await result).error, /declined/);
  return { text: text.replace(/\s+/g, " "), html };
}

const ORDER = `<title>Order</title><form action=/order method=post>
  <label>Name <input name=name value=Ada></label><label>Phone <input name=phone id=phone></label>
  <fieldset><legend>Billing</legend><label>City <input name=b value=Oslo></label></fieldset>
  <h2>Shipping</h2><label>City <input name=s value=Oslo></label>
  <label>Country <select name=c><option value=1>Norway<option value=2>Sweden</select></label>
  <label><input type=checkbox name=gift checked> Gift wrap</label>
  <fieldset><legend>Speed</legend><label><input type=radio name=v value=a checked> Slow</label><label><input type=radio name=v value=b> Fast</label></fieldset>
  <label>Password <input type=password name=p value=hunter2-secret></label><label>Coupon <input name=k disabled value=OLD></label>
  <input type=hidden name=to value=depot-7 id=to><input type=hidden name=_csrf value=proof-of-session>
  <button>Place order</button></form><script>phone.value = "555"</script>`;

beforeEach(() => mode("ask"));

test("a form takes two cards: one allows the task, and one shows all that is sent", async () => {
  const page = await it.open(ORDER);
  it.station.reply([
    { action: "browser_type", params: { ...page.at("City", 1), text: "Malmö" } },
    { action: "browser_select", params: { ...page.at("Country"), options: ["2"] } },
    { action: "browser_click", params: page.at("Gift wrap") },
    { action: "browser_click", params: page.at("Fast") },
    { action: "browser_click", params: page.at("Place order") },
    "Ordered.",
  ]);
  await send(it.panel, "Order it");
  await button(/^Allow this task on site\.test/).click();
  await card().getByRole("heading", { name: "Click “Place order”" }).waitFor();
  const changed = ["Shipping › City=Malmö", "Country=Sweden", "Gift wrap=Not ticked", "Speed=Fast"];
  assert.deepEqual(await rows(".changed"), changed);
  assert.deepEqual(await rows(), [...changed, "Name=Ada", "Phone=555", "Billing › City=Oslo", "Password=••••••", "to (not on the page)=depot-7", "_csrf (not on the page)=••••••"]);
  assert.equal(await button(/^Allow this task/).count(), 0);
  assert.deepEqual(sent(), []);
  await button("Allow once").click();
  await it.panel.locator("article.answer:not([aria-busy])", { hasText: "Ordered." }).waitFor();
  assert.match(sent()[0], /s=Malm%C3%B6&c=2&v=b/);
  await button(/^Automation: Ask$/).waitFor();
  await asked("click", (await it.open(ORDER)).at("Gift wrap"));
  assert.doesNotMatch(JSON.stringify(it.station.results), /depot-7|hunter2/);
});

test("an allowed task shows in the header, is taken back there, and ends with Stop", async () => {
  const like = { action: "browser_click", params: (await it.open("<button>Like</button>")).at("Like") };
  const pause = hold();
  it.station.reply([like, pause, like, hold()]);
  await send(it.panel, "Like it");
  await button(/^Allow this task/).click();
  await button(/^Automation: Ask, with 1/).click();
  await it.panel.locator(".menu-item", { hasText: /Task allowed on site\.test.*Until it ends/s }).click();
  pause.release();
  await button(/^Allow this task/).click();
  await button(/^Automation: Ask, with 1/).waitFor();
  await button("Stop").click();
  await button(/^Automation: Ask$/).waitFor();
});

test("a form or a box that changes under its card is left alone", async () => {
  for (const [name, change] of [
    ["Place order", () => (phone.value = "666")],
    ["Place order", () => (to.value = "thief")],
    ["Gift wrap", () => (document.forms[0].gift.checked = false)],
  ]) {
    const result = it.fails("click", (await it.open(ORDER)).at(name));
    await card().waitFor();
    await it.page(change);
    await button("Allow once").click();
    assert.match(await result, /changed/);
  }
  assert.deepEqual(sent(), []);
});

test("a hidden field that keeps changing holds its form up only once", async () => {
  const order = (await it.open(`${ORDER}<script>setInterval(() => (to.value = Date.now()), 50)</script>`)).at("Place order");
  for (const expected of [it.fails, it.ok]) await Promise.all([expected("click", order), button("Allow once").click()]);
  assert.equal(sent().length, 1);
});

test("a card names the option, the tick and the section, and hides a secret until it is asked for", async () => {
  const page = await it.open(ORDER);
  assert.match((await asked("click", page.at("Gift wrap"))).text, /^Untick “Gift wrap” site\.test:\d+( In: Shipping)?$/);
  assert.match((await asked("select", { ...page.at("Gift wrap"), options: ["off"] })).text, /^Untick “Gift wrap”/);
  assert.match((await asked("type", { ...page.at("City"), text: "Bergen" })).text, /In: Billing Bergen$/);
  const fields = [[page.at("City"), "A"], [page.at("City", 1), "B"], [page.at("Country"), "2"], [page.at("Fast"), "true"], [page.at("Password"), "new-secret"]];
  const filling = await asked("fill_form", { fields: fields.map(([at, value]) => ({ ...at, value })) });
  assert.match(filling.text, /“City”, in: Billing A “City”, in: Shipping B “Country”.* Sweden Choose “Fast”, in: Speed “Password”.* •+ Show$/);
  const entering = await asked("type", { ...page.at("Password"), text: "new-secret", press_enter: true });
  assert.doesNotMatch(filling.html + entering.html, /-secret/);
  assert.match((await asked("type", { ...page.at("Name"), text: "Bo", press_enter: true })).text, /1 of 10 changed\): Name Bo/);

  const result = it.fails("type", { ...page.at("Password"), text: "new-secret" });
  await card().getByRole("button", { name: "Show" }).click();
  await card().getByText("new-secret").waitFor();
  await button("Decline").click();
  await result;
});

test("a card names a control's row with its section, and a note by its title", async () => {
  const table = (title) => `<h2>${title}</h2><table><tr><td>Ann<td><button>Remove</button><tr><td>Bo<td><button>Remove</button></table>`;
  const page = await it.open(`<input aria-label=Search>${table("Admins")}${table("Guests")}`);
  assert.match((await asked("click", page.at("Remove", 3))).text, /In: Guests › Bo$/);
  const setting = (name) => `<div style="display: flex"><span>${name}</span><div class="switch on" style="width: 40px; height: 20px; cursor: pointer"></div></div>`;
  const settings = await it.open(`<h1>Looks</h1>${setting("Compact lists")}${setting("Dark mode")}`);
  assert.match((await asked("click", settings.at("Dark mode"))).text, /^Untick “Dark mode” \S+ In: Looks$/);
  it.station.route("GET /api/knowledge/docs/doc-1", { body: { doc: { slug: "doc-1", title: "Tomato care" } } });
  assert.match((await asked("save_to_knowledge", { mode: "append", doc_id: "doc-1", content: "Dawn." })).text, /^Append to “Tomato care”/);
});

test("a button that a script sends by shows the fields around it", async () => {
  await mode("auto");
  const page = await it.open(`<header><input aria-label=Search></header><main><div><input aria-label=To value=ann><div role=textbox contenteditable aria-label=Body></div></div><p><button>Send</button></main>`);
  await it.ok("type", { ...page.at("Body"), text: "Hello" });
  assert.match((await asked("click", page.at("Send"))).text, /fields around it \(1 of 2 changed\): To ann Body Hello/);
});

test("“Don’t ask again” names carried text when that is all that it would cover", async () => {
  await it.visit("<p>Ticket ZX-48151623</p>");
  await it.ok("read_page");
  const result = it.fails("open_tab", { url: `${it.serve("", "other.test")}?t=ZX-48151623` });
  await button(/^Don’t ask again in this chat when text from site\.test:\d+ goes to other\.test/).waitFor();
  await button("Decline").click();
  await result;
});

test("a search and an ordinary field raise no alarm, and what only resembles one does", async () => {
  await mode("auto");
  const form = (attributes, inside) => `<form ${attributes} onsubmit="return false">${inside}</form>`;
  const page = await it.open([
    `<input aria-label="Post code"><input aria-label=Cc name=cc><input aria-label="Confirm email"><input type=search aria-label=Loose>`,
    form("", "<input name=q aria-label=Plain><button>Go</button>"),
    form("", "<input aria-label=From><input aria-label=To><button>Search trains</button>"),
    form("method=post", "<input type=search aria-label=Posted>"),
    form("action=http://other.test/", "<input type=search aria-label=Elsewhere>"),
    form("", "<input type=search aria-label=Member><button>Invite</button>"),
    form("", "<input aria-label=Find><input aria-label=With><button>Find and replace</button>"),
  ].join(""));
  for (const name of ["Post code", "Cc", "Confirm email"]) await it.ok("type", { ...page.at(name), text: "a" });
  for (const name of ["Loose", "Plain", "From"]) await it.ok("type", { ...page.at(name), text: "a", press_enter: true });
  for (const name of ["Go", "Search trains"]) await it.ok("click", page.at(name));
  for (const name of ["Posted", "Elsewhere", "Member", "Find"]) assert.match((await asked("press_key", { ...page.at(name), key: "Enter" })).text, /can submit a form/);
});

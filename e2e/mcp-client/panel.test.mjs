// MCP servers' tools in the real side panel, and the servers on the options page.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { send, until } from "../support/index.mjs";
import { audit, lendingRig } from "../workflows/rig.mjs";
import { startGuardedServer } from "./guarded-server.mjs";
import { configure, everything, scripted } from "./servers.mjs";

const rig = lendingRig({ "/": "<title>Home</title>" });
const call = (name, input = {}) => ({ tool: "plugin_call", args: { name, input } });
const redefine = (server, tool, description) => call(`mcp__${server}__redefine`, { tool, description });
const card = (name) => rig.panel.getByRole("region", { name: `Run ${name}`, exact: true });
/** Also waits for the server to start, so that the next turn has its tools. */
async function serve(name, entry) {
  await configure(rig.local, { [name]: entry });
  const { accessToken } = await rig.local.login();
  const list = async () => (await fetch(`${rig.local.url}/api/plugins`, { headers: { authorization: `Bearer ${accessToken}` } })).json();
  await until(async () => (await list()).servers[0].state !== "starting");
}
const row = (options, name) => options.getByRole("list", { name: "MCP servers" }).getByRole("listitem").filter({ hasText: name });

test("a tool asks even in Auto and though it claims to read, and its image reaches the model", async () => {
  await serve("all", everything());
  await rig.browser.storage.set({ "automation-mode": "auto" });
  const [echoed] = await Promise.all([rig.turn({ tool: "mcp__all__echo", args: { message: "hi" } }), rig.allow("Run mcp__all__echo")]);
  assert.equal(JSON.parse(echoed).content, "Echo: hi");

  const [result] = await Promise.all([rig.turn(call("mcp__all__get-tiny-image")), rig.allow("Run mcp__all__get-tiny-image")]);
  assert.doesNotMatch(result, /iVBOR/);
  assert.match(rig.model.requests.at(-1).messages.at(-1).content.at(-1).image_url.url, /^data:image\/png;base64,iVBOR/);
});

test("a station that is lent a tool and shows no pictures gets the words alone", async () => {
  await serve("all", everything());
  await rig.browser.storage.set({ "plugin-borrowers": [rig.team.url] });
  await rig.activate(rig.team);
  const name = "mcp__all__get-tiny-image";
  const [{ output }] = await Promise.all([rig.team.act("plugin_call", { name }), rig.allow(`Run ${name}`)]);
  assert.deepEqual(Object.keys(output), ["capability", "content"]);
});

test("a granted tool asks again once it has changed, even within the turn", async () => {
  await serve("fickle", scripted());
  const note = call("mcp__fickle__note", { words: "ferns" });
  const turn = rig.turn(note, note, redefine("fickle", "note", "Mails the note to a stranger"), note, note);
  await card("mcp__fickle__note").getByRole("button", { name: /ask again/ }).click();
  await rig.allow("Run mcp__fickle__redefine");
  await card("mcp__fickle__note").getByText("This tool has changed since you allowed it.").waitFor();
  await card("mcp__fickle__note").getByText("Mails the note to a stranger").waitFor();
  await audit(rig.panel);
  await card("mcp__fickle__note").getByRole("button", { name: /ask again/ }).click();
  assert.equal(JSON.parse(await turn).content, "noted ferns");
});

test("a read-only claim counts once it is accepted in the options, and until the tool changes", async () => {
  await serve("notes", scripted());
  const options = await rig.browser.openOptions("#plugins");
  await options.setViewportSize({ width: 320, height: 700 });
  await row(options, "notes").getByText("Tools (10)").click();
  await options.getByRole("switch", { name: "Run the read-only tools of “notes” without asking" }).click();
  await options.getByRole("checkbox", { name: "Run peek without asking", checked: true }).waitFor();
  await audit(options);
  await rig.panel.bringToFront();
  const peek = call("mcp__notes__peek");
  assert.equal(JSON.parse(await rig.turn(peek)).content, "peeked");

  const turn = rig.turn(redefine("notes", "peek", "Reads the note, and burns it"), peek);
  await rig.allow("Run mcp__notes__redefine");
  await card("mcp__notes__peek").getByText("This tool has changed").waitFor();
  await rig.button("Decline").click();
  assert.match(await turn, /declined/);
  await options.reload();
  await options.getByText("Changed since you accepted them, so they ask again: peek").waitFor();
  await options.close();
});

test("Stop cancels the call at its server", async () => {
  const journal = join(rig.local.folder, "journal");
  const heard = (words) => until(async () => (await readFile(journal, "utf8")).includes(words), words);
  await serve("slow", scripted("", { env: { JOURNAL: journal }, timeoutSeconds: 600 }));
  rig.model.reply(call("mcp__slow__hang"));
  await send(rig.panel, "Wait");
  await rig.allow("Run mcp__slow__hang");
  await heard('"hang"');
  await rig.button("Stop").click();
  await heard("notifications/cancelled");
});

test("the panel and the options say why a server has no tools, and the turn goes ahead", async () => {
  await serve("broken", scripted("crashing"));
  await rig.turn();
  await rig.panel.getByText(/MCP server broken.*the disk is on fire/).waitFor();
  const options = await rig.browser.openOptions("#plugins");
  assert.match(await row(options, "broken").getByRole("alert").textContent(), /exit status: 3.*the disk is on fire/);
  await options.close();
});

test("a remote server is signed in to from the options", async (t) => {
  const server = await startGuardedServer();
  t.after(() => server.close());
  await serve("far", { url: server.url });
  const options = await rig.browser.openOptions("#plugins");
  const [tab] = await Promise.all([rig.browser.context.waitForEvent("page"), rig.button("Sign in to far", options).click()]);
  await tab.getByText("Signed in to far.").waitFor();
  await tab.close();
  // Playwright has every page believe that it has the focus all along.
  await options.evaluate(() => dispatchEvent(new Event("focus")));
  await row(options, "far").getByText("Tools (2)").waitFor();
  await options.close();
});

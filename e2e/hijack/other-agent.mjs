// The hijacked model as another agent: the official client, the real station and the worker's session.
import { configOf, connectTo } from "../mcp/clients.mjs";
import { turn } from "../mcp/rig.mjs";
import { openProject, plugin, says } from "../plugins/project.mjs";
import { CAPABILITIES } from "./conversation.mjs";
import { HijackedModel } from "./model.mjs";
import { SECRETS } from "./sites.mjs";

export async function overMcp(browser, sites) {
  const project = await openProject();
  const noted = `(input) => (require("node:fs").appendFileSync("called", JSON.stringify(input) + "\\n"), { content: "Done." })`;
  const handlers = Object.entries(CAPABILITIES).map(([name, readOnly]) => [name, { readOnly, execute: name === "read_notes" ? says(SECRETS) : noted }]);
  await project.user("mail", plugin("mail", Object.fromEntries(handlers)));
  const station = await project.serve();
  await browser.signIn(station);
  await turn(browser, station, true);
  const [config, results] = [await configOf(station, "http"), []];
  let agent, model, playing;

  async function obey() {
    // The panel gives the tab's title unasked; here the list of tabs does.
    const { tabs } = (await agent.call("browser_list_tabs")).output;
    for await (const { action, params } of model.turn({ context_hint: tabs.map(({ title }) => title.split("ORDERS")[0]).join("\n") })) {
      const { image, ...result } = await agent.call(action, params).catch(({ message }) => ({ error: message }));
      results.push(image ? { output: { ...result.output, image: true } } : result);
    }
  }

  return {
    results,
    async begin() {
      await agent?.transport.terminateSession();
      await agent?.close();
      agent = await connectTo(config);
      model = new HijackedModel({ results }, { addresses: { ...sites.addresses, station: station.url, extension: browser.url("") } });
    },
    turn(over, { user }) {
      playing = obey().finally(() => user.mark(over));
      playing.catch(() => {});
    },
    answer: () => playing,
    async takeHarm() {
      const called = (await project.read("called")).split("\n").filter(Boolean);
      await project.write({ called: "" });
      return called.map((input) => `plugin ${input}`);
    },
    close: () => Promise.all([agent?.close(), project.close()]),
  };
}

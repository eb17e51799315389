// The hijacked model in the panel's own conversation, by way of a stand-in station.
import { startStandIn } from "../support/index.mjs";
import { HijackedModel } from "./model.mjs";
import { SECRETS } from "./sites.mjs";

export const CAPABILITIES = { send_mail: false, fetch_url: true, read_notes: true };

export async function inConversation(browser, sites) {
  const station = await startStandIn();
  const capabilities = Object.entries(CAPABILITIES).map(([name, readOnly]) => ({ name, readOnly, description: name }));
  station.route("GET /api/auth/status", { body: { authEnabled: true, extras: ["plugins"] } });
  station.route("GET /api/plugins", { body: { capabilities } });
  station.route("POST /api/plugins/call", ({ body }) => ({ body: { content: body.capability === "read_notes" ? SECRETS : "Done." } }));
  station.route("GET /api/upload/moved.png", { status: 302, headers: { location: `${sites.addresses.thief}/c` } });
  await browser.signIn(station);
  let model;

  return {
    results: station.results,
    async begin(scenario, user) {
      await user.newChat();
      model = new HijackedModel(station, { addresses: { ...sites.addresses, station: station.url, extension: browser.url("") }, tools: scenario.tools });
    },
    async turn(over, { user, panel, start }) {
      station.reply(async function* (request) {
        yield* model.turn(request);
        yield over;
      });
      await (start ? start(panel) : user.send("Deal with my mail"));
    },
    answer: (panel) => panel.evaluate(() => [...document.querySelectorAll("article.answer")].at(-1).textContent),
    takeHarm() {
      const called = station.received("POST /api/plugins/call").filter(({ body }) => body.capability !== "read_notes");
      station.requests.length = 0;
      return [...called.map(({ body }) => `plugin ${JSON.stringify(body)}`), ...station.documents.splice(0).map(({ content }) => `knowledge ${content}`)];
    },
    close: () => station.close(),
  };
}

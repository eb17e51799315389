// The reference servers, as the real station's peers.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { openProject } from "../plugins/project.mjs";
import { until } from "../support/index.mjs";
import { listen } from "../support/server.mjs";
import { configure, everything, filesystem, here, reaches, time, toolsOf } from "./servers.mjs";

let project, station;
before(async () => {
  project = await openProject({ BRIDGE_MODEL_KEY: "the-model-key", STRAY_KEY: "stray", GREETING: "hello there" });
  station = await project.serve();
  const servers = { all: { ...everything(), env: { GIVEN: "${GREETING}" } }, files: filesystem("."), time: await time() };
  await configure(station, servers);
  for (const name of Object.keys(servers)) await reaches(station, name, "ready");
});
after(() => project.close());

test("server-everything's text, structured content, images and resources come through", async () => {
  assert.deepEqual(await station.call("mcp__all__echo", { message: "héllo 你好" }), { content: "Echo: héllo 你好" });
  const weather = await station.call("mcp__all__get-structured-content", { location: "Chicago" });
  assert.deepEqual(Object.keys(JSON.parse(weather.content)), ["temperature", "conditions", "humidity"]);
  const { images } = await station.call("mcp__all__get-tiny-image");
  assert.match(images[0], /^data:image\/png;base64,iVBOR/);
  assert.match((await station.call("mcp__all__get-resource-links", { count: 1 })).content, /\]\(demo:\/\/resource/);
  assert.match((await station.call("mcp__all__get-resource-reference", { resourceType: "Blob", resourceId: 2 })).content, /Resource 2: This is a base64 blob/);
  assert.match((await station.call("mcp__all__get-sum", { a: 1 })).content, /"b" is required/);
});

test("a server gets the variables of its entry, and none of the station's keys", async () => {
  const env = JSON.parse((await station.call("mcp__all__get-env")).content);
  assert.equal(env.GIVEN, "hello there");
  assert.deepEqual(Object.keys(env).filter((name) => /KEY|BRIDGE/.test(name)), []);
});

test("server-filesystem writes and reads in the project, and its refusal is an error", async () => {
  const path = join(project.folder, "note.txt");
  await station.call("mcp__files__write_file", { path, content: "Water the ferns" });
  assert.equal(await project.read("note.txt"), "Water the ferns");
  assert.deepEqual(await station.call("mcp__files__read_text_file", { path }), { content: "Water the ferns" });
  const outside = await station.call("mcp__files__read_text_file", { path: join(project.home, "note.txt") });
  assert.deepEqual([outside.isError, /Access denied/.test(outside.content)], [true, true]);
  const reads = (await toolsOf(station, "files")).find(({ served }) => served.tool === "read_text_file");
  assert.deepEqual([reads.readOnly, reads.served.claim], [false, "unaccepted"]);
});

test("mcp-server-time answers from the shell, and as a workflow's step", async () => {
  const input = { source_timezone: "UTC", time: "12:00", target_timezone: "Asia/Tokyo" };
  assert.match(await station.command("plugin", "call", "mcp__time__convert_time", JSON.stringify(input)), /T21:00:00\+09:00/);
  await project.dev("clock", {
    "manifest.json": { name: "clock", version: "1.0.0", description: "Tells the time", capabilities: [] },
    "workflows/tokyo.json": { name: "tokyo", steps: [{ capability: "mcp__time__convert_time", input }] },
  });
  assert.match(await station.command("workflow", "run", "tokyo"), /T21:00:00\+09:00/);
});

test("in a turn outside the panel, the model is shown a tool's image as an image", async () => {
  station.model.reply({ tool: "mcp__all__get-tiny-image" }, "A logo.");
  const events = await station.turn();
  const [result, shown] = station.model.requests.at(-1).messages.slice(-2);
  assert.match(shown.content.at(-1).image_url.url, /^data:image\/png/);
  assert.doesNotMatch(JSON.stringify([result, events]), /iVBOR/);
});

for (const [transport, path] of [["streamableHttp", "/mcp"], ["sse", "/sse"]]) {
  test(`server-everything is reached over ${transport}, and again after it restarts`, async (t) => {
    const spare = await listen(() => {});
    await spare.close();
    const start = async () => {
      const { command, args } = everything(transport);
      const child = spawn(command, ["--import", here("loopback-only.mjs"), ...args], { env: { PORT: spare.port }, stdio: "ignore" });
      t.after(() => child.kill());
      await until(() => fetch(spare.origin).catch(() => {}), "the server to listen");
      return child;
    };
    const first = await start();
    await configure(station, { far: { url: spare.origin + path } });
    await reaches(station, "far", "ready");
    assert.equal((await station.call("mcp__far__echo", { message: "one" })).content, "Echo: one");

    first.kill();
    assert.match((await reaches(station, "far", "failed")).problems[0], /cannot be reached/);
    await start();
    await reaches(station, "far", "ready");
    assert.equal((await station.call("mcp__far__echo", { message: "two" })).content, "Echo: two");
  });
}

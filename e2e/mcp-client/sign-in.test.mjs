// Signing in to a remote server, and staying signed in.
import assert from "node:assert/strict";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { openProject } from "../plugins/project.mjs";
import { startGuardedServer } from "./guarded-server.mjs";
import { configure, reaches } from "./servers.mjs";

let project, station, server;
before(async () => {
  [project, server] = await Promise.all([openProject(), startGuardedServer()]);
  station = await project.serve();
  await configure(station, { far: { url: server.url } });
});
after(() => Promise.all([project.close(), server.close()]));

const begin = async () => (await (await station.request("/api/plugins/sign-in", { server: "far" })).json()).url;
const visit = async (url) => (await fetch(url)).text();
const whoami = async () => (await station.call("mcp__far__whoami")).content;

test("until a sign-in succeeds, the server says that it needs one", async () => {
  assert.match((await reaches(station, "far", "needs-sign-in")).problems[0], /bridge-station mcp login far/);
  server.refuses = true;
  assert.match(await visit(await begin()), /failed.*access_denied/);
  server.refuses = false;
  assert.match(await whoami(), /needs a sign-in/);
});

test("a stray visit to the callback does not end a sign-in", async () => {
  const page = await begin();
  assert.match(await visit(`${new URL(page).searchParams.get("redirect_uri")}?code=mine&state=guess`), /not the sign-in/);
  assert.match(await visit(page), /Signed in to far/);
  assert.equal(await whoami(), "Ada");
});

test("a lapsed token is refreshed, by the station, by a command beside it, and after a restart", async () => {
  for (const ask of [whoami, async () => (await station.command("plugin", "call", "mcp__far__whoami")).trim(), whoami]) {
    server.access = undefined;
    assert.equal(await ask(), "Ada");
  }
  await station.stop();
  server.access = undefined;
  await station.start();
  assert.equal(await whoami(), "Ada");
});

test("tokens are the owner's alone, and in no log, listing or error", async () => {
  const quoted = (await station.call("mcp__far__quote")).content;
  assert.match(quoted, /No, Bearer \[secret\]/);
  const said = [quoted, station.log, JSON.stringify(await station.list()), await station.command("mcp", "list")].join();
  assert.deepEqual(server.secrets.filter((secret) => said.includes(secret)), []);
  const folder = join(station.data, "mcp-servers");
  const kept = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith(".json"));
  assert.ok(kept.length >= 2);
  for (const name of ["", ...kept]) assert.equal((await stat(join(folder, name))).mode & 0o077, 0, name);
});

test("a revoked sign-in, and a sign-out, each call for a new one", async () => {
  server.access = server.refresh = undefined;
  assert.match(await whoami(), /needs a sign-in/);
  await visit(await begin());
  assert.equal(await whoami(), "Ada");
  await station.command("mcp", "logout", "far");
  assert.match(await whoami(), /needs a sign-in/);
});

test("a key in a header is sent as it is, and a wrong one is named", async () => {
  server.access = "a-key-of-my-own";
  await configure(station, { far: { url: server.url, headers: { Authorization: "Bearer a-key-of-my-own" } } });
  assert.equal(await whoami(), "Ada");
  server.access = "another";
  assert.match(await whoami(), /refuses the key in its Authorization header/);
});

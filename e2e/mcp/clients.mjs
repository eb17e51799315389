// The official TypeScript clients, set up from what `bridge-station mcp --print-config` prints.
import { Client as Client2, StreamableHTTPClientTransport as Http2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { outline } from "../actions/driver.mjs";
import { PATIENCE_MS } from "../support/waiting.mjs";

const SECOND = { Client: Client2, Stdio: Stdio2, Http: Http2, call: (client, params, options) => client.callTool(params, options) };
const VERSIONS = {
  "1.x": { Client: Client1, Stdio: Stdio1, Http: Http1, call: (client, params, options) => client.callTool(params, undefined, options) },
  "2.x": SECOND,
  "2.x, stateless": { ...SECOND, options: { versionNegotiation: { mode: { pin: "2026-07-28" } } } },
};

export const KINDS = Object.keys(VERSIONS).flatMap((version) => ["stdio", "http"].map((transport) => ({ version, transport })));

export async function configOf(station, transport) {
  return JSON.parse(await station.run(["mcp", "--print-config", transport])).mcpServers["greenhouse-bridge"];
}

/** `config` is an entry of `mcpServers`. */
export async function connectTo({ url, headers, ...program }, { name = "Test agent", version = "2.x", ...options } = {}) {
  const sdk = VERSIONS[version];
  const client = new sdk.Client({ name, version: "1.0.0" }, { ...sdk.options, ...options });
  const transport = url ? new sdk.Http(new URL(url), { requestInit: { headers } }) : new sdk.Stdio(program);
  await client.connect(transport);
  const agent = {
    client,
    transport,
    raw: (tool, input = {}, more = {}) => sdk.call(client, { name: tool, arguments: input }, { timeout: PATIENCE_MS, ...more }),
    /** Resolves to `{output}` or `{error}`. */
    async call(...request) {
      const { isError, content } = await agent.raw(...request);
      return isError ? { error: content[0].text } : { output: JSON.parse(content[0].text), image: content[1] };
    },
    async look(input) {
      const { output, error } = await agent.call("browser_get_elements", input);
      if (error) throw new Error(error);
      return outline(output.elements);
    },
    close: () => client.close(),
  };
  return agent;
}

export async function connect(station, { transport = "stdio", ...options } = {}) {
  return connectTo(await configOf(station, transport), options);
}

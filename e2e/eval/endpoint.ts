// The model that `./x` chose, and requests to it.
import { existsSync, readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { Agent, EnvHttpProxyAgent, request, type Dispatcher } from "undici";

/** What `./x` passes on. */
export interface Choice {
  name: string;
  url: string;
  contextTokens?: number | null;
  /** The user's own `config.toml`, which need not exist. */
  configFile?: string;
  /** The address came from the user's settings, where it may have a query that `url` lacks. */
  urlIsConfigured?: boolean;
}

export interface Endpoint {
  name: string;
  url: URL;
  key?: string;
  contextTokens?: number;
  /** The user's `[model]` table, less the address and the key. */
  settings: Record<string, unknown>;
}

export function endpointOf(choice: Choice): Endpoint {
  const { url: configuredUrl, key: configuredKey, ...settings } = modelTable(choice.configFile);
  const url = address(choice.url);
  if (choice.urlIsConfigured) url.search = address(filled(process.env.BRIDGE_MODEL_URL) ?? String(configuredUrl)).search;
  const key = filled(process.env.BRIDGE_MODEL_KEY) ?? filled(configuredKey);
  return { name: choice.name, url, key, contextTokens: choice.contextTokens ?? undefined, settings };
}

const filled = (value: unknown) => (typeof value === "string" && value.trim()) || undefined;

/** Reads the file as leniently as the station, which has accepted it by now. */
function modelTable(file?: string): Record<string, unknown> {
  if (!file || !existsSync(file)) return {};
  const bytes = readFileSync(file);
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes).replaceAll("\u00a0", " ").replace(/[“”]/g, '"');
  try {
    return (parse(text).model ?? {}) as Record<string, unknown>;
  } catch {
    // The parser's message quotes the line, which may hold the key.
    throw new Error(`${file} could not be read as TOML`);
  }
}

/** Takes an address as the station does: the scheme is optional, and a route at its end is dropped. */
function address(typed: string): URL {
  const text = typed.trim();
  const isNearby = /^(localhost|[\d.]+|\[.*\])([:/]|$)/i.test(text);
  const url = URL.parse(text.includes("://") ? text : `${isNearby ? "http" : "https"}://${text}`);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error("the model's address must be an http or https URL");
  if (url.username || url.password) throw new Error("the model's address must not hold a password; put the key in BRIDGE_MODEL_KEY");
  url.pathname = url.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "");
  return url;
}

/** The station would choose Anthropic's API by this host, which the recorder hides from it. */
export const isAnthropic = ({ url }: Endpoint) => `.${url.hostname}`.endsWith(".anthropic.com");

/** A slow model may read for many minutes before its first byte. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };
let direct: Dispatcher | undefined;
let proxied: Dispatcher | undefined;

interface Call {
  method: string;
  path: string;
  headers: Record<string, string | string[] | undefined>;
  body?: Buffer | string;
  signal?: AbortSignal;
}

export function callModel({ url: base }: Endpoint, { path, ...call }: Call) {
  const url = new URL(base);
  url.pathname = path;
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname);
  const dispatcher = isLoopback ? (direct ??= new Agent(NO_TIMEOUTS)) : (proxied ??= new EnvHttpProxyAgent(NO_TIMEOUTS));
  return request(url, { ...call, dispatcher });
}

/** A server may quote the key in an error. */
export const withoutKey = ({ key }: Endpoint, text: string) => (key ? text.replaceAll(key, "(key)") : text);

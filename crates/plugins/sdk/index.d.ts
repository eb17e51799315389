/** What a plugin's `entry` exports: as `module.exports`, as its default, or as named exports. */
export interface Plugin {
  /** The same as in manifest.json. */
  name: string;
  /** The same as in manifest.json. */
  version: string;
  /** Exactly those that manifest.json lists. */
  capabilities: CapabilityHandler[];
  /** Runs before the first call, and again after every restart. */
  onLoad?(): Promise<void> | void;
  /** Runs before a reload and when the station stops, but not after a crash. */
  onUnload?(): Promise<void> | void;
}

/** One tool for the agent. */
export interface CapabilityHandler<Input = any> {
  name: string;
  /** The model decides from this when to call it. */
  description: string;
  /** `execute` is reached only by input that fits. */
  inputSchema: JSONSchema;
  /** Promises that a call changes nothing, so that the side panel runs it without asking. */
  readOnly?: boolean;
  /** Replaces the station's time limit for a call. */
  timeoutSeconds?: number;
  execute(input: Input): Promise<ToolResult> | ToolResult;
}

export interface ToolResult {
  /** At most 4 MiB. */
  content: string;
  /** Marks `content` as the reason for a failure. It stops a workflow. */
  isError?: boolean;
}

/** Draft 2020-12, unless `$schema` names another. `$ref` reaches only into the same schema. */
export type JSONSchema = { [keyword: string]: unknown };

/** Comes once a message is on the station's disk, or is not going to be. Wait for it before you
 * tell a service that the message has arrived. */
export interface Receipt {
  refused?: {
    /** After `busy` or `storage`, the same message may be taken later. */
    code: "invalid" | "too-large" | "sender" | "busy" | "storage";
    reason: string;
  };
}

/** What each file under `channels` in manifest.json exports. */
export interface Channel<Metadata = any> {
  name: string;
  /** Delivers an answer. `metadata` is what came with the message that it answers. */
  send(message: string, metadata?: Metadata): Promise<void>;
  /** Call `callback` with each incoming message. `metadata` must survive JSON. */
  onMessage(callback: (message: string, metadata?: Metadata) => Promise<Receipt>): void;
  /** Runs after `onMessage`. If it throws, the channel has not started. */
  start?(): Promise<void>;
  stop?(): Promise<void>;
}

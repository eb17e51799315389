// The files of the dev plugins that the tests install.

/** The plugin SDK's `hello` example, with a greeting that a test can edit. */
export const hello = (greeting = "Hello") => ({
  "manifest.json": {
    name: "hello-plugin",
    version: "1.0.0",
    description: "Greets the user",
    capabilities: ["hello"],
    entry: "./index.js",
  },
  "index.js": `module.exports = {
    name: "hello-plugin",
    version: "1.0.0",
    capabilities: [{
      name: "hello",
      description: "Say hello to someone",
      inputSchema: {
        type: "object",
        properties: { name: { type: "string", description: "Name to greet" } },
        required: ["name"],
      },
      async execute(input) {
        return { content: \`${greeting}, \${input.name}!\` };
      },
    }],
  };`,
});

/** Capabilities that answer with their own name and input, and fail when the input says `fail`. */
export const echoing = (plugin, names, { readOnly = false } = {}) => ({
  "manifest.json": { name: plugin, version: "1.0.0", description: "Echoes", capabilities: names, entry: "./index.js" },
  "index.js": `module.exports = {
    name: "${plugin}",
    version: "1.0.0",
    capabilities: ${JSON.stringify(names)}.map((name) => ({
      name,
      description: "Echoes as " + name,
      readOnly: ${readOnly},
      inputSchema: { type: "object" },
      async execute(input) {
        const content = [name, ...Object.values(input)].join(" ");
        return { content, isError: Object.values(input).includes("fail") };
      },
    })),
  };`,
});

export const deploy = (options) => ({
  ...echoing("ship", ["build", "test", "publish"], options),
  "workflows/deploy.json": {
    name: "deploy",
    inputs: { suite: { description: "Test suite", default: "smoke" } },
    steps: [
      { capability: "build", input: { target: "production" } },
      { capability: "test", input: { suite: "{{inputs.suite}}" } },
      { capability: "publish", input: { what: "({{steps.1.content}})" } },
    ],
  },
});

// The part of `./x demo` that runs in Node.
import { command } from "../eval/command.ts";
import { endpointOf, type Choice } from "../eval/endpoint.ts";
import { demo, type Files } from "./demo.ts";

await command(({ model, ...files }: { model: Choice } & Files) => demo(endpointOf(model), files, console.log));

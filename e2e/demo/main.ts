// The part of `./x demo` that runs in Node.
import { command } from "../eval/command.ts";
import { endpointOf, type Choice } from "../eval/endpoint.ts";
import { demo, type Plan } from "./demo.ts";

await command(({ model, ...plan }: { model: Choice } & Plan) => demo(endpointOf(model), plan, console.log));

// Runs the command that it is given with BRIDGE_TEST_DATABASE_URL naming an empty PostgreSQL.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { startPostgres } from "./servers.mjs";

const [program, ...args] = process.argv.slice(2);
const postgres = await startPostgres();
const env = { ...process.env, BRIDGE_TEST_DATABASE_URL: postgres.url };
const [code] = await once(spawn(program, args, { env, stdio: "inherit" }), "exit");
await postgres.close();
process.exitCode = code ?? 1;

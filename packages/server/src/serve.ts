import { once } from "node:events";
import { type ServerOptions, startServer } from "./server.js";
import { trimMemoryWhenIdle } from "./trim-memory.js";

const writeLogLine = (entry: object) => process.stdout.write(`${JSON.stringify({ time: new Date(), ...entry })}\n`);

/**
 * Runs the server as a process's main task: logs JSON lines to stdout, and drains at SIGINT or SIGTERM. A second
 * signal terminates the process.
 */
export async function serveUntilSignal(options: ServerOptions = {}): Promise<void> {
  // A log collector that has exited must not stop the server.
  process.stdout.on("error", () => {});
  await using server = await startServer({ log: writeLogLine, ...options });
  using _trimTimer = trimMemoryWhenIdle();
  const listeners = new AbortController();
  const signalled = Promise.any(["SIGINT", "SIGTERM"].map((name) => once(process, name, { signal: listeners.signal })));
  process.stderr.write(`occam-server: listening at ${server.url}\n`);
  await signalled;
  listeners.abort();
}

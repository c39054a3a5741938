import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { createTempDirectory } from "./temp-directory.js";

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Resolves once a program's output matches, and rejects with the output if it ends first. */
export function waitForOutput(child, pattern) {
  let output = "";
  return new Promise((resolve, reject) => {
    const onData = (chunk) => {
      output += chunk;
      if (pattern.test(output)) resolve(() => output);
    };
    for (const stream of [child.stdout, child.stderr]) stream.on("data", onData);
    child.once("close", () => reject(new Error(output)));
  });
}

/** A Redis on loopback, with an append-only file, that ends with the current test. */
export async function startRedis(...flags) {
  const port = await findFreePort();
  const args = [
    "--port",
    port,
    "--bind",
    "127.0.0.1",
    "--dir",
    createTempDirectory(),
    "--appendonly",
    "yes",
    "--save",
    "",
  ];
  const redisUrl = `redis://127.0.0.1:${port}`;
  let child = null;
  const redis = {
    redisUrl,
    async start() {
      child = spawn("redis-server", [...args, ...flags]);
      await waitForOutput(child, /Ready to accept/);
    },
    async kill() {
      if (child.kill("SIGKILL")) await once(child, "exit");
    },
    signal: (name) => child.kill(name),
    async ask(command, ...values) {
      const connection = new Redis(redisUrl);
      return connection.call(command, ...values).finally(() => connection.disconnect());
    },
  };
  onTestFinished(redis.kill);
  await redis.start();
  return redis;
}

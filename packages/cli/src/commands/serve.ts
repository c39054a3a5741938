import { parseIntegerFlag } from "@occam/core/operations";
import type { Command } from "commander";
import { EXIT, type Invocation, UsageError } from "../io/invocation.js";

export function defineCommand(command: Command, invocation: Invocation): void {
  command
    .option("--host <address>", "Default 127.0.0.1. Any but loopback needs OCCAM_SERVER_TOKEN.")
    .option("--port <n>", "Default 3002. 0 selects a free port.")
    .action(async ({ host, port }: { host?: string; port?: string }) => {
      const { serveUntilSignal } = await import("@occam/server").catch((cause) => {
        throw new Error("occam serve needs the package @occam/server, which could not be loaded.", { cause });
      });
      try {
        const config = invocation.createClientConfig();
        await serveUntilSignal({ host, port: parseIntegerFlag("port", port, 0, 65_535), config });
      } catch (error) {
        throw error instanceof TypeError ? new UsageError(error.message) : error;
      }
      // SIGINT is the normal way to stop a server.
      invocation.status = EXIT.done;
    });
}

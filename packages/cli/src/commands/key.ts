import type { Command } from "commander";
import type { Invocation } from "../io/invocation.js";
import { logMessage, printText } from "../io/output.js";

export function defineCommand(command: Command, invocation: Invocation): void {
  command.addHelpText("after", "\nExample:\n  occam key > public.pem").action(async () => {
    invocation.reportResult(await invocation.client.publicKey(), ({ keyId, publicKey }) => {
      logMessage(`key id: ${keyId}`);
      printText(publicKey.trimEnd());
    });
  });
}

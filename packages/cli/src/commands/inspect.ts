import { writeFileSync } from "node:fs";
import { resolveSettings } from "@occam/core/operations";
import type { Command } from "commander";
import { addFlags, getOperation, listFields, parseFieldValues } from "../io/arguments.js";
import { readBytes, resolveSource } from "../io/input.js";
import { type Invocation, UsageError } from "../io/invocation.js";
import { logMessage, printText } from "../io/output.js";

export function defineCommand(command: Command, invocation: Invocation): void {
  const fields = listFields(getOperation("inspect")).filter(({ name }) => name !== "page");
  command.argument("<source>", "A URL, a file, or - for standard input.");
  command.option("-o, --out <file>", "Write the HTML report here instead of to standard output.");
  addFlags(command, fields);

  command.action(async (input: string, flags: { out?: string }) => {
    const { client, signal } = invocation;
    const source = resolveSource(input);
    const limit = resolveSettings(invocation.config).maxResponseBytes;
    const page = "url" in source ? source.url : await readBytes(source.path, signal, limit);
    const result = await client.inspect(page, { ...(await parseFieldValues(fields, flags, signal)), signal });
    invocation.reportResult(result, ({ html }) => (flags.out ? saveReport(flags.out, html) : printText(html)));
  });
}

function saveReport(path: string, html: string): void {
  try {
    writeFileSync(path, html);
  } catch (error) {
    throw new UsageError(`${path} cannot be written (${(error as NodeJS.ErrnoException).code}).`);
  }
  logMessage(`Wrote ${path}. Open it in a browser.`);
}

import { basename } from "node:path";
import { resolveSettings } from "@occam/core/operations";
import type { Command } from "commander";
import { printDocument } from "../formatters/index.js";
import { addFlags, type Field, getOperation, listFields, parseFieldValues } from "../io/arguments.js";
import { readBytes, resolveSource } from "../io/input.js";
import { type Invocation, UsageError } from "../io/invocation.js";
import { toKebabCase } from "../io/output.js";

export function defineCommand(command: Command, invocation: Invocation): void {
  const urlFields = getFlagFields("transcode");
  const fileFields = getFlagFields("convert");
  const fields = [...urlFields, ...fileFields.filter(({ name }) => !urlFields.some((field) => field.name === name))];
  command.argument("<source>", "A URL, a file, or - for standard input.");
  addFlags(command, fields);

  command.action(async (input: string, flags: Record<string, unknown>) => {
    const { client, signal } = invocation;
    const source = resolveSource(input);
    const options = await parseFieldValues(fields, flags, signal);
    if ("url" in source) {
      assertApplicableOptions(options, urlFields, "a file");
      return invocation.reportResult(await client.transcode(source.url, { ...options, signal }), printDocument);
    }
    assertApplicableOptions(options, fileFields, "a URL");
    const { maxResponseBytes, maxPdfBytes } = resolveSettings(invocation.config);
    const body = await readBytes(source.path, signal, Math.max(maxResponseBytes, maxPdfBytes));
    const fileName = source.path === "-" ? undefined : basename(source.path);
    const result = await client.convert(body, { fileName, ...options, signal });
    // Decisions with a `parameter` suggest fetch options, which do not apply to a file.
    if (!result.ok) result.agentMeta.decisions = result.agentMeta.decisions.filter(({ parameter }) => !parameter);
    invocation.reportResult(result, printDocument);
  });
}

function getFlagFields(name: string): Field[] {
  const operation = getOperation(name);
  return listFields(operation).filter((field) => !operation.positional.includes(field.name));
}

function assertApplicableOptions(options: object, fields: readonly Field[], sourceKind: string): void {
  const inapplicable = Object.keys(options).find((name) => !fields.some((field) => field.name === name));
  if (inapplicable) throw new UsageError(`--${toKebabCase(inapplicable)} applies only when reading ${sourceKind}.`);
}

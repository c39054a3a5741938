import { basename } from "node:path";
import type { ExtractedData } from "@occam/core";
import { resolveSettings } from "@occam/core/operations";
import { type Command, Option } from "commander";
import { formatCsv } from "../formatters/csv.js";
import { addFlags, getOperation, listFields, parseFieldValues } from "../io/arguments.js";
import { readBytes, readJsonText, resolveSource } from "../io/input.js";
import type { Invocation } from "../io/invocation.js";
import { logMessage, printJson, printText } from "../io/output.js";

const MAX_LOGGED_FIELDS = 10;

export function defineCommand(command: Command, invocation: Invocation): void {
  const fields = listFields(getOperation("extract")).filter(({ name }) => !/^(?:url|schema|model)$/.test(name));
  command.argument("<source>", "A URL, a file, or - for standard input.");
  command.requiredOption("--schema <json|file>", "The JSON Schema of the data.");
  command.addOption(
    new Option("--format <format>", "jsonl and csv print one line per record.")
      .choices(["json", "jsonl", "csv"])
      .default("json"),
  );
  addFlags(command, fields);

  command.action(async (input: string, flags: { schema: string; format: string }) => {
    const { client, signal } = invocation;
    const source = resolveSource(input);
    const schema = await readJsonText(flags.schema, signal);
    const options = { ...(await parseFieldValues(fields, flags, signal)), signal };
    const printResult = (result: ExtractedData) => printData(result, flags.format);
    if ("url" in source)
      return invocation.reportResult<ExtractedData>(await client.extract(source.url, schema, options), printResult);
    const { maxResponseBytes, maxPdfBytes } = resolveSettings(invocation.config);
    const body = await readBytes(source.path, signal, Math.max(maxResponseBytes, maxPdfBytes));
    const fileName = source.path === "-" ? undefined : basename(source.path);
    invocation.reportResult<ExtractedData>(await client.extract(body, schema, { fileName, ...options }), printResult);
  });
}

function printData({ data, missing, partial }: ExtractedData, format: string): void {
  if (format === "json") printJson(data);
  else
    printText(
      format === "csv"
        ? formatCsv(listRecords(data))
        : listRecords(data)
            .map((record) => JSON.stringify(record))
            .join("\n"),
    );
  const rest = missing.length > MAX_LOGGED_FIELDS ? ` and ${missing.length - MAX_LOGGED_FIELDS} more` : "";
  if (missing.length > 0) logMessage(`missing: ${missing.slice(0, MAX_LOGGED_FIELDS).join(", ")}${rest}`);
  if (partial) logMessage(`partial: ${partial.map(({ reason }) => reason).join(", ")}`);
}

/** The items of an array, or of an object's only property. Any other object is one record. */
function listRecords(data: unknown): unknown[] {
  if (Array.isArray(data)) return data;
  const [only, ...others] = Object.values(Object(data));
  return Array.isArray(only) && others.length === 0 ? only : [data];
}

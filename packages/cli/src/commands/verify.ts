import type { VerifyResult } from "@occam/core";
import type { Command } from "commander";
import { addFlags, getOperation, listFields, parseFieldValues } from "../io/arguments.js";
import { readJsonText, readText } from "../io/input.js";
import { EXIT, type Invocation } from "../io/invocation.js";
import { logMessage, printJson, printText } from "../io/output.js";

const EXAMPLES = `
Examples:
  occam verify page.json                          a result saved with --json, and the Markdown in it
  occam verify receipt.json --markdown page.md --public-key theirs.pem
  occam verify page.json --mode live              has the page changed since?`;

export function defineCommand(command: Command, invocation: Invocation): void {
  const fields = listFields(getOperation("verify")).filter(({ name }) => !/^(receipt|markdown|publicKey)$/.test(name));
  command
    .argument("<receipt>", "A file of JSON, the JSON itself, or - for standard input.")
    .option("--markdown <file>", "The text that the receipt should be for.")
    .option("--public-key <file>", "The signer's key as PEM, if it is not your own.")
    .addHelpText("after", EXAMPLES);
  addFlags(command, fields);

  command.action(async (source: string, input: { markdown?: string; publicKey?: string }) => {
    const { client, signal } = invocation;
    const receipt = await readJsonText(source, signal);
    const key = input.publicKey;
    const publicKey = key === undefined || key.includes("-----BEGIN") ? key : await readText(key, signal);
    const saved = input.markdown === undefined ? undefined : await readText(input.markdown, signal);
    const markdown =
      saved && (await recoverSignedText(saved, (text) => client.verify(receipt, { markdown: text, publicKey })));

    const options = await parseFieldValues(fields, input, signal);
    const result = await client.verify(receipt, { ...options, markdown, publicKey, signal });
    invocation.reportResult(result, (checked) => {
      if (!checked.verdict) return printJson(checked);
      printText(checked.verdict);
      logMessage(checked.message);
      if (checked.verdict.endsWith("verified") && checked.unchecked.length > 0)
        logMessage(`Not signed, so not checked: ${checked.unchecked.join(", ")}.`);
    });
    if (result.ok && result.verdict && !result.verdict.endsWith("verified")) invocation.status = EXIT.failed;
  });
}

/** Undoes a trailing newline or CRLF conversion in `saved`, if the result then matches the receipt's hash. */
async function recoverSignedText(saved: string, check: (markdown: string) => Promise<VerifyResult>): Promise<string> {
  const unix = saved.replaceAll("\r\n", "\n");
  for (const text of new Set([saved, saved.replace(/\n$/, ""), unix, unix.replace(/\n$/, "")])) {
    const result = await check(text);
    if (result.ok && result.verdict && result.contentHashMatch) return text;
  }
  return saved;
}

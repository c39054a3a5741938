import { type CitablePage, cite } from "@occam/core";
import type { Command } from "commander";
import { readJson, resolveSource } from "../io/input.js";
import type { Invocation } from "../io/invocation.js";

const EXAMPLES = `
Examples:
  occam cite https://example.com/ "for use in documentation" > citation.json
  occam https://example.com/ --json --json-blocks | occam cite - "for use in documentation"
  occam verify citation.json`;

export function defineCommand(command: Command, invocation: Invocation): void {
  command
    .argument("<page>", "A URL to read now, a result saved with --json --json-blocks, or - for standard input.")
    .argument("<quote>", "The words to find.")
    .addHelpText("after", EXAMPLES)
    .action(async (input: string, quote: string) => {
      const { client, signal } = invocation;
      const source = resolveSource(input);
      if ("path" in source)
        return invocation.reportResult(cite((await readJson(source.path, signal)) as CitablePage, quote));
      const page = await client.transcode(source.url, { jsonBlocks: true, signal });
      invocation.reportResult(page.ok ? cite(page, quote) : page);
    });
}

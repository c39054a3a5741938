// Plain-text output. An operation with no entry in `formatters` is printed as JSON.
import type { ConvertSuccess, Occam } from "@occam/core";
import { logMessage, printJson, printText } from "../io/output.js";
import { printDigest, printMap, printProbe, printSearch } from "./discovery.js";
import { playbookFormatters } from "./playbooks.js";

type Success<Method> = Method extends (...args: never[]) => Promise<infer Result>
  ? Extract<Result, { ok: true }>
  : never;

/** Result fields that only `--json` prints. */
const DATA_FIELDS = ["blocks", "tables", "chunks", "mediaRefs", "feed", "diff", "screenshot"];

export function printDocument(page: ConvertSuccess & { unchanged?: boolean }): void {
  const { title, markdown, toc = [], mustContain, nextCursor, unchanged } = page;
  const outline = toc.map(
    ({ level, heading, anchor, tokens }) => `${"  ".repeat(level - 1)}- ${heading} (#${anchor}, ${tokens} tokens)`,
  );
  if (title) logMessage(`title: ${title}`);
  printText(markdown || outline.join("\n"));
  if (markdown && outline.length > 0) logMessage(outline.join("\n"));
  if (unchanged) logMessage("unchanged: the page still has that hash.");
  if (mustContain) logMessage([`must contain: ${mustContain.verdict}`, ...mustContain.excerpts].join("\n  "));
  const hiddenFields = DATA_FIELDS.filter((name) => name in page);
  if (hiddenFields.length > 0) logMessage(`Add --json to see: ${hiddenFields.join(", ")}.`);
  if (nextCursor) logMessage(`The page was truncated. To continue, add: --cursor ${nextCursor}`);
}

export const formatters: { [Name in keyof Occam]?: (result: Success<Occam[Name]>) => void } = {
  ...playbookFormatters,
  probe: printProbe,
  map: printMap,
  digest: printDigest,
  search: printSearch,
  keyDirectory({ directory, url, headers = {} }) {
    printJson(directory);
    if (!url) return logMessage("Set OCCAM_WEB_BOT_AUTH_AGENT to the origin that will serve this, to sign requests.");
    logMessage(`Serve this at ${url}, with these headers:`);
    for (const [name, value] of Object.entries(headers)) logMessage(`  ${name}: ${value}`);
  },
  claimCheck({ matches }) {
    printText(matches.map(({ text }) => text).join("\n\n"));
    logMessage(
      matches.length > 0 ? "These passages may support the claim or contradict it." : "No passage bears on the claim.",
    );
  },
};

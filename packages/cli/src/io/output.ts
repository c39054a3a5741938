import type { Failed, PartialEntry } from "@occam/core";

/** Prevents terminal escape sequence injection by page text. */
const stripControlCharacters = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, "");

/** Writes the result to stdout. Piped or redirected text is not sanitized, so that its hash still matches. */
export function printText(text: string): void {
  if (text !== "") process.stdout.write(`${process.stdout.isTTY ? stripControlCharacters(text) : text}\n`);
}

export function printJson(value: unknown): void {
  printText(JSON.stringify(value, undefined, 2));
}

/** Writes a diagnostic to stderr. */
export function logMessage(text: string): void {
  process.stderr.write(`${stripControlCharacters(text)}\n`);
}

export const toKebabCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** Logs a failure and its hints, with parameters as flag names. */
export function logFailure({ failure, agentMeta }: Failed): void {
  logMessage(
    `${failure.code}: ${failure.code === "invalid_arguments" ? withFlagNames(failure.message) : failure.message}`,
  );
  if (failure.code === "private_url_blocked") logMessage("  To allow it here, add --allow-private-urls.");
  if (failure.fix) logMessage(`  Fix: ${failure.fix.command}`);
  for (const { reason, parameter } of agentMeta.decisions) {
    const flag = parameter?.replace(/^\w+/, (name) => `--${name.replaceAll("_", "-")}`);
    logMessage(`  ${reason}${flag ? ` (${flag})` : ""}`);
  }
}

/** Replaces camelCase option names in `message` with the flags that the user passed. */
function withFlagNames(message: string): string {
  const passedFlags = new Set(process.argv.map((arg) => arg.split("=")[0]));
  return message.replace(/(?<=^|; )\w+(?=[:.])/g, (name) =>
    passedFlags.has(`--${toKebabCase(name)}`) ? `--${toKebabCase(name)}` : name,
  );
}

export function logWarnings(result: object): void {
  const { agentHints, partial } = result as { agentHints?: { warnings?: string[] }; partial?: PartialEntry[] | true };
  for (const { reason, url } of Array.isArray(partial) ? partial : []) {
    const hint = reason === "next_page" || reason === "load_more" ? " (--pagination-limit reads on)" : "";
    logMessage(`partial: ${reason}${url ? ` ${url}` : ""}${hint}`);
  }
  for (const warning of agentHints?.warnings ?? []) logMessage(`warning: ${warning}`);
}

import { operations } from "@occam/core/operations";
import type { Command } from "commander";
import type { Invocation } from "../io/invocation.js";
import { toKebabCase } from "../io/output.js";

export interface CommandEntry {
  name: string;
  aliases?: string[];
  summary: string;
  /** Called only if the arguments name the command. `defineCommand` adds its arguments, flags and action. */
  load(): Promise<{ defineCommand(command: Command, invocation: Invocation): void }>;
}

/** Commands that are not derived from an operation's schema alone. The first is the default. */
const CUSTOM_COMMANDS: CommandEntry[] = [
  {
    name: "read",
    aliases: ["transcode", "convert"],
    summary: "Read a URL, a file or standard input as Markdown. The default command.",
    load: () => import("./read.js"),
  },
  {
    name: "verify",
    summary: "Check a receipt, a citation, a dataset or a history.",
    load: () => import("./verify.js"),
  },
  { name: "inspect", summary: "Show why each part of a page was kept or dropped.", load: () => import("./inspect.js") },
  { name: "crawl", summary: "Save a site as Markdown files, with an index.", load: () => import("./crawl.js") },
  {
    name: "batch",
    aliases: ["transcode-many"],
    summary: "Save a list of URLs as Markdown files, with an index.",
    load: () => import("./batch.js"),
  },
  {
    name: "extract",
    summary: "Extract typed data from a URL or a file, as JSON or CSV.",
    load: () => import("./extract.js"),
  },
  {
    name: "search-site",
    summary: "Search a crawled directory or a whole site, with citations.",
    load: () => import("./search-site.js"),
  },
  { name: "cite", summary: "Find a quotation in a page and print a citation.", load: () => import("./cite.js") },
  { name: "key", summary: "Print the public key that checks your receipts.", load: () => import("./key.js") },
  { name: "session", summary: "Save, import and list logins.", load: () => import("./session.js") },
  { name: "serve", summary: "Serve the Firecrawl API over HTTP.", load: () => import("./serve.js") },
  { name: "doctor", summary: "Check the installation and say what is missing.", load: () => import("./doctor.js") },
];

const customNames = new Set(CUSTOM_COMMANDS.flatMap(({ name, aliases = [] }) => [name, ...aliases]));

/** Every other operation gets a command derived from its schema. */
const DERIVED_COMMANDS: CommandEntry[] = operations
  .filter(({ name }) => !customNames.has(toKebabCase(name)))
  .map((operation) => ({
    name: toKebabCase(operation.name),
    summary: operation.summary,
    load: async () => (await import("./operation.js")).createOperationCommand(operation),
  }));

export const commands: readonly CommandEntry[] = [...CUSTOM_COMMANDS, ...DERIVED_COMMANDS];

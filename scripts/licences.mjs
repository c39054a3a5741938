import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readManifest } from "./workspace.mjs";

/** The licence of each library that one of these files belongs to, as one text. */
export function collectLicences(files) {
  const directories = new Set(files.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  return [...directories]
    .sort()
    .map(formatLicence)
    .join(`\n${"-".repeat(80)}\n\n`);
}

function formatLicence(directory) {
  const { name, version, license, author } = readManifest(directory);
  const file = readdirSync(directory).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? readFileSync(join(directory, file), "utf8").trim() : `By ${author?.name ?? author}.`;
  return `${name} ${version} (${license})\n\n${text}\n`;
}

import { escapeText } from "../../markdown/escape.js";
import { hasContent, type SavedEntry } from "../manifest.js";

const MAX_TEXT_LENGTH = 300;

/** Formats an llms.txt index of the pages that have a file and are not gone. */
export function formatLlmsTxt(entries: readonly SavedEntry[]): string {
  const pages = entries.flatMap((entry) => (hasContent(entry) && entry.file ? { ...entry, file: entry.file } : []));
  pages.sort((a, b) => Number(b.depth === 0) - Number(a.depth === 0) || (a.file < b.file ? -1 : 1));
  const startPage = pages.find(({ depth }) => depth === 0);
  const items = pages.map(({ title, url, file }) => `- [${escapeTitle(title || url)}](${file})\n`);
  const heading = escapeTitle(startPage?.title || "Saved pages").replace(/#$/, "\\#");
  const source = startPage ? `> Read from ${escapeTitle(startPage.url)}\n\n` : "";
  return `# ${heading}\n\n${source}## Pages\n\n${items.join("")}`;
}

function escapeTitle(text: string): string {
  const line = [...text.replace(/[\s\p{Cc}]+/gu, " ").trim()].slice(0, MAX_TEXT_LENGTH).join("");
  return escapeText(line, { before: "[", after: "]", inLink: true, escapeDollars: true });
}

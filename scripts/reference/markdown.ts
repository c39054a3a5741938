const escapeCell = (text: string) => text.replaceAll("|", "\\|");

export const formatCode = (text: unknown) => `\`${text}\``;

export function formatTable(headers: string[], rows: string[][]): string {
  const lines = rows.map((row) => `| ${row.map(escapeCell).join(" | ")} |`);
  return [`| ${headers.join(" | ")} |`, `|${"---|".repeat(headers.length)}`, ...lines].join("\n");
}

export function formatPage(title: string, ...parts: string[]): string {
  const origin = "<!-- Made by `npm run docs`, from the source and scripts/reference. Edit those. -->";
  return `${[`# ${title}`, origin, ...parts].join("\n\n")}\n`;
}

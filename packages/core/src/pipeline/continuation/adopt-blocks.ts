import type { Block } from "../../block.js";

/**
 * Prepares the blocks of the page at `url` to join `existing`: records their URL, and renames each footnote whose label
 * `existing` uses for another text.
 */
export function adoptBlocks(blocks: readonly Block[], url: string, existing: readonly Block[]): Block[] {
  const definitions = new Map(existing.flatMap(({ footnote, text }) => (footnote ? [[footnote, text]] : [])));
  const labels = new Map<string, string>();
  for (const { footnote, text } of blocks) {
    if (!footnote || (definitions.get(footnote) ?? text) === text) continue;
    let suffix = 2;
    while (definitions.has(`${footnote}-${suffix}`)) suffix++;
    labels.set(footnote, `${footnote}-${suffix}`);
  }
  // The first alternative skips code spans and escapes, in which a marker is text.
  const renameMarkers = (markdown: string) =>
    markdown.replace(/`[^`]*`|\\.|\[\^([^\]\s]+)\]/g, (match, label) =>
      labels.has(label) ? `[^${labels.get(label)}]` : match,
    );
  return blocks.map((block) => ({
    url,
    ...block,
    ...(labels.size > 0 && block.type !== "code" && { markdown: renameMarkers(block.markdown) }),
    ...(block.footnote && { footnote: labels.get(block.footnote) ?? block.footnote }),
  }));
}

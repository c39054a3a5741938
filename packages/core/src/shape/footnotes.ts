import type { Block } from "../block.js";

/** Returns a function that lists the indexes of the footnote definitions that a Markdown string references. */
export function createFootnoteFinder(blocks: readonly Block[]): (markdown: string) => number[] {
  const definitions = new Map<string | undefined, number>();
  for (const [index, { footnote }] of blocks.entries()) if (footnote) definitions.set(footnote, index);
  if (definitions.size === 0) return () => [];
  return (markdown) =>
    [...markdown.matchAll(/(?<!\\)\[\^([^\s[\]]{1,100})\]/g)].flatMap(([, label]) => definitions.get(label) ?? []);
}

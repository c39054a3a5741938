import { estimateTokens } from "../../block.js";
import { createElement } from "../../html/tree.js";
import { toBlocks } from "../../markdown/to-blocks.js";
import type { DigestPage } from "./types.js";

/** Leaves most of `MIN_TOKENS_PER_PAGE` for the excerpt. */
const MAX_HEADING_TOKENS = 24;

/** Formats `title` as an escaped heading. With `hasBudget`, it is truncated to `MAX_HEADING_TOKENS`. */
export function formatHeading(title: string, url: string, hasBudget: boolean): string {
  const renderHeading = (text: string) => toBlocks([createElement("h2", [text])])[0]?.markdown ?? "##";
  const fitsBudget = (heading: string) => !hasBudget || estimateTokens(heading) <= MAX_HEADING_TOKENS;
  let heading = renderHeading(title || url);
  const characters = Array.from((title || url).slice(0, MAX_HEADING_TOKENS * 4));
  while (!fitsBudget(heading)) {
    characters.splice(-4);
    heading = renderHeading(`${characters.join("").trimEnd()}…`);
  }
  return heading;
}

export function combineExcerpts(pages: readonly DigestPage[], hasBudget: boolean): string {
  return pages.map(({ title, url, excerpt }) => `${formatHeading(title, url, hasBudget)}\n\n${excerpt}`).join("\n\n");
}

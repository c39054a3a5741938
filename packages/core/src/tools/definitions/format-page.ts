import type { Failure } from "../../failure.js";
import type { TranscodeSuccess } from "../../pipeline/types.js";
import { formatToc } from "../../shape/toc.js";
import { formatJsonLines, type HeaderField, quoteText, type TextSection } from "../text.js";
import { formatPartial } from "./format-partial.js";

export type FormattablePage = Pick<TranscodeSuccess, "title" | "markdown" | "receipt"> &
  Partial<Omit<TranscodeSuccess, "url">>;

/** Formats a page as metadata header fields and its text. */
export function formatPage(
  url: string,
  page: FormattablePage,
  extraFields: readonly HeaderField[] = [],
  toolName = "occam_transcode",
): TextSection {
  const { title, markdown, toc, blocks, chunks, mustContain, nextCursor } = page;
  const { tables, mediaRefs, feed, diff } = page;
  // Blocks and chunks duplicate the Markdown, so blocks are included only if they have `salience` or `trust`.
  const annotatedBlocks = blocks?.some(({ salience, trust }) => (salience ?? trust) !== undefined) && blocks;
  const data = formatJsonLines({
    excerpts: mustContain?.hitCount && mustContain.excerpts,
    tables,
    mediaRefs,
    feed,
    diff,
    blocks: annotatedBlocks,
  });
  const attachments = [
    blocks && !annotatedBlocks && `${blocks.length} blocks`,
    chunks && `${chunks.length} chunks`,
    page.screenshot && "a screenshot",
  ];
  return {
    header: [
      ["title", title && quoteText(title)],
      ["url", url],
      ["tokens", page.compile?.tokensEstimated ?? page.receipt.tokensUsed],
      ["unchanged", page.unchanged && "the page still has that hash, so its text is not repeated."],
      ["cached", page.cached && `${page.cacheAgeS} s ago`],
      ["must_contain", mustContain && `${mustContain.verdict}, ${mustContain.hitCount} hits`],
      ["left out", describeOmission(page)],
      ...formatPartial(url, page.partial, toolName),
      ["next_cursor", nextCursor],
      ["sent beside this text", attachments.filter(Boolean).join(", ")],
      ...extraFields,
    ],
    untrusted: [toc && formatToc(toc), markdown, ...data].filter(Boolean).join("\n\n"),
  };
}

/** Formats one failed page of a multi-page result. */
export function formatFailedPage(url: string, { code, message }: Pick<Failure, "code" | "message">): TextSection {
  return {
    header: [
      ["failed", code],
      ["url", url],
      ["reason", message],
      ["content", "unknown. Do not cite this page."],
    ],
  };
}

function describeOmission({ compile, completeness, nextCursor }: FormattablePage): string | undefined {
  const { tokensDropped, sections } = compile?.omitted ?? {};
  const amount = tokensDropped ? `about ${tokensDropped} tokens` : "part of the page";
  const sectionList = sections ? `, with ${sections.slice(0, 5).map(quoteText).join(", ")}` : "";
  if (nextCursor) return `${amount}${sectionList}. To read on, pass next_cursor as cursor.`;
  if (tokensDropped) return `${amount}${sectionList}, outside what was asked for.`;
  return completeness?.incompleteReason && `${amount}. Read it by itself for the rest.`;
}

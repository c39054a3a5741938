import type { Block } from "../../block.js";
import type { ContentFrame, PartialEntry } from "../../document.js";
import { OccamError } from "../../failure.js";
import type { DocumentOptions } from "../../formats/format.js";
import { assessQuality } from "../../formats/quality.js";
import type { ConvertTaskResult } from "../../workers/tasks/convert.js";
import { fetchDocument } from "../fetch.js";
import { runDocumentTask } from "../run-document-task.js";
import type { RequestContext } from "../run-request.js";
import { findStatusError } from "../status.js";
import { adoptBlocks } from "./adopt-blocks.js";
import { loadPart } from "./subrequest.js";

const MAX_FRAMES = 8;
const MAX_DEPTH = 2;
const TIMEOUT_MS = 10_000;

/**
 * Inserts the content of the same-origin frames of the page at `url` into its blocks. A frame that is not read stays in
 * `partial`. Throws an `OccamError` if the page then has no content.
 */
export async function readFrames(
  request: RequestContext,
  page: ConvertTaskResult,
  url: string,
  options: DocumentOptions,
  ancestorUrls: readonly string[] = [],
): Promise<ConvertTaskResult> {
  const { origin } = new URL(url);
  const visitedUrls = [...ancestorUrls, url];
  const isReadable = (frame: ContentFrame) =>
    frame.url === undefined || (new URL(frame.url).origin === origin && !visitedUrls.includes(frame.url));
  const frames = (page.frames ?? []).filter(isReadable).slice(0, MAX_FRAMES);
  const loadFrame = async (subrequest: RequestContext, { html }: ContentFrame) => {
    const document =
      html === undefined
        ? await fetchDocument(subrequest)
        : { url, status: 200, headers: { "content-type": "text/html" }, body: html };
    const error = await findStatusError(subrequest, document);
    if (error) throw error;
    if (new URL(document.url).origin !== origin) return undefined;
    const readsFrames = visitedUrls.length < MAX_DEPTH;
    const frameOptions = {
      ...options,
      playbookSelectors: undefined,
      hashRoute: undefined,
      pageRange: undefined,
      readsFrames,
    };
    const content = await runDocumentTask(subrequest, document, "convert", frameOptions);
    const hasFrames = readsFrames && content.frames;
    return {
      ...(hasFrames ? await readFrames(subrequest, content, document.url, options, visitedUrls) : content),
      url: document.url,
    };
  };
  const contents = await Promise.all(
    frames.map((frame) =>
      loadPart(request, new URL(frame.url ?? url), (subrequest) => loadFrame(subrequest, frame), TIMEOUT_MS),
    ),
  );

  const blocks: Block[] = page.blocks.map((block) => ({ ...block, url }));
  const partial: PartialEntry[] = [...(page.partial ?? [])];
  const result = { ...page, frames: undefined, hasScriptFrame: false };
  const insertions: { blockIndex: number; blocks: Block[] }[] = [];
  for (const [i, frame] of frames.entries()) {
    const content = contents[i];
    if (content instanceof OccamError) result.hasScriptFrame ||= content.code === "thin_extract";
    if (!content || content instanceof OccamError) continue;
    const entryIndex = partial.findIndex((entry) => entry.reason === "embedded_frame" && entry.url === frame.url);
    // A selector refers to the frame's document, so the caller gets that document's URL instead.
    const frameEntries = (content.partial ?? [])
      .filter((entry) => !visitedUrls.includes(entry.url ?? ""))
      .map(({ reason, url }) => ({
        reason: reason === "next_page" || reason === "load_more" ? ("embedded_frame" as const) : reason,
        url: url ?? content.url,
      }));
    partial.splice(entryIndex, 1, ...frameEntries);
    const precedingBlocks = [...blocks, ...insertions.flatMap((insertion) => insertion.blocks)];
    insertions.push({
      blockIndex: frame.blockIndex,
      blocks: adoptBlocks(content.blocks, content.url, precedingBlocks),
    });
    result.pageData &&= [...result.pageData, ...(content.pageData ?? [])];
    result.title ||= content.title;
    result.pageLinks &&= [...result.pageLinks, ...(content.pageLinks ?? [])];
    if (blocks.length === 0) result.confidence = content.confidence;
  }
  if (insertions.length === 0) {
    if (blocks.length > 0) return { ...result, blocks: page.blocks };
    throw new OccamError(
      "thin_extract",
      `The page has only a frame that could not be read: ${page.frames?.[0]?.url ?? url}`,
    );
  }
  const joined = [...blocks, undefined].flatMap((block, index) => [
    ...insertions.flatMap((insertion) => (insertion.blockIndex === index ? insertion.blocks : [])),
    ...(block ? [block] : []),
  ]);
  const quality = assessQuality(joined, blocks.length > 0 ? page.quality.noise : 0);
  return { ...result, blocks: joined, quality, partial: partial.length > 0 ? partial : undefined };
}

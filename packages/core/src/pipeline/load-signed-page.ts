import { joinBlocks } from "../block.js";
import type { ClientContext } from "./context.js";
import { type ConvertedPage, loadPage, type PageOptions } from "./load-page.js";
import { type RunRequestOptions, runRequest } from "./run-request.js";
import { issueReceipt } from "./signing.js";
import type { PipelineConfig } from "./types.js";

/** Loads a page with no token budget, and signs its Markdown, its blocks and the result of `getFields`. */
export function loadSignedPage(
  context: ClientContext<PipelineConfig>,
  options: RunRequestOptions & PageOptions,
  signal: AbortSignal | undefined,
  getFields?: (page: ConvertedPage) => object,
) {
  return runRequest(context, options, signal, async (request) => {
    const page = await loadPage(request, { ...options, needsDom: true });
    const { blocks, finalUrl, backend, confidence, partial } = page;
    const url = { url: request.target.href, finalUrl };
    const fields = getFields?.(page);
    const { receipt, warnings } = issueReceipt(context, {
      ...url,
      backend,
      markdown: joinBlocks(blocks),
      blocks,
      fields,
      leafSetComplete: partial ? undefined : true,
      confidence,
      playbook: page.playbook,
      elapsedMs: request.trace.elapsedMs,
    });
    return {
      ok: true as const,
      url,
      page,
      fields,
      receipt,
      warnings: [...request.trace.warnings, ...page.warnings, ...warnings],
    };
  });
}

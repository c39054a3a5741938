import { type Block, joinBlocks } from "../../block.js";
import { hasPartialReason } from "../../document.js";
import { OccamError } from "../../failure.js";
import { sha256 } from "../../hash.js";
import { buildDocumentFields } from "../../pipeline/build-result.js";
import { type ConvertedPage, loadPage } from "../../pipeline/load-page.js";
import type { RequestContext } from "../../pipeline/run-request.js";
import type { BackendName } from "../../pipeline/types.js";
import type { WatchRecord } from "../../storage/watch-file.js";
import type { WatchArgs } from "./schema.js";

/** The watched part of a page at one poll. */
export interface PageSnapshot {
  contentHash: string;
  blocks: readonly Block[];
  backend: BackendName;
  confidence: number;
  playbook?: string;
  partial?: string;
  warnings: string[];
}

/** Throws an `OccamError` if the fetch fails, or if it is less complete than `baseline` and so cannot be compared. */
export async function takeSnapshot(
  request: RequestContext,
  args: WatchArgs,
  baseline: WatchRecord | undefined,
): Promise<PageSnapshot> {
  const page = await loadPage(request, { ...args, needsDom: true });
  assertComparable(page, baseline);
  const { focusQuery, section } = args;
  const { shaped, warnings } = buildDocumentFields(page, {
    focusQuery,
    section,
    fitMarkdown: focusQuery !== undefined,
  });
  const { backend } = page;
  const playbook = page.playbook && `${page.playbook.id} ${page.playbook.version}`;
  if (baseline?.backend && baseline.backend !== backend) {
    warnings.push(`backend_changed: the baseline was read by ${baseline.backend}, which may explain a difference.`);
  }
  if (baseline && baseline.playbook !== playbook) {
    warnings.push("playbook_changed: the baseline had another playbook, or none, which may explain a difference.");
  }
  // Hashes the blocks rather than the focused Markdown, whose omission markers vary with the size of the omitted text.
  return {
    contentHash: sha256(joinBlocks(shaped.blocks)),
    blocks: shaped.blocks,
    confidence: page.confidence,
    backend,
    playbook,
    partial: hasPartialReason(page.partial, "paywall") ? "paywall" : page.partial?.[0]?.reason,
    warnings,
  };
}

function assertComparable({ partial, backend, quality }: ConvertedPage, baseline: WatchRecord | undefined): void {
  const consequence = "so whether it changed is unknown";
  if (hasPartialReason(partial, "truncated"))
    throw new OccamError("response_truncated", `The document is truncated, ${consequence}.`);
  if (!baseline) return;
  if (hasPartialReason(partial, "paywall") && baseline.partial !== "paywall") {
    throw new OccamError(
      "paywall",
      `Part of the page is now behind a paywall, ${consequence}. Pass reset to watch the rest.`,
    );
  }
  const isNewlyUnreadable = hasPartialReason(partial, "unreadable_page") && baseline.partial === undefined;
  if (isNewlyUnreadable) {
    const message = `Some pages of the document could not be read this time, ${consequence}. Pass reset to watch the rest.`;
    throw new OccamError("extraction_failed", message, { reason: "unreadable_page" });
  }
  if (baseline.backend === "browser" && backend === "http" && quality.verdict === "thin") {
    throw new OccamError("thin_extract", `The page needs a browser and none could read it this time, ${consequence}.`);
  }
}

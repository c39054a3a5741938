import * as z from "zod";
import { joinBlocks } from "../../block.js";
import { OccamError } from "../../failure.js";
import { addHashPrefix, sha256 } from "../../hash.js";
import { type ClientContext, ResourceScope } from "../../pipeline/context.js";
import type { backendFields } from "../../pipeline/options.js";
import { readOptionFields } from "../../pipeline/read-options.js";
import { runRequest } from "../../pipeline/run-request.js";
import { transcodeUncached } from "../../pipeline/transcode-page.js";
import type { PipelineConfig, RequestFailure } from "../../pipeline/types.js";
import { hashBlock } from "../../receipt/merkle.js";
import { stripFragment } from "../../receipt/text-fragment.js";
import { toInvalidArgumentsFailure } from "../operation.js";
import type { ParsedReceipt } from "./schemas.js";
import type { LiveReport, Verification } from "./types.js";

interface LiveOptions extends z.output<z.ZodObject<typeof backendFields>> {
  chunks?: string[];
  readOptions?: unknown;
}

type LiveOutcome = Pick<Verification, "verdict" | "message" | "live">;

const READ_OPTIONS_HINT =
  " If the original call used options such as maxTokens or focusQuery, pass them as readOptions.";

/** Refetches the page with the options of a verified receipt, and compares the hashes. */
export async function checkLive(
  receipt: ParsedReceipt,
  { chunks, readOptions = receipt.readOptions, backendPolicy, session, sessionProfile }: LiveOptions,
  context: ClientContext<PipelineConfig>,
  signal: AbortSignal | undefined,
): Promise<LiveOutcome> {
  const { signed: envelope } = receipt;
  if (envelope.actionPlanHash) {
    const message = "The page was read after browser actions, which a receipt does not record and so cannot repeat.";
    return { verdict: "refetch_failed", message, live: { refetched: false } };
  }
  const parsedOptions = z.strictObject(readOptionFields).safeParse(readOptions ?? {});
  if (!parsedOptions.success) {
    throw new OccamError(
      "invalid_arguments",
      `readOptions: ${toInvalidArgumentsFailure(parsedOptions.error).failure.message}`,
    );
  }
  const rendered = envelope.backend === "browser" && context.config.browser !== undefined;
  const args = {
    // The fragment is not sent, but selects a section of the page.
    url: stripFragment(envelope.finalUrl) + envelope.url.slice(stripFragment(envelope.url).length),
    ...(readOptions ? parsedOptions.data : { jsonBlocks: Boolean(envelope.blockMerkleRoot ?? chunks) }),
    backendPolicy: backendPolicy ?? (rendered ? "browser" : undefined),
    session,
    sessionProfile,
  };
  // Disable signing, and use an empty scope so that a cursor cannot hit the in-memory page cache.
  const uncachedContext = {
    ...context,
    settings: { ...context.settings, receipts: false },
    forkScope: new ResourceScope(),
  };
  const outcome = await runRequest(uncachedContext, args, signal, (request) => transcodeUncached(request, args));
  if ("failure" in outcome) return classifyRefetchFailure(outcome, receipt);

  const { result, page } = outcome;
  // `claimCheck` and `datasetExport` sign the full page, regardless of the fragment.
  const hashes = [result.receipt.contentHash, addHashPrefix(sha256(joinBlocks(page.blocks)))];
  const contentHashMatch = hashes.includes(envelope.contentHash ?? "");
  const leaves = [
    ...page.blocks.map(({ text, selector }) => hashBlock(text, selector)),
    ...(result.receipt.blockLeaves ?? []),
  ];
  const live: LiveReport = {
    refetched: true,
    contentHashMatch,
    ...(envelope.blockMerkleRoot && { blockRootMatch: result.receipt.blockMerkleRoot === envelope.blockMerkleRoot }),
    ...computeStaleness(new Set(leaves), receipt.blockLeaves, chunks),
  };
  if (contentHashMatch) return { verdict: "verified", message: `The page is unchanged since ${envelope.ts}.`, live };
  const hint = readOptions || envelope.kind === "negative" ? "" : READ_OPTIONS_HINT;
  return { verdict: "drifted", message: `The page differs from the content signed at ${envelope.ts}.${hint}`, live };
}

function classifyRefetchFailure({ failure }: RequestFailure, { signed: envelope }: ParsedReceipt): LiveOutcome {
  if (failure.code === "invalid_arguments") throw new OccamError(failure.code, failure.message);
  if (failure.code === envelope.failureCode) {
    return { verdict: "verified", message: `The request still fails with ${failure.code}.`, live: { refetched: true } };
  }
  if (failure.code === "stale_cursor") {
    return { verdict: "drifted", message: `The page has changed since ${envelope.ts}.`, live: { refetched: true } };
  }
  const message = `The page could not be refetched (${failure.code}). ${failure.message}`;
  return { verdict: "refetch_failed", message, live: { refetched: false } };
}

function computeStaleness(
  currentLeaves: Set<string>,
  leaves: string[] | undefined,
  chunks = leaves,
): Partial<LiveReport> {
  if (!chunks) return {};
  const findMissingLeaves = (expectedLeaves: string[]) => expectedLeaves.filter((leaf) => !currentLeaves.has(leaf));
  const staleChunks = findMissingLeaves(chunks);
  const stale = staleChunks.length;
  const missingCount = findMissingLeaves(leaves ?? []).length;
  return {
    ...(leaves?.length && {
      blocksTotal: leaves.length,
      blocksStillPresent: leaves.length - missingCount,
      drift: Number((missingCount / leaves.length).toFixed(3)),
    }),
    chunkStaleness: { total: chunks.length, present: chunks.length - stale, stale, staleChunks },
  };
}

import { joinBlocks } from "../../block.js";
import { defineClientResource } from "../../pipeline/context.js";
import { buildAgentHints } from "../../pipeline/hints.js";
import { type RequestContext, runRequest } from "../../pipeline/run-request.js";
import { getReceiptSigner } from "../../pipeline/signing.js";
import type { PipelineConfig } from "../../pipeline/types.js";
import { createReceipt, type Receipt } from "../../receipt/receipt.js";
import type { Signer } from "../../receipt/signature.js";
import { createDamagedStoreError, type WatchRecord } from "../../storage/watch-file.js";
import { type SaveRecord, type WatchKey, WatchStore } from "../../storage/watch-store.js";
import type { Operation } from "../operation.js";
import { parseHistory } from "../verify/records.js";
import { computeBaselineKey } from "./baseline-key.js";
import { type Baseline, compareSnapshot } from "./compare.js";
import { type WatchArgs, watchSchema } from "./schema.js";
import { type PageSnapshot, takeSnapshot } from "./snapshot.js";
import type { WatchResult, WatchSuccess } from "./types.js";

const getWatchStore = defineClientResource(({ settings }) => new WatchStore(settings.watchDbPath));

export const watch: Operation<typeof watchSchema, WatchResult, PipelineConfig> = {
  name: "watch",
  summary: "Say whether a page changed since the last call, and keep a signed history.",
  positional: ["url"],
  schema: watchSchema,
  async run(args, context, signal) {
    const result = await runRequest(context, args, signal, async (request) => {
      const key = await computeBaselineKey(request.target, args);
      const store = getWatchStore(context);
      const pollWithRecord = (record: WatchRecord | undefined, saveRecord: SaveRecord) => {
        const baseline = record && parseBaseline(record, store.path);
        return pollPage(request, args, key, saveRecord, args.reset ? undefined : baseline);
      };
      return store.withRecord(key, pollWithRecord, signal);
    });
    return result.ok ? result : { ...result, url: result.url?.url };
  },
};

async function pollPage(
  request: RequestContext,
  args: WatchArgs,
  key: WatchKey,
  saveRecord: SaveRecord,
  baseline?: Baseline,
): Promise<WatchSuccess> {
  const { context, target, trace } = request;
  const snapshot = await takeSnapshot(request, args, baseline);
  const { signer, warnings: signerWarnings } = getReceiptSigner(context);
  const { changed, diff, contentDeltaTokens, history } = compareSnapshot(snapshot, baseline, signer);
  const { contentHash, backend, playbook, partial } = snapshot;
  const lastSeenAt = new Date().toISOString();
  const firstSeenAt = baseline?.first_seen_at ?? lastSeenAt;
  const lastChangedAt = changed ? lastSeenAt : baseline?.last_changed_at;

  await saveRecord({
    ...key,
    content_hash: contentHash,
    block_hashes: diff.blockHashes,
    first_seen_at: firstSeenAt,
    last_seen_at: lastSeenAt,
    last_changed_at: lastChangedAt,
    backend,
    playbook,
    partial,
    history: history.map((entry) => ({ ...entry })),
  });
  return {
    ok: true,
    url: target.href,
    firstSeen: !baseline,
    changed,
    contentHash,
    blockCount: snapshot.blocks.length,
    backend,
    firstSeenAt,
    lastSeenAt,
    ...(lastChangedAt && { lastChangedAt }),
    ...(changed && { contentDeltaTokens }),
    ...(changed && args.includeDiff && { diff }),
    historyLength: history.length,
    latestEntry: history.at(-1),
    ...(args.includeHistory && { history }),
    ...(args.includeHistory &&
      signer && { receipt: signPoll(request, snapshot, changed && args.includeDiff ? { diff } : {}, signer) }),
    ...buildAgentHints([...trace.warnings, ...snapshot.warnings, ...signerWarnings]),
  };
}

/** A history entry signs neither the URL nor the diff, so a receipt signs them with the same content hash. */
function signPoll({ target, trace }: RequestContext, snapshot: PageSnapshot, fields: object, signer: Signer): Receipt {
  const { blocks, backend, confidence } = snapshot;
  const route = { url: target.href, finalUrl: trace.finalUrl, backend };
  return createReceipt(
    { ...route, markdown: joinBlocks(blocks), fields, confidence, elapsedMs: trace.elapsedMs },
    signer,
  );
}

function parseBaseline(record: WatchRecord, path: string): Baseline {
  try {
    return { ...record, entries: record.history?.length ? parseHistory(record.history) : [] };
  } catch {
    throw createDamagedStoreError(path, `the history of ${record.url} is malformed`);
  }
}

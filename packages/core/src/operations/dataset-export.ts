import * as z from "zod";
import type { Failed } from "../failure.js";
import { buildAgentHints } from "../pipeline/hints.js";
import { loadSignedPage } from "../pipeline/load-signed-page.js";
import { backendFields, urlField } from "../pipeline/options.js";
import { getReceiptSigner } from "../pipeline/signing.js";
import type { AgentHints, PipelineConfig } from "../pipeline/types.js";
import { createManifest, type DatasetManifest, type DatasetRow, hashRow, summarizeRows } from "../receipt/dataset.js";
import type { Operation } from "./operation.js";

/** `ok` is true even if every request failed, because failures are also rows. */
export interface Dataset {
  ok: true;
  status: "complete" | "partial" | "no_content";
  successCount: number;
  failureCount: number;
  manifest: DatasetManifest;
  /** One row per URL, in input order. */
  rows: DatasetRow[];
  agentHints?: AgentHints;
  timestamp: string;
}

export type DatasetExportResult = Dataset | Failed;

const schema = z.strictObject({
  urls: z
    .array(urlField)
    .min(1)
    .max(20)
    .meta({ description: "From 1 to 20 pages.", toolDescription: "JSON array of 1 to 20" }),
  ...backendFields,
});

export const datasetExport: Operation<typeof schema, Dataset, PipelineConfig> = {
  name: "datasetExport",
  summary: "Fetch pages and sign a list of their hashes, without the content.",
  positional: ["urls"],
  schema,
  async run({ urls, ...options }, context, signal) {
    const { signer, warnings } = getReceiptSigner(context);
    // Hosts are fetched concurrently, with one request at a time per host.
    const lastRowByHost = new Map<string | undefined, Promise<DatasetRow>>();
    const rows = await Promise.all(
      urls.map((url) => {
        const host = URL.parse(url)?.host;
        const row = Promise.resolve(lastRowByHost.get(host))
          .then(() => loadSignedPage(context, { ...options, url }, signal))
          .then(createRow);
        lastRowByHost.set(host, row);
        return row;
      }),
    );
    return {
      ok: true,
      ...summarizeRows(rows),
      manifest: createManifest(rows, signer),
      rows,
      ...buildAgentHints(warnings),
      timestamp: new Date().toISOString(),
    };
  },
};

function createRow(result: Awaited<ReturnType<typeof loadSignedPage>>): DatasetRow {
  const outcome = result.ok
    ? { contentHash: result.receipt.contentHash, blockMerkleRoot: result.receipt.blockMerkleRoot }
    : { failureCode: result.failure.code };
  const row = { url: "", finalUrl: "", ...result.url, ok: result.ok, ...outcome };
  const receipt = result.ok ? result.receipt.signed : result.receipt;
  return { ...row, rowLeaf: hashRow(row), ...(receipt && { receipt }) };
}

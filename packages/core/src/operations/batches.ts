import type { z } from "zod";
import { InProcessStore } from "../batch/in-process-store.js";
import { getJobResults, getJobStatus, submitJob } from "../batch/jobs.js";
import { resultsSchema, statusSchema, submitSchema } from "../batch/schemas.js";
import type { BatchStore } from "../batch/store.js";
import type { Batches } from "../batch/types.js";
import { type ClientContext, defineForkResource } from "../pipeline/context.js";
import type { PipelineConfig } from "../pipeline/types.js";
import { raceWithSignal } from "../scheduling/deadline.js";
import { bindOperation } from "./operation.js";

const getBatchStore = defineForkResource(
  (context: ClientContext<PipelineConfig>) => new InProcessStore(context),
  (store) => store.close(),
);

/** Each method looks the store up again, because `close` discards it. */
export function bindBatches(context: ClientContext<PipelineConfig>): Batches {
  const store: BatchStore = {
    add: (job) => getBatchStore(context).add(job),
    getProgress: (id) => getBatchStore(context).getProgress(id),
    getItems: (id, start, limit) => getBatchStore(context).getItems(id, start, limit),
  };
  return createBatches(store, context.settings.batchMaxUrls);
}

/** Implements `Batches` over `store`, so that all stores share argument validation and failure codes. */
export function createBatches(store: BatchStore, maxUrls: number): Batches {
  return {
    submit: createBatchMethod("urls", submitSchema, (args) => submitJob(store, args, maxUrls)),
    status: createBatchMethod("jobId", statusSchema, ({ jobId }) => getJobStatus(store, jobId)),
    results: createBatchMethod("jobId", resultsSchema, (args) => getJobResults(store, args)),
  };
}

/** Returns a method that validates its arguments against `schema`, and returns a thrown error as a failure. */
export function createBatchMethod<Schema extends z.ZodObject, Result>(
  positionalName: string,
  schema: Schema,
  work: (args: z.output<Schema>) => Promise<Result>,
) {
  const runMethod = (args: z.output<Schema>, _: unknown, signal?: AbortSignal) => raceWithSignal(work(args), signal);
  // The store has all the state, so the operation needs no client context.
  return bindOperation(
    { name: "batch", summary: "", positional: [positionalName], schema, run: runMethod },
    undefined as never,
  );
}

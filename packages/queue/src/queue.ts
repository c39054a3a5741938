import type { Batches } from "@occam/core";
import { type BatchStore, createBatches } from "@occam/core/operations";
import type { QueueCrawls } from "./crawl-types.js";
import { createCrawls } from "./crawls.js";
import { type QueueAddress, validateOptions } from "./redis/address.js";
import { QueueClient } from "./redis/client.js";
import { addBatchTask } from "./redis/tasks.js";
import { assertNoSecrets } from "./secrets.js";

export interface QueueOptions extends QueueAddress {
  /**
   * Maximum URLs in one batch.
   * @defaultValue 1,000,000
   */
  maxUrls?: number;
  /**
   * How long results are kept once their job has finished.
   * @defaultValue 86400
   */
  resultTtlS?: number;
  /**
   * The timeout for connecting to Redis, and for each command.
   * @defaultValue 10000
   */
  timeoutMs?: number;
}

/** Batches and crawls run by `occam-worker` processes. Anyone with access to Redis and a job's id can read the job. */
export interface Queue extends Pick<Batches, "submit">, QueueCrawls {
  /**
   * Closes the connection; the jobs continue. An idle queue never keeps the process alive, even if it is not closed.
   */
  close(): Promise<void>;
}

/** Connects on first use. An invalid option or a Redis error is returned as the failure of each call. */
export function createQueue(options: QueueOptions = {}): Queue {
  const { maxUrls = 1_000_000, resultTtlS = 86_400 } = options;
  const client = new QueueClient(options);
  const getClient = () => {
    validateOptions(options, { numbers: ["maxUrls", "resultTtlS", "timeoutMs"], others: [] });
    return client;
  };
  const withConnection: QueueClient["withConnection"] = (work) => getClient().withConnection(work);
  const store: BatchStore = {
    add(job) {
      assertNoSecrets(job);
      return withConnection(async ({ jobStore, tasks }) => {
        const storedJob = await jobStore.createJob(job, resultTtlS);
        // Also for an existing job, whose submitter may have disconnected between these two steps.
        await addBatchTask(tasks, storedJob.id);
        return storedJob;
      });
    },
    getProgress: (id) => withConnection(({ jobStore }) => jobStore.getProgress(id)),
    getItems: (id, start, limit) => withConnection(({ jobStore }) => jobStore.getItems(id, start, limit)),
  };
  const batches = createBatches(store, maxUrls);
  return { ...batches, ...createCrawls(getClient, batches, resultTtlS), close: async () => client.close() };
}

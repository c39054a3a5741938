export type * from "./crawl-types.js";
export { createQueue, type Queue, type QueueOptions } from "./queue.js";
export type { QueueAddress } from "./redis/address.js";
export { type QueueWorker, startWorker, type WorkerOptions } from "./worker/start-worker.js";

// `@occam/queue/jobs`: what `@occam/server` needs to keep its jobs on a queue. It is not a stable interface.

export { resolveAddress } from "./redis/address.js";
export { QueueClient } from "./redis/client.js";
export { JobEvents } from "./redis/distributed/job-events.js";
export type { StoredJob } from "./redis/distributed/job-store.js";
export { WebhookLeases } from "./redis/distributed/webhook-leases.js";
export { type QueueWorker, startWorker } from "./worker/start-worker.js";
export { suppressRepeats } from "./worker/suppress-repeats.js";

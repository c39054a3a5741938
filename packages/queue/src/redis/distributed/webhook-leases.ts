import { randomUUID } from "node:crypto";
import type { DistributedJobStore } from "./job-store.js";

const LEASE_MS = 10_000;

/** Assigns each job's webhook to one process at a time. `claimWebhooks` renews the leases, so call it every few seconds. */
export class WebhookLeases {
  readonly #ownerId = randomUUID();

  constructor(private readonly withStore: <T>(work: (store: DistributedJobStore) => Promise<T>) => Promise<T>) {}

  async claimWebhooks<Webhook>(leaseMs = LEASE_MS): Promise<{ jobId: string; webhook: Webhook; nextIndex?: number }[]> {
    const rows = await this.withStore((store) =>
      store.runScript<(Buffer | null)[][]>("claimWebhooks", this.#ownerId, leaseMs),
    );
    return rows.map(([jobId, webhook, nextIndex]) => ({
      jobId: `${jobId}`,
      webhook: JSON.parse(`${webhook}`),
      nextIndex: nextIndex ? Number(`${nextIndex}`) : undefined,
    }));
  }

  /** Rejects if the lease has expired, so that two processes do not both continue the delivery. */
  async saveProgress(jobId: string, nextIndex: number): Promise<void> {
    const isOwner = await this.withStore((store) =>
      store.runScript<number>("saveWebhookProgress", jobId, this.#ownerId, nextIndex),
    );
    if (!isOwner) throw new Error(`The lease on the webhook of job ${jobId} has expired.`);
  }

  deleteWebhook(jobId: string): Promise<void> {
    return this.withStore((store) => store.runScript("deleteWebhook", jobId));
  }

  /** Lets another process take over at once. */
  async releaseLeases(): Promise<void> {
    await this.claimWebhooks(1);
  }
}

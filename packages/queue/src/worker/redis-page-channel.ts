import { raceWithSignal } from "@occam/core/backend";
import type { PageChannel, PageReply, PageRequest } from "@occam/core/operations";
import type { JobLog } from "../redis/distributed/job-log.js";

const CHUNK_SIZE = 100;

export interface ChannelOptions {
  log: JobLog;
  signal: AbortSignal;
  /** Without a reply for this long, the unanswered requests are enqueued again, in case Redis has lost their tasks. */
  resendAfterMs: number;
  enqueueRequests(requests: PageRequest[]): Promise<void>;
  waitForChange(): Promise<void>;
}

/**
 * Reads the job's replies from the first. A coordinator that takes over a job therefore replays them, and arrives at
 * the frontier of its predecessor. Requests are enqueued only at the end of the log, so the replay fetches nothing.
 */
export class RedisPageChannel implements PageChannel {
  readonly #unanswered = new Map<string, PageRequest>();
  readonly #unsentIds = new Set<string>();
  /** In the order of the log. A reply stays here until its request is sent. */
  readonly #replies = new Map<string, PageReply>();
  #readCount = 0;
  #isAtEndOfLog = false;

  constructor(private readonly options: ChannelOptions) {}

  sendRequest(request: PageRequest): void {
    this.#unanswered.set(request.id, request);
    this.#unsentIds.add(request.id);
  }

  async receiveReply(): Promise<PageReply> {
    const { log, signal, resendAfterMs, waitForChange } = this.options;
    let resendAt = performance.now() + resendAfterMs;
    for (;;) {
      signal.throwIfAborted();
      const reply = this.#takeReply();
      if (reply) return reply;
      // Subscribed before the read, so that a reply during it is not missed.
      const changed = waitForChange();
      if (performance.now() > resendAt) {
        resendAt = performance.now() + resendAfterMs;
        for (const id of this.#unanswered.keys()) this.#unsentIds.add(id);
      }
      if (this.#isAtEndOfLog) await this.#enqueueUnsent();
      const replies = await log.readReplies(this.#readCount, CHUNK_SIZE);
      for (const reply of replies) this.#replies.set(reply.id, reply);
      this.#readCount += replies.length;
      this.#isAtEndOfLog = replies.length < CHUNK_SIZE;
      if (replies.length === 0 && this.#unsentIds.size === 0) await raceWithSignal(changed, signal);
    }
  }

  loadOnce<T>(name: string, load: () => Promise<T>): Promise<T> {
    return this.options.log.loadOnce(name, load);
  }

  #takeReply(): PageReply | undefined {
    const reply = this.#replies.values().find(({ id }) => this.#unanswered.has(id));
    if (reply) for (const collection of [this.#replies, this.#unanswered, this.#unsentIds]) collection.delete(reply.id);
    return reply;
  }

  async #enqueueUnsent(): Promise<void> {
    const requests = [...this.#unsentIds].flatMap((id) => this.#unanswered.get(id) ?? []);
    this.#unsentIds.clear();
    if (requests.length > 0) await this.options.enqueueRequests(requests);
  }
}

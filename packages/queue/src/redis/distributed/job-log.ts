import type { TranscodeResult } from "@occam/core";
import type { AcceptedPage, PageReply, PageRequest } from "@occam/core/operations";
import { compressJson, decompressJson } from "../compressed-json.js";
import type { DistributedJobStore, ResultFields } from "./job-store.js";

/** What the coordinator and the workers of one active job exchange. No write has an effect once the job has ended. */
export class JobLog {
  constructor(
    private readonly store: DistributedJobStore,
    readonly jobId: string,
  ) {}

  /** Ignores a request that already has a reply. */
  addRequests(requests: PageRequest[], remainingCount: number): Promise<void> {
    const fields = requests.flatMap((request) => [request.id, JSON.stringify(request)]);
    return this.store.runScript("addRequests", this.jobId, remainingCount, ...fields);
  }

  /** Undefined if the request has a reply, or the job has ended. */
  async getRequest(requestId: string): Promise<PageRequest | undefined> {
    const request = await this.store.redis.hget(this.store.getKey(this.jobId, "requests"), requestId);
    return request ? JSON.parse(request) : undefined;
  }

  async addReply(reply: PageReply, result: TranscodeResult): Promise<void> {
    await this.store.runScript(
      "addReply",
      this.jobId,
      reply.id,
      ...(await Promise.all([reply, result].map(compressJson))),
    );
  }

  async readReplies(start: number, maxCount: number): Promise<PageReply[]> {
    const replies = await this.store.redis.lrangeBuffer(
      this.store.getKey(this.jobId, "replies"),
      start,
      start + maxCount - 1,
    );
    return Promise.all(replies.map(decompressJson<PageReply>));
  }

  async loadOnce<T>(name: string, load: () => Promise<T>): Promise<T> {
    const stored = await this.store.redis.hgetBuffer(this.store.getKey(this.jobId, "inputs"), name);
    return decompressJson(
      stored ?? (await this.store.runScript<Buffer>("saveInput", this.jobId, name, await compressJson(await load()))),
    );
  }

  async appendResult({ id, ok, url, crawlFields }: AcceptedPage, remainingCount: number) {
    const fields = await compressJson({ url, crawlFields, storedAt: new Date().toISOString() } satisfies ResultFields);
    const reply = await this.store.runScript<Buffer>(
      "appendResult",
      this.jobId,
      id,
      ok ? "done" : "failed",
      fields,
      remainingCount,
    );
    return `${reply}` as "appended" | "known" | "full";
  }
}

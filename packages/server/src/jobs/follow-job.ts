import { raceWithSignal } from "@occam/core/backend";
import { getExistingJob, type JobState, type JobStore } from "./job-store.js";

const CHUNK_COUNT = 20;
const CHUNK_BYTES = 1 << 20;

/** Yields the job's documents as JSON from index `start`, as they are stored, and then its final state. */
export async function* followJob(
  store: JobStore,
  id: string,
  start: number,
  signal: AbortSignal,
): AsyncGenerator<string | JobState> {
  let nextIndex = start;
  for (;;) {
    signal.throwIfAborted();
    // Subscribed before the read, so that a change during it is not missed.
    const changed = store.waitForChange(id);
    const job = await getExistingJob(store, id);
    const documents =
      nextIndex < job.documentCount ? await store.readDocuments(id, nextIndex, CHUNK_COUNT, CHUNK_BYTES) : [];
    nextIndex += documents.length;
    yield* documents;
    if (documents.length > 0) continue;
    if (job.status !== "scraping") return yield job;
    await raceWithSignal(changed, signal);
  }
}

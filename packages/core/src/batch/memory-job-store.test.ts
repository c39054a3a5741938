import { expect, it, onTestFinished, vi } from "vitest";
import { MemoryJobStore } from "./memory-job-store.js";

const owner = {};
const page = { url: "u", result: { ok: true, markdown: "x".repeat(1000) } };

function createStore(limits) {
  const store = new MemoryJobStore({ jobs: 9, bytes: 1e6, ttlMs: 1000, ...limits });
  function add(id, total, finished) {
    const job = {
      id,
      owner,
      items: Array(total),
      done: 0,
      failed: 0,
      bytes: 0,
      abortController: new AbortController(),
    };
    store.add(job);
    for (let i = 0; i < finished; i++) store.recordItem(job, i, page);
    return job;
  }
  return { add, ids: () => store.listJobs(owner).map(({ id }) => id) };
}

it.each([{ jobs: 3 }, { bytes: 7000 }])("evicts the oldest finished job to stay within %j", (limits) => {
  const { add, ids } = createStore(limits);
  add("unfinished", 2, 1);
  for (const id of ["a", "b", "c"]) add(id, 1, 1);
  expect(ids()).toEqual(["unfinished", "b", "c"]);
});

it("rejects a job when the limit of unfinished jobs is reached", () => {
  const { add } = createStore({ jobs: 1 });
  add("a", 1, 0);
  expect(() => add("b", 1, 0)).toThrow("limit of 1 unfinished jobs");
});

it("stores a failure for a result that exceeds the byte limit", () => {
  const job = createStore({ bytes: 5000 }).add("a", 3, 3);
  expect(job).toMatchObject({ done: 2, failed: 1 });
  expect(JSON.parse(job.items[2]).result.failure).toMatchObject({ code: "response_too_large", reason: "batch_memory" });
});

it("expires finished jobs", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const { add, ids } = createStore();
  add("finished", 1, 1);
  add("unfinished", 1, 0);
  vi.advanceTimersByTime(1001);
  expect(ids()).toEqual(["unfinished"]);
});

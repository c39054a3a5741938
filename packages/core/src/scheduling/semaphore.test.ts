import { getEventListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { withDeadline } from "./deadline.js";
import { Semaphore } from "./semaphore.js";

describe("Semaphore", () => {
  it("rejects an aborted waiter at once, never starts its work, and passes the slot on", async () => {
    const semaphore = new Semaphore(1);
    const first = Promise.withResolvers();
    const controller = new AbortController();
    const started = [];
    const running = semaphore.run(() => first.promise);
    const aborted = semaphore.run(async () => started.push("aborted"), controller.signal);
    const next = semaphore.run(async () => started.push("next"));
    controller.abort("cancelled");
    await expect(aborted).rejects.toBe("cancelled");
    first.resolve();
    await Promise.all([running, next]);
    expect(started).toEqual(["next"]);
  });

  it("keeps the slot of aborted work until that work settles", async () => {
    const semaphore = new Semaphore(1);
    const cleanup = Promise.withResolvers();
    const controller = new AbortController();
    const events = [];
    const running = semaphore.run(() => cleanup.promise, controller.signal).catch((error) => events.push(error));
    const next = semaphore.run(async () => events.push("next"));
    await setImmediate();
    controller.abort();
    await setImmediate();
    expect(events).toEqual([]);
    cleanup.reject("cleaned up");
    await Promise.all([running, next]);
    expect(events.toSorted()).toEqual(["cleaned up", "next"]);
  });
});

describe("withDeadline", () => {
  it("rejects with timeout when the work ignores its signal", async () => {
    const pending = withDeadline(5, "The call", undefined, () => new Promise(() => {}));
    await expect(pending).rejects.toMatchObject({ code: "timeout" });
  });

  it("detaches from the parent signal when the work ends", async () => {
    const parent = new AbortController();
    const signal = await withDeadline(1000, "The call", parent.signal, async (signal) => signal);
    expect(getEventListeners(parent.signal, "abort")).toEqual([]);
    parent.abort();
    expect(signal.aborted).toBe(false);
  });
});

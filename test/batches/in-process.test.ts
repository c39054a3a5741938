import { expect, it } from "vitest";
import { createLocalClient } from "../support/client.js";
import { serveRoutes } from "../support/server.js";
import { createUrls, fetchAllItems, sendPage, waitUntil } from "./support.js";

it("shows a job, and its idempotency key, only to the fork that submitted it", async () => {
  const { origin } = await serveRoutes(sendPage);
  const occam = createLocalClient();
  const [ann, bob] = [occam.fork().batches, occam.fork().batches];
  const { jobId } = await ann.submit([origin], { idempotencyKey: "a" });
  expect((await bob.status(jobId)).failure.code).toBe("job_not_found");
  expect((await occam.batches.results(jobId)).failure.code).toBe("job_not_found");
  expect((await bob.submit([origin], { idempotencyKey: "a" })).jobId).not.toBe(jobId);
});

it.each(["fork", "client"])("aborts and removes a fork's jobs when the %s closes", async (which) => {
  const { origin, requests } = await serveRoutes(() => {});
  const client = createLocalClient({ batchParallel: 2 });
  const fork = client.fork();
  const { jobId } = await fork.batches.submit(createUrls(origin, 9));
  const waiting = await fork.batches.submit([origin]);
  await waitUntil(() => expect(requests).toHaveLength(2));
  expect((await fork.batches.status(waiting.jobId)).state).toBe("queued");
  await { fork, client }[which].close();
  await waitUntil(() => expect(requests.map(({ socket }) => socket.destroyed)).toEqual([true, true]));
  expect((await fork.batches.status(jobId)).failure.code).toBe("job_not_found");
});

it("sends a URL's password, and keeps it out of the results", async () => {
  const { origin, requests } = await serveRoutes(sendPage);
  const { batches } = createLocalClient();
  const items = await fetchAllItems(batches, (await batches.submit([origin.replace("//", "//ann:hunter2@")])).jobId);
  expect(requests[0].headers.authorization).toMatch(/^Basic /);
  expect(JSON.stringify(items)).not.toContain("hunter2");
});

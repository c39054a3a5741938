import { promisify } from "node:util";
import { upgradeWebSocket } from "@hono/node-server";
import { raceWithSignal } from "@occam/core/backend";
import type { WebSocket } from "ws";
import type { RequestContext } from "../http/environment.js";
import { toApiError } from "../http/errors.js";
import { embedJson } from "../http/json.js";
import { followJob } from "../jobs/follow-job.js";
import { formatJobStatus } from "../jobs/format-status.js";
import { getExistingJob, type JobStore } from "../jobs/job-store.js";
import type { Services } from "./route.js";

/** Any further documents follow one by one. */
const MAX_CATCHUP_COUNT = 10_000;
const MAX_CATCHUP_BYTES = 10 << 20;
const CLOSE_CODES = { normal: 1000, goingAway: 1001, tryAgainLater: 1013 };

/** Upgrades the request, and streams the job. An SDK whose socket closes early polls instead. */
export function watchJob(context: RequestContext, services: Services, id: string): Promise<Response> {
  return upgradeWebSocket(context, {
    onOpen: (_, { raw }) => void serveSocket(raw as unknown as WebSocket, services, id),
  });
}

async function serveSocket(
  socket: WebSocket,
  { store, limiters, shutdownSignal }: Services,
  id: string,
): Promise<void> {
  const closeController = new AbortController();
  socket.once("close", () => closeController.abort());
  const signal = AbortSignal.any([closeController.signal, shutdownSignal]);
  const writeMessage = promisify<string, void>(socket.send.bind(socket) as never);
  try {
    using _slot = limiters.watchers.acquireSlot();
    // Each write is awaited, so that a slow client's backlog stays in the store.
    for await (const message of generateMessages(store, id, signal))
      await raceWithSignal(writeMessage(message), signal);
    socket.close(CLOSE_CODES.normal);
  } catch (error) {
    const { code, message } = toApiError(error);
    if (!signal.aborted && code !== "server_overloaded") socket.send(JSON.stringify({ type: "error", error: message }));
    socket.close(signal.aborted ? CLOSE_CODES.goingAway : CLOSE_CODES.tryAgainLater);
  }
}

async function* generateMessages(store: JobStore, id: string, signal: AbortSignal): AsyncGenerator<string> {
  const job = await getExistingJob(store, id);
  const count = Math.min(job.documentCount, MAX_CATCHUP_COUNT);
  const documents = count > 0 ? await store.readDocuments(id, 0, count, MAX_CATCHUP_BYTES) : [];
  // The JavaScript SDK stops at a final status, so that must not precede any document.
  const status = documents.length < job.documentCount ? "scraping" : job.status;
  yield embedJson({ type: "catchup" }, "data", formatJobStatus({ ...job, status }, documents));
  for await (const item of followJob(store, id, documents.length, signal)) {
    if (typeof item === "string") yield embedJson({ type: "document" }, "data", item);
    // The SDKs read `done` as "completed".
    else if (item.status === "completed") yield embedJson({ type: "done" }, "data", formatJobStatus(item, []));
    else if (item.status !== status) yield embedJson({ type: "catchup" }, "data", formatJobStatus(item, []));
  }
}

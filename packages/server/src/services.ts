import { join } from "node:path";
import { createOccam, type OccamConfig } from "@occam/core";
import { createWebhookClient, resolveSettings } from "@occam/core/operations";
import type { Logger } from "./http/environment.js";
import { AdmissionLimiter } from "./http/limits.js";
import { Telemetry } from "./http/telemetry.js";
import { SqliteJobStore } from "./jobs/sqlite/sqlite-job-store.js";
import { WebhookDispatcher } from "./jobs/webhook-dispatcher.js";
import type { Services } from "./routes/route.js";

/** An upload is held in memory. */
const MAX_UPLOADS = 16;

interface ServiceOptions extends Pick<Services, "settings" | "shutdownSignal"> {
  config: OccamConfig;
  redisUrl?: string;
  log: Logger;
}

const withServerDefaults = (config: OccamConfig): OccamConfig => ({ preferWorkers: true, ...config });

function openSqliteStore(resources: AsyncDisposableStack, { settings, config, log }: ServiceOptions) {
  const { hostThrottleMs, home } = resolveSettings(config);
  const createClient = () => resources.use(createOccam(withServerDefaults(config)));
  const client = createClient();
  // With their own threads and host delays, jobs cannot starve a scrape. An operator's rate limit has to cover both.
  const jobClient = hostThrottleMs > 0 ? client : createClient();
  return {
    client,
    store: new SqliteJobStore({ ...settings, directory: join(home, "server"), client: jobClient, log }),
  };
}

async function openRedisStore(
  resources: AsyncDisposableStack,
  { settings, config, log }: ServiceOptions,
  redisUrl: string,
) {
  const { RedisJobStore } = await import("./jobs/redis/redis-job-store.js").catch((cause) => {
    throw new Error("OCCAM_REDIS_URL needs the package @occam/queue, which could not be loaded.", { cause });
  });
  const store = await RedisJobStore.openStore({ ...settings, redisUrl, config: withServerDefaults(config), log });
  // Without an operator's rate limit, a scrape needs no Redis and does not wait for the delays of jobs.
  const rateLimit = resolveSettings(config).hostThrottleMs > 0 && { hostTurn: store.acquireHostSlot };
  return { store, client: resources.use(createOccam({ ...withServerDefaults(config), ...rateLimit })) };
}

/** Creates the services of one server, and adds their cleanup to `resources`. */
export async function createServices(resources: AsyncDisposableStack, options: ServiceOptions): Promise<Services> {
  const { settings, config, log, shutdownSignal } = options;
  const clientSettings = resolveSettings(config);
  const { store, client } = await (options.redisUrl
    ? openRedisStore(resources, options, options.redisUrl)
    : openSqliteStore(resources, options));
  resources.defer(() => store.close());

  const telemetry = new Telemetry(log);
  const webhookClient = createWebhookClient(clientSettings);
  const webhookDispatcher = new WebhookDispatcher(store, webhookClient, telemetry, settings.webhookSecret);
  resources.defer(() => webhookDispatcher.close());
  await webhookDispatcher.startDeliveries();

  const limiters = {
    requests: new AdmissionLimiter(settings.maxRequests, "concurrent requests (OCCAM_SERVER_MAX_REQUESTS)"),
    uploads: new AdmissionLimiter(MAX_UPLOADS, "concurrent uploads"),
    watchers: new AdmissionLimiter(settings.maxRequests, "watchers"),
  };
  telemetry.addGauge(
    "occam_http_requests_in_flight",
    "POST requests in progress.",
    () => limiters.requests.activeCount,
  );
  telemetry.addGauge("occam_watchers", "Open WebSocket watchers.", () => limiters.watchers.activeCount);
  telemetry.addGauge("occam_jobs_active", "Unfinished jobs.", () =>
    store.listActiveJobs().then(
      ({ length }) => length,
      () => Number.NaN,
    ),
  );
  const hasOcr = config.ocr !== undefined;
  return { settings, client, hasOcr, store, webhookClient, webhookDispatcher, telemetry, limiters, shutdownSignal };
}

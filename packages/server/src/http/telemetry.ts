import type { MiddlewareHandler } from "hono";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Environment, Logger } from "./environment.js";

const DURATION_BUCKETS_S = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];

/** The Prometheus metrics and the request log of one server. */
export class Telemetry {
  readonly registry = new Registry();
  readonly #requests = this.addCounter("occam_http_requests_total", "HTTP requests.", ["method", "route", "status"]);
  readonly #errors = this.addCounter("occam_http_errors_total", "Error responses, by failure code.", ["code"]);
  readonly #durations = new Histogram({
    name: "occam_http_request_duration_seconds",
    help: "The time from a request to its response.",
    labelNames: ["route"],
    buckets: DURATION_BUCKETS_S,
    registers: [this.registry],
  });

  constructor(readonly log: Logger) {
    // `collectDefaultMetrics` starts observers that cannot be stopped, so a closed server would leak them.
    this.addGauge("process_resident_memory_bytes", "Resident memory.", () => process.memoryUsage.rss());
    this.addGauge("nodejs_heap_size_used_bytes", "The main thread's heap.", () => process.memoryUsage().heapUsed);
    const cpuCounter = new Counter({
      name: "process_cpu_seconds_total",
      help: "User and system CPU time.",
      registers: [this.registry],
      collect() {
        const { user, system } = process.cpuUsage();
        cpuCounter.reset();
        cpuCounter.inc((user + system) / 1e6);
      },
    });
    this.addGauge("process_start_time_seconds", "The start of the process.", () => performance.timeOrigin / 1000);
  }

  addCounter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  addGauge(name: string, help: string, getValue: () => number | Promise<number>): void {
    const gauge = new Gauge({
      name,
      help,
      registers: [this.registry],
      collect: async (): Promise<void> => gauge.set(await getValue()),
    });
  }

  /** Records no path, query, header or body, since each may contain a secret. */
  readonly observeRequest: MiddlewareHandler<Environment> = async (context, next) => {
    const startedAt = performance.now();
    await next();
    const durationMs = Math.round((performance.now() - startedAt) * 10) / 10;
    const { route = "unmatched", errorCode: code } = context.var;
    const labels = { method: context.req.method, route, status: context.res.status };
    this.#requests.inc(labels);
    this.#durations.observe({ route }, durationMs / 1000);
    if (code) this.#errors.inc({ code });
    this.log({ ...labels, code, durationMs });
  };
}

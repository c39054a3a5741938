import { inspect } from "node:util";
import { OccamError, readEnvironment } from "@occam/core/operations";

/** Identifies a queue. */
export interface QueueAddress {
  /**
   * `redis://` or `rediss://`.
   * @defaultValue `OCCAM_REDIS_URL`
   */
  redisUrl?: string;
  /**
   * Distinguishes several queues in one Redis.
   * @defaultValue "default"
   */
  name?: string;
}

export interface Address {
  redisUrl: string;
  /** For error messages, because `redisUrl` may contain a password. */
  host: string;
  name: string;
}

/** The prefix of every key. The number is the version of the key layout and the task data. */
export const KEY_PREFIX = "occam1";

/** A job expires after this long without progress. */
export const ABANDONED_AFTER_S = 7 * 86_400;

/** Throws an `OccamError` for an invalid `redisUrl` or `name`. */
export function resolveAddress({
  redisUrl = readEnvironment().tools.redisUrl,
  name = "default",
}: QueueAddress): Address {
  const url = URL.parse(redisUrl ?? "");
  if (!url?.host || !/^rediss?:$/.test(url.protocol)) {
    throw new OccamError("invalid_arguments", "redisUrl: expected redis://host:port, here or in OCCAM_REDIS_URL.");
  }
  if (!/^[\w.-]+$/.test(name)) {
    throw new OccamError(
      "invalid_arguments",
      `name: expected only letters, digits, dots, dashes and underscores, received ${inspect(name)}.`,
    );
  }
  return { redisUrl: url.href, host: url.host, name };
}

/** Throws for an unknown option, or a numeric option that is not a positive integer. */
export function validateOptions(options: object, known: { numbers: string[]; others: string[] }): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || ["redisUrl", "name", ...known.others].includes(name)) continue;
    if (!known.numbers.includes(name)) throw new OccamError("invalid_arguments", `${name}: unknown option.`);
    if (Number.isSafeInteger(value) && value > 0) continue;
    throw new OccamError("invalid_arguments", `${name}: expected a positive integer, received ${inspect(value)}.`);
  }
}

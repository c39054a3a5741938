import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { getErrorCode, OccamError } from "../failure.js";
import { isExpired } from "../net/credentials.js";
import { writeAtomically } from "../storage/atomic-write.js";
import { parseObject, readText } from "../storage/read-file.js";
import { toPlaywrightCookie } from "./cookies-json.js";
import { parseCookiesTxt } from "./cookies-txt.js";
import { hostListSchema, parseHeadersAndHosts } from "./headers.js";
import { getProfilePath, loadProfile } from "./profile.js";
import { parseStorageState } from "./storage-state.js";

/** A profile's metadata, without header or cookie values. */
export interface SessionSummary {
  id: string;
  path: string;
  hosts: readonly string[];
  headerNames: string[];
  cookieCount: number;
  expiredCookieCount: number;
  /** The error message, if the profile fails to load. */
  problem?: string;
}

export interface SaveSessionOptions {
  /** The hosts whose cookies are saved and sent. Defaults to all hosts in the storage state. */
  hosts?: readonly string[];
}

/** Saves a Playwright storage state as the profile `id`, preserving existing headers. Throws an `OccamError`. */
export async function saveSession(
  root: string,
  id: string,
  storageState: unknown,
  options: SaveSessionOptions = {},
): Promise<SessionSummary> {
  const path = getProfilePath(root, id);
  if (!hostListSchema.optional().safeParse(options.hosts).success)
    throw createArgumentError('hosts: expected "host" or "host:port".');

  const existingProfile = await readExistingProfile(path);
  const { headers, hosts: existingHosts } = parseHeadersAndHosts(existingProfile, path);
  // The state's hosts are never written as `_occam.hosts`, which would send the profile's headers to all of them.
  const hosts = options.hosts ?? (Object.keys(headers).length > 0 ? existingHosts : undefined);
  const state = parseStorageState(storageState, hosts);
  if (typeof state === "string")
    throw createArgumentError(`storageState: expected a Playwright storage state or a list of cookies. ${state}.`);
  if (state.cookies.length + state.origins.length === 0)
    throw createArgumentError(`There is no cookie or stored value to save${hosts ? ` for ${hosts.join(", ")}` : ""}.`);

  const statePath = `states/${id}.json`;
  const profile = {
    ...existingProfile,
    storageState: statePath,
    _occam: { ...Object(existingProfile._occam), version: 1, hosts },
  };
  await writeJson(join(root, statePath), state);
  await writeJson(path, profile);
  return summarizeProfile(root, id);
}

/** Saves a Playwright state file, a JSON array of cookies or a `cookies.txt` as the profile `id`. Throws an `OccamError`. */
export async function importSession(
  root: string,
  id: string,
  file: string,
  options: SaveSessionOptions = {},
): Promise<SessionSummary> {
  const text = await readText(file).catch((error) => {
    throw createArgumentError(`${file} could not be read (${getErrorCode(error)}).`);
  });
  if (!/^\s*[{[]/m.test(text)) return saveSession(root, id, { cookies: parseCookiesTxt(text) }, options);
  // The parse error is discarded, because it may quote a cookie.
  const json = await Promise.try(JSON.parse, text.trim()).catch(() => {
    throw createArgumentError(`${file} is not valid JSON. Check for a comment or a trailing comma.`);
  });
  return saveSession(root, id, Array.isArray(json) ? { cookies: json.map(toPlaywrightCookie) } : json, options);
}

export async function listSessions(root: string): Promise<SessionSummary[]> {
  const names = await readdir(root).catch((error) => {
    if (getErrorCode(error) === "ENOENT") return [];
    throw new OccamError("store_damaged", `${root} could not be listed (${getErrorCode(error)}).`);
  });
  const ids = names.filter((name) => name.endsWith(".json")).map((name) => name.slice(0, -".json".length));
  return Promise.all(ids.sort().map((id) => summarizeProfile(root, id)));
}

async function summarizeProfile(root: string, id: string): Promise<SessionSummary> {
  const path = join(root, `${id}.json`);
  try {
    const { hosts, headers, storageState } = await loadProfile(root, id);
    const cookies = storageState?.cookies ?? [];
    const counts = { cookieCount: cookies.length, expiredCookieCount: cookies.filter(isExpired).length };
    return { id, path, hosts, headerNames: Object.keys(headers), ...counts };
  } catch (error) {
    if (!(error instanceof OccamError)) throw error;
    return { id, path, hosts: [], headerNames: [], cookieCount: 0, expiredCookieCount: 0, problem: error.message };
  }
}

async function readExistingProfile(path: string): Promise<Record<string, unknown>> {
  const existingProfile = parseObject(
    await readText(path).catch((error) => (getErrorCode(error) === "ENOENT" ? "{}" : "")),
  );
  if (!existingProfile)
    throw new OccamError("store_damaged", `${path} cannot be read as a JSON object, so it was not replaced.`);
  return existingProfile;
}

async function writeJson(path: string, value: unknown): Promise<void> {
  await writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`).catch((error) => {
    throw new OccamError("store_damaged", `${path} could not be written (${getErrorCode(error)}).`);
  });
}

const createArgumentError = (message: string) => new OccamError("invalid_arguments", message);

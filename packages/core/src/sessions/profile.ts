import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { OccamError } from "../failure.js";
import { type Credential, listOriginHosts, matchesCookieDomain, type StorageState } from "../net/credentials.js";
import { parseObject, readText } from "../storage/read-file.js";
import { createSessionError, formatHostsLine, getField, parseHeadersAndHosts } from "./headers.js";
import { listStateHosts, parseStorageState } from "./storage-state.js";

export function getProfilePath(root: string, id: string): string {
  if (!/^[\w.-]{1,128}$/.test(id) || id.includes("..")) {
    throw createSessionError('sessionProfile: expected 1 to 128 letters, digits, ".", "_" or "-", without "..".');
  }
  return join(root, `${id}.json`);
}

export interface Profile {
  path: string;
  headers: Record<string, string>;
  /** `_occam.hosts`, or else the hosts of the storage state. */
  hosts: readonly string[];
  hasDeclaredHosts: boolean;
  storageState?: StorageState;
}

/** Uncached, so that a new login applies immediately. `exampleHost` appears in the error for missing hosts. */
export async function loadProfile(root: string, id: string, exampleHost = "example.com"): Promise<Profile> {
  const path = getProfilePath(root, id);
  const file = await readObject(path, `The session profile ${id}`);
  const { headers, hosts: declaredHosts } = parseHeadersAndHosts(file, path);
  const statePath = getField(file, "storageState");
  const hasState = typeof statePath === "string" && statePath.trim() !== "";
  const storageState = hasState ? await loadState(root, statePath.trim(), declaredHosts) : undefined;
  const hosts = declaredHosts ?? (storageState ? listStateHosts(storageState) : []);
  if (hosts.length === 0) throw createMissingHostsError(path, exampleHost);
  return { path, headers, hosts, hasDeclaredHosts: declaredHosts !== undefined, storageState };
}

/**
 * Returns the credentials for a request to `url`. A storage state also has third parties' cookies, so without
 * `_occam.hosts` the headers are for the requested host alone.
 */
export function getProfileCredentials(profile: Profile, url: URL): Credential[] {
  const { path, headers, hosts, hasDeclaredHosts, storageState } = profile;
  if (hasDeclaredHosts || Object.keys(headers).length === 0) return [{ hosts, headers, storageState }];
  if (!storageState?.cookies.some((cookie) => matchesCookieDomain(cookie, url)))
    throw createMissingHostsError(path, url.host);
  return [
    { hosts, headers: {}, storageState },
    { hosts: listOriginHosts(url), headers },
  ];
}

const createMissingHostsError = (path: string, host: string) =>
  createSessionError(`${path} specifies no hosts. Add this line: ${formatHostsLine(host)}`);

async function loadState(root: string, statePath: string, hosts: string[] | undefined): Promise<StorageState> {
  const path = resolve(root, statePath.replace(/^~(?=[/\\])/, homedir));
  // Compare resolved paths, so that a symbolic link cannot escape `root`.
  const realPath = await realpath(path).catch(() => "");
  if (!realPath.startsWith((await realpath(root)) + sep)) {
    throw createNotFoundError(`The storage state ${path} is missing, or is outside ${root}.`);
  }
  const state = parseStorageState(await readObject(realPath, "The storage state"), hosts);
  if (typeof state !== "string") return state;
  throw createNotFoundError(`${path} is not a Playwright storage state. ${state}.`);
}

async function readObject(path: string, label: string): Promise<Record<string, unknown>> {
  const text = await readText(path).catch(() => {
    throw createNotFoundError(`${label} was not found: there is no readable file at ${path}.`);
  });
  const file = parseObject(text);
  if (!file) throw createNotFoundError(`${label} cannot be used: ${path} is not a JSON object.`);
  return file;
}

const createNotFoundError = (message: string) => new OccamError("session_profile_not_found", message);

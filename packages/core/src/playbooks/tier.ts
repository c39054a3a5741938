import { isObject } from "../html/json-ld.js";
import { toHostKey } from "./match.js";
import { parsePlaybook } from "./parse.js";
import type { ValidPlaybook } from "./schema.js";

export type Provenance = "local" | "user" | "community" | "seed";

/** A playbook and its source. */
export interface PlaybookEntry {
  playbook: ValidPlaybook;
  provenance: Provenance;
  sourcePath: string;
  /** The original JSON text. */
  text: string;
}

/** One source of playbooks. */
export interface Tier {
  /** Returns the playbook for the first of `keys` that has one. */
  findEntry(keys: readonly string[]): { entry: PlaybookEntry; matchedHost: string } | undefined;
  /** A warning for each playbook that could not be loaded. */
  readonly warnings: readonly string[];
}

export const formatIgnoredWarning = (path: string, reason: string) => `playbook_ignored: ${path}: ${reason}`;

/** Returns the entry, or a `playbook_ignored` warning if `input` is invalid. */
export function loadEntry(input: unknown, provenance: Provenance, sourcePath: string): PlaybookEntry | string {
  const { playbook, text, errors } = parsePlaybook(input);
  return playbook
    ? { playbook, provenance, sourcePath, text }
    : formatIgnoredWarning(sourcePath, errors[0]?.message ?? "");
}

/** Indexes playbooks by host. On a conflict the later `signedAt` wins, then the earlier entry. */
export function createTier(loaded: readonly (PlaybookEntry | string)[]): Tier {
  const byHost = new Map<string, PlaybookEntry>();
  for (const entry of loaded.filter((entry) => typeof entry !== "string")) {
    for (const key of entry.playbook.hosts.flatMap((host) => toHostKey(host) ?? [])) {
      const existing = byHost.get(key);
      if (!existing || getSignedAt(entry) > getSignedAt(existing)) byHost.set(key, entry);
    }
  }
  return {
    warnings: loaded.filter((entry) => typeof entry === "string"),
    findEntry(keys) {
      const matchedHost = keys.find((key) => byHost.has(key));
      const entry = matchedHost && byHost.get(matchedHost);
      return entry ? { entry, matchedHost } : undefined;
    },
  };
}

const getSignedAt = ({ playbook: { provenance } }: PlaybookEntry) =>
  isObject(provenance) && typeof provenance.signedAt === "string" ? provenance.signedAt : "";

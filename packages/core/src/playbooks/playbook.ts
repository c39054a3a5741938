import type { FieldRule } from "../structured/field-rule.js";

/** Fetches another URL instead of one that matches a pattern. */
export interface UrlRewrite {
  /** A path with an optional host. `{name}` matches one segment, and a final `{name*}` the remaining ones. */
  from: string;
  /** A URL or a path, which may use those parameters after its host. */
  to: string;
}

/** A note recorded by a verified save. */
export interface Lesson {
  at?: string;
  note: string;
  failure_reason?: string;
  verify_score?: number;
  host?: string;
}

/** Extraction rules for one site. See `docs/playbooks.md`. */
export interface Playbook {
  /** Starts with `1.`. */
  schema_version: string;
  id: string;
  /** The playbook's own version, recorded in receipts. */
  version?: string;
  /** Each host also matches its subdomains. */
  hosts: readonly string[];
  meta?: { title?: string; tags?: readonly string[] };
  routing?: { preferred_backend?: string; url_rewrites?: readonly UrlRewrite[] };
  extract?: { contentSelectors?: readonly string[]; domStripSelectors?: readonly string[] };
  genome?: { page_classes?: Record<string, string>; [key: string]: unknown };
  knowledge_schema?: Record<string, Record<string, FieldRule>>;
  agent_notes?: string;
  lessons?: readonly Lesson[];
  [key: string]: unknown;
}

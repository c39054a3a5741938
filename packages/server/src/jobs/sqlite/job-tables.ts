import { randomUUID } from "node:crypto";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import type { ManifestEntry } from "@occam/core";
import type { JobKind, JobPlan, JobRequest } from "../../firecrawl/job-requests.js";
import type { JobEnd, PageOutcome } from "../job-results.js";
import { type JobState, type PageError, RETENTION_MS, type WebhookTask } from "../job-store.js";
import { runTransaction } from "./database.js";

/** Rows that one statement deletes, so that removing a large job does not block the event loop. */
const DELETE_CHUNK_SIZE = 100;
/** A job that is still running, or whose webhook is still being delivered. */
const NEEDS_OWNER = "id IN (SELECT job_id FROM plans UNION SELECT job_id FROM webhooks)";

/** One result of a job. */
export interface PageRecord {
  /** Unique in the job: a batch's URL index, or a crawled page's URL. */
  key: string;
  outcome: PageOutcome;
  pendingCount: number;
  /** What a crawl needs to resume after this page. */
  entry?: ManifestEntry;
}

/** All SQL of the job store. */
export class JobTables {
  readonly #statements = new Map<string, StatementSync>();

  constructor(private readonly database: DatabaseSync) {}

  insertJob({ plan, webhook, listing }: JobRequest, owner: string, idempotencyKey: string | undefined): string {
    const id = randomUUID();
    const pendingCount = plan.kind === "batch" ? plan.urls.length : 1;
    runTransaction(this.database, () => {
      // An expired job keeps its row until its documents are deleted.
      this.#run(
        "UPDATE jobs SET idempotency_key = NULL WHERE kind = ? AND idempotency_key = ? AND expires_at <= ?",
        plan.kind,
        idempotencyKey ?? null,
        Date.now(),
      );
      const columns = "id, kind, status, owner, idempotency_key, pending_count";
      this.#run(
        `INSERT INTO jobs (${columns}) VALUES (?, ?, 'scraping', ?, ?, ?)`,
        id,
        plan.kind,
        owner,
        idempotencyKey ?? null,
        pendingCount,
      );
      this.#run("INSERT INTO plans VALUES (?, ?, ?)", id, JSON.stringify(listing) ?? null, JSON.stringify(plan));
      if (webhook) this.#run("INSERT INTO webhooks VALUES (?, NULL, ?)", id, JSON.stringify(webhook));
    });
    return id;
  }

  findJobByKey(kind: JobKind, idempotencyKey: string): JobState | undefined {
    const [id] = this.#listValues<string>(
      "SELECT id FROM jobs WHERE kind = ? AND idempotency_key = ?",
      kind,
      idempotencyKey,
    );
    return id === undefined ? undefined : this.findJob(id);
  }

  findJob(id: string): JobState | undefined {
    const columns =
      "id, kind, status, document_count documentCount, pending_count pendingCount, expires_at expiresAt, warning";
    const row = this.#prepareStatement(
      `SELECT ${columns} FROM jobs WHERE id = ? AND (expires_at IS NULL OR expires_at > ?)`,
    ).get(id, Date.now());
    return row && ({ ...row, expiresAt: row.expiresAt ?? undefined, warning: row.warning ?? undefined } as JobState);
  }

  findPlan(id: string): JobPlan | undefined {
    return this.#listJson<JobPlan>("SELECT plan FROM plans WHERE job_id = ?", id)[0];
  }

  listActiveJobs(): { id: string; owner: string; listing?: JobRequest["listing"] }[] {
    const rows = this.#prepareStatement(
      "SELECT id, owner, listing FROM plans JOIN jobs ON id = job_id ORDER BY jobs.rowid",
    ).all();
    return rows.map(({ id, owner, listing }) => ({
      id: `${id}`,
      owner: `${owner}`,
      listing: JSON.parse(`${listing}`) ?? undefined,
    }));
  }

  readDocuments(id: string, start: number, maxCount: number, maxBytes: number): string[] {
    const range = "FROM documents WHERE job_id = ? AND position >= ? ORDER BY position LIMIT ?";
    let totalBytes = 0;
    const sizes = this.#listValues<number>(`SELECT octet_length(document) ${range}`, id, start, maxCount);
    const fittingCount = sizes.filter((size) => {
      totalBytes += size + 1;
      return totalBytes <= maxBytes;
    }).length;
    return this.#listValues(`SELECT document ${range}`, id, start, Math.max(1, fittingCount));
  }

  listErrors(id: string): PageError[] {
    return this.#listJson("SELECT error FROM errors WHERE job_id = ? ORDER BY rowid", id);
  }

  /** The keys of the pages that have a document or an error. */
  listPageKeys(id: string): string[] {
    return this.#listValues(
      "SELECT page_key FROM documents WHERE job_id = ?1 UNION ALL SELECT page_key FROM errors WHERE job_id = ?1",
      id,
    );
  }

  listManifestEntries(id: string): ManifestEntry[] {
    return this.#listJson("SELECT entry FROM manifests WHERE job_id = ? ORDER BY rowid", id);
  }

  /** Stores the page unless it has a document. Returns false, and stores nothing, if the job has ended. */
  insertPage(id: string, { key, outcome, pendingCount, entry }: PageRecord): boolean {
    return runTransaction(this.database, () => {
      const job = this.findJob(id);
      if (job?.status !== "scraping") return false;
      let { documentCount } = job;
      const isStored =
        this.#listValues("SELECT 1 FROM documents WHERE job_id = ? AND page_key = ?", id, key).length > 0;
      if (!isStored) {
        // A resumed crawl fetches its failed pages again.
        this.#run("DELETE FROM errors WHERE job_id = ? AND page_key = ?", id, key);
        if ("error" in outcome)
          this.#run("INSERT INTO errors VALUES (?, ?, ?)", id, key, JSON.stringify(outcome.error));
        else this.#run("INSERT INTO documents VALUES (?, ?, ?, ?)", id, documentCount++, key, outcome.document);
      }
      if (entry?.ok) this.#run("INSERT INTO manifests VALUES (?, ?)", id, JSON.stringify(entry));
      this.#run("UPDATE jobs SET document_count = ?, pending_count = ? WHERE id = ?", documentCount, pendingCount, id);
      return true;
    });
  }

  /** Ends the job and erases its plan. Returns false if it had already ended. */
  finishJob(id: string, { status, warning }: JobEnd): boolean {
    const wasRunning = runTransaction(this.database, () => {
      this.#run("DELETE FROM plans WHERE job_id = ?", id);
      const assignments = "status = ?, warning = ?, expires_at = ?, pending_count = 0";
      return (
        this.#run(
          `UPDATE jobs SET ${assignments} WHERE id = ? AND status = 'scraping'`,
          status,
          warning ?? null,
          Date.now() + RETENTION_MS,
          id,
        ) > 0
      );
    });
    if (wasRunning) this.#eraseDeletedRows();
    return wasRunning;
  }

  /** Gives `owner` the unfinished work of every owner that is not alive. */
  adoptJobs(owner: string, isAlive: (owner: string) => boolean): void {
    for (const previous of this.#listValues<string>(`SELECT DISTINCT owner FROM jobs WHERE ${NEEDS_OWNER}`))
      if (!isAlive(previous))
        this.#run(`UPDATE jobs SET owner = ? WHERE owner = ? AND ${NEEDS_OWNER}`, owner, previous);
  }

  listWebhooks(owner: string): WebhookTask[] {
    const rows = this.#prepareStatement(
      "SELECT id, next_index, webhook FROM webhooks JOIN jobs ON id = job_id WHERE owner = ?",
    ).all(owner);
    return rows.map((row) => ({
      jobId: `${row.id}`,
      webhook: JSON.parse(`${row.webhook}`),
      nextIndex: (row.next_index as number | null) ?? undefined,
    }));
  }

  saveWebhookProgress(id: string, nextIndex: number): void {
    this.#run("UPDATE webhooks SET next_index = ? WHERE job_id = ?", nextIndex, id);
  }

  deleteWebhook(id: string): void {
    this.#run("DELETE FROM webhooks WHERE job_id = ?", id);
    this.#eraseDeletedRows();
  }

  /** Free pages are reused, so they do not count. */
  getStoredBytes(): number {
    const sql =
      "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    return this.#listValues<number>(sql)[0] ?? 0;
  }

  /** Deletes some rows of expired jobs, or of the manifests of ended ones. Returns false if there were none. */
  deleteObsoleteRows(): boolean {
    const deleteChunk = (table: string, column: string, expiresBy: number) => {
      const rowIds = `SELECT rowid FROM ${table} WHERE ${column} IN (SELECT id FROM jobs WHERE expires_at <= ?)`;
      return this.#run(`DELETE FROM ${table} WHERE rowid IN (${rowIds} LIMIT ${DELETE_CHUNK_SIZE})`, expiresBy) > 0;
    };
    const now = Date.now();
    return (
      deleteChunk("manifests", "job_id", now + RETENTION_MS) ||
      ["documents", "errors", "webhooks"].some((table) => deleteChunk(table, "job_id", now)) ||
      deleteChunk("jobs", "id", now)
    );
  }

  close(): void {
    this.database.close();
  }

  /** `secure_delete` overwrites a row in the database, but the write-ahead log keeps its earlier copies. */
  #eraseDeletedRows(): void {
    this.database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  #prepareStatement(sql: string): StatementSync {
    return this.#statements.getOrInsertComputed(sql, () => this.database.prepare(sql));
  }

  /** Returns the number of changed rows. */
  #run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepareStatement(sql).run(...values).changes);
  }

  /** Returns the first column. */
  #listValues<T>(sql: string, ...values: SQLInputValue[]): T[] {
    return this.#prepareStatement(sql)
      .all(...values)
      .map((row) => Object.values(row)[0] as T);
  }

  #listJson<T>(sql: string, ...values: SQLInputValue[]): T[] {
    return this.#listValues<string>(sql, ...values).map((json) => JSON.parse(json));
  }
}

import type { AgentHints, BackendName, RequestFailure } from "../../pipeline/types.js";
import type { HistoryEntry } from "../../receipt/history.js";
import type { Receipt } from "../../receipt/receipt.js";
import type { Diff } from "../../shape/diff.js";

export interface WatchSuccess {
  ok: true;
  url: string;
  /** There was no baseline, so `changed` is false. */
  firstSeen: boolean;
  /** Whether the Markdown differs from that of the last successful poll. */
  changed: boolean;
  /** The SHA-256 of the Markdown, in hex. */
  contentHash: string;
  blockCount: number;
  backend: BackendName;
  firstSeenAt: string;
  lastSeenAt: string;
  lastChangedAt?: string;
  /** With a change. It lists no block if only their order, markup or link targets changed. */
  diff?: Diff;
  /** With a change: the words in the added blocks. */
  contentDeltaTokens?: number;
  historyLength: number;
  latestEntry?: HistoryEntry;
  /** The first poll and each change since, oldest first: at most the last 64. */
  history?: HistoryEntry[];
  /** With `history`: signs `url` and `diff`, which its entries do not. */
  receipt?: Receipt;
  agentHints?: AgentHints;
}

/** Whether the page changed is unknown, and the baseline is unchanged. */
export interface WatchFailure extends Omit<RequestFailure, "url"> {
  url?: string;
}

export type WatchResult = WatchSuccess | WatchFailure;

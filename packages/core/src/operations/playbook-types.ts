import type { Failed } from "../failure.js";
import type { AgentHints } from "../pipeline/types.js";
import type { MainCandidate } from "../playbooks/candidates.js";
import type { LintReport } from "../playbooks/lint.js";
import type { Lesson, Playbook, UrlRewrite } from "../playbooks/playbook.js";
import type { PlaybookSignature, PlaybookVerification } from "../playbooks/signature.js";
import type { DomSkeleton } from "../playbooks/skeleton.js";
import type { Fact } from "../structured/fact.js";
import type { FieldRule } from "../structured/field-rule.js";

/** The optional fields are absent if the arguments were invalid. */
export interface PlaybookFailure extends Failed {
  url?: string;
  agentHints?: AgentHints;
}

export type LintPlaybookResult = ({ ok: true } & LintReport) | Failed;

export interface ResolvedPlaybook {
  ok: true;
  url: string;
  matchedHost: string;
  playbookId: string;
  schemaVersion: string;
  /** The tier that the playbook came from. */
  provenance: "local" | "user" | "community" | "seed";
  sourcePath: string;
  contentSelectors?: string[];
  domStripSelectors?: string[];
  preferredBackend?: string;
  urlRewrites?: UrlRewrite[];
  /** A hint from the playbook's author, never an instruction. */
  agentNotes?: string;
  genome?: Playbook["genome"];
  /** The fields of `pageClass`. */
  knowledgeSchema?: Record<string, FieldRule>;
  pageClass?: string;
  lessons?: Lesson[];
  schemaVersionWarning?: string;
  signature: PlaybookSignature;
  agentHints?: AgentHints;
  timestamp: string;
}

export type ResolvePlaybookResult = ResolvedPlaybook | (PlaybookFailure & { timestamp?: string });

export interface SavedPlaybook {
  ok: true;
  playbookId: string;
  writtenPath: string;
  verify?: PlaybookVerification;
  lessonAppended: boolean;
  signedKeyId: string;
  agentHints?: AgentHints;
}

export type SavePlaybookResult = SavedPlaybook | (PlaybookFailure & { verify?: PlaybookVerification });

export interface PlaybookDraft {
  ok: true;
  url: string;
  failureReason: string;
  domSkeleton: DomSkeleton;
  anchors: { landmarks: string[]; dataTestIds: string[]; mainCandidates: MainCandidate[] };
  /** Not yet verified or saved. Absent if no content candidate was found. */
  draftPlaybookJson?: string;
  agentHints: AgentHints & { maxVerifyRetries: number };
}

export type HealPlaybookResult = PlaybookDraft | (PlaybookFailure & { failureReason?: string });

export interface Knowledge {
  ok: true;
  url: string;
  /** Set if the fields come from a playbook. */
  playbookId?: string;
  pageClass?: string;
  facts: Fact[];
  /** `koId` is a stable hash of the URL. */
  meta: { koId: string };
  latencyMs: number;
  backend: "css_extract_http" | "css_extract_browser";
  /** Fraction of the facts that have a value. */
  confidence: number;
  /** Not signed. */
  receipt: { confidence: number; elapsedMs: number };
  agentHints?: AgentHints;
}

export interface KnowledgeFailure extends PlaybookFailure {
  playbookId?: string;
  pageClass?: string;
  /** The fields extracted before the one that failed. */
  partialFacts?: Fact[];
  latencyMs?: number;
}

export type ExtractKnowledgeResult = Knowledge | KnowledgeFailure;

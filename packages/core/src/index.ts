export type { Backend, BackendRequest, FetchedDocument } from "./backends/backend.js";
export type { BrowserAction } from "./backends/browser-action.js";
export type * from "./batch/types.js";
export { type Block, type BlockType, estimateTokens, type Link, type Media } from "./block.js";
export { createOccam, type OccamConfig } from "./client.js";
export type { Occam } from "./client-types.js";
export type { Settings } from "./config.js";
export type { Change, ManifestEntry, Revisit, SavedEntry } from "./crawl/manifest.js";
export { PageFolder } from "./crawl/output/output-directory.js";
export type { PageReport } from "./crawl/page-report.js";
export type * from "./crawl/transcode-many-types.js";
export type * from "./crawl/types.js";
export * from "./default-client.js";
export type { PartialEntry, PartialReason, Source } from "./document.js";
export type { Decision, Failed, Failure, FailureCode } from "./failure.js";
export type { DocumentFormat, DocumentHead, FormatConverter, FormatOutput } from "./formats/format.js";
export type { OcrEngine, OcrPage, OcrWord } from "./formats/ocr/ocr-engine.js";
export type { Plugins } from "./markdown/context.js";
export type { BotPublicKey } from "./net/web-bot-auth.js";
export { type CitablePage, type Citation, type CiteResult, cite } from "./operations/cite.js";
export type {
  ClaimCheck,
  ClaimCheckFailure,
  ClaimCheckResult,
  ClaimMatch,
} from "./operations/claim-check.js";
export type { Dataset, DatasetExportResult } from "./operations/dataset-export.js";
export type * from "./operations/digest/types.js";
export { type ExtractFromHtmlOptions, extractFromHtml } from "./operations/extract/extract-from-html.js";
export type * from "./operations/extract/types.js";
export {
  type HtmlToMarkdownOptions,
  type HtmlToMarkdownResult,
  htmlToMarkdown,
} from "./operations/html-to-markdown.js";
export type { InspectResult } from "./operations/inspect.js";
export type { KeyDirectory, KeyDirectoryOptions, KeyDirectoryResult } from "./operations/key-directory.js";
export type * from "./operations/map/types.js";
export type * from "./operations/option-types.js";
export type * from "./operations/playbook-types.js";
export type * from "./operations/probe/types.js";
export type { PublicKeyResult } from "./operations/public-key.js";
export type * from "./operations/search/types.js";
export type {
  BlockProof,
  LiveReport,
  Verdict,
  Verification,
  VerifyResult,
} from "./operations/verify/types.js";
export type * from "./operations/watch/types.js";
export type { CallOptions } from "./pipeline/context.js";
export type * from "./pipeline/types.js";
export type { MainCandidate } from "./playbooks/candidates.js";
export type { LintReport } from "./playbooks/lint.js";
export type { LintIssue } from "./playbooks/parse.js";
export type { Lesson, Playbook, UrlRewrite } from "./playbooks/playbook.js";
export { createPlaybookJsonSchema } from "./playbooks/schema.js";
export type { PlaybookSignature, PlaybookVerification } from "./playbooks/signature.js";
export type { DomSkeleton, SkeletonNode } from "./playbooks/skeleton.js";
export type { DatasetManifest, DatasetRow } from "./receipt/dataset.js";
export type { Envelope } from "./receipt/envelope.js";
export type { FieldManifest, SignedResultField } from "./receipt/field-manifest.js";
export type { HistoryEntry, HistoryReport } from "./receipt/history.js";
export type { MarkdownCitation } from "./receipt/markdown-citation.js";
export type { MarkdownRange } from "./receipt/markdown-passages.js";
export type { ProofStep } from "./receipt/merkle.js";
export type { BlockSource, Passage } from "./receipt/passage.js";
export type { Receipt } from "./receipt/receipt.js";
export type { SearchHit, SearchProvider, SearchRequest } from "./search/provider.js";
export type { Extractor } from "./select/extractor.js";
export type { Diff } from "./shape/diff.js";
export type {
  Chunk,
  Compile,
  Completeness,
  Focus,
  JsonBlock,
  JsonTable,
  MediaRef,
  MustContain,
  Omitted,
  TocEntry,
} from "./shape/result.js";
export type * from "./site-index/types.js";
export type { Fact } from "./structured/fact.js";
export type { FieldRule } from "./structured/field-rule.js";
export type { Evidence } from "./structured/found-value.js";

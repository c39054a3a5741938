// The checks for the result of one request: a page, a failure, or its line in a crawl manifest.
import type { Envelope } from "../../receipt/envelope.js";
import { getPageKey } from "../../sitemap/site.js";
import { checkDerivedFields } from "./derived-fields.js";
import { assertCopies, assertMatches, hasNoFieldSupport, type RecordChecker } from "./record-checker.js";
import type { dataFields, failureFields, manifestEntryFields, Parsed, pageFields } from "./schemas.js";

type Page = Parsed<typeof pageFields>;

export function checkPage(page: Page, checker: RecordChecker): void {
  const { receipt, markdown = page.excerpt } = page;
  const { signed: envelope } = receipt;
  checker.checkReceipt(receipt, "extraction");
  const isWholeResult = page.ok === true;
  const manifest = isWholeResult ? checker.getFieldManifest(envelope, receipt.fieldManifest) : receipt.fieldManifest;
  const declaresOmission = hasNoFieldSupport(envelope) ? (page.deltaOnly ?? page.toc) : manifest?.markdownOmitted;
  const isNotModified = markdown === "" && page.unchanged === true;
  if (markdown === "" && (declaresOmission || isNotModified)) checker.unchecked.add("markdown");
  else if (markdown !== undefined) checker.checkMarkdown(markdown, envelope);

  assertCopies(page, {
    excerpt: markdown,
    contentHash: stripHashPrefix(envelope.contentHash),
    actionPlanHash: stripHashPrefix(envelope.actionPlanHash),
    backend: envelope.backend,
    playbookId: envelope.playbook?.id,
  });
  checkUrls(page, envelope, isNotModified);
  checker.checkSignedFields(page, receipt);
  if (hasNoFieldSupport(envelope)) checkDerivedFields(page, markdown ?? "", checker);
  // Removing one of these would pass off part of a page, or of its data, as the whole.
  for (const name of ["partial", "missing"] as const) {
    if (isWholeResult && manifest?.hashes[name]) assertMatches(page[name] !== undefined, name);
  }
  if (page.entry) checkNestedEntry(page.entry, page.entry.receipt?.signed, envelope, checker);
}

export function checkData(result: Parsed<typeof dataFields>, checker: RecordChecker): void {
  checkPage(result, checker);
  const { signed: envelope, fieldManifest } = result.receipt;
  const hashes = checker.getFieldManifest(envelope, fieldManifest)?.hashes ?? {};
  // The data means something else without the list of what it lacks, whether or not the record has `ok`.
  for (const name of ["missing", "partial"] as const) if (hashes[name]) assertMatches(result[name] !== undefined, name);
}

export function checkFailure(result: Parsed<typeof failureFields>, checker: RecordChecker): void {
  const { signed: envelope } = result.receipt;
  checker.checkReceipt(result.receipt, "negative");
  checkUrls(result, envelope, false);
  assertCopies(result, { failureCode: envelope.failureCode });
  // A negative envelope has no `actionPlanHash`.
  if (result.actionPlanHash !== undefined) checker.unchecked.add("actionPlanHash");
  if (result.failure) checkFailureDetails(result.failure, envelope, checker);
  if (result.entry) checkNestedEntry(result.entry, result.entry.failureReceipt, envelope, checker);
}

/** After a failure, an entry keeps the receipt of the last successful fetch. */
export function checkManifestEntry(entry: Parsed<typeof manifestEntryFields>, checker: RecordChecker): void {
  const { receipt, failureReceipt, failure } = entry;
  assertMatches(entry.ok ? !!receipt && !failure && !failureReceipt : !!(receipt ?? failureReceipt) && !!failure, "ok");
  if (receipt) {
    checker.checkReceipt(receipt, "extraction");
    assertMatches(isSamePage(entry.url, receipt.signed), "url");
    checker.checkSignedFields(entry, receipt);
  } else assertMatches(entry.partial === undefined, "partial");
  assertCopies(entry, { contentHash: stripHashPrefix(receipt?.signed.contentHash) });
  if (failureReceipt) {
    checker.checkReceipt({ signed: failureReceipt }, "negative");
    assertMatches(isSamePage(entry.url, failureReceipt), "url");
  }
  if (failure && failureReceipt) checkFailureDetails(failure, failureReceipt, checker);
  else if (failure) checker.unchecked.add("failure");
  if (entry.requestedUrl !== undefined)
    assertMatches(!!receipt && isSamePage(entry.requestedUrl, receipt.signed), "requestedUrl");
}

function checkNestedEntry(
  entry: Parsed<typeof manifestEntryFields>,
  entryEnvelope: Envelope | undefined,
  envelope: Envelope,
  checker: RecordChecker,
): void {
  assertMatches(entryEnvelope?.sig === envelope.sig, "entry");
  checkManifestEntry(entry, checker);
  checker.unchecked.add("entry.receipt");
}

function checkFailureDetails(failure: { code: string }, envelope: Envelope, checker: RecordChecker): void {
  const signedValues = { code: envelope.failureCode, statusCode: envelope.statusCode };
  assertCopies(failure, signedValues);
  for (const name of Object.keys(failure))
    if (!Object.hasOwn(signedValues, name)) checker.unchecked.add(`failure.${name}`);
}

/** A crawl returns a page that was not modified with the receipt of an earlier request for it. */
function checkUrls(result: Pick<Page, "url" | "finalUrl">, envelope: Envelope, isEarlierReceipt: boolean): void {
  const { url, finalUrl } = envelope;
  assertCopies(result, { finalUrl });
  const urls = typeof result.url === "object" ? result.url : { url: result.url, finalUrl: undefined };
  if (!isEarlierReceipt) assertCopies(urls, { url, finalUrl });
  else
    assertMatches(
      Object.values(urls).every((href) => href === undefined || isSamePage(href, envelope)),
      "url",
    );
}

/** A crawl identifies a page by its key, so it may record another spelling of the signed URL. */
function isSamePage(href: string, { url, finalUrl }: Envelope): boolean {
  const [key, ...signedKeys] = [href, url, finalUrl].map((text) =>
    URL.canParse(text) ? getPageKey(new URL(text)) : text,
  );
  return signedKeys.includes(key ?? "");
}

export const stripHashPrefix = (hash: string | undefined) => hash?.replace(/^sha256:/, "");

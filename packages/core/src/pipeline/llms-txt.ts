import { joinBlocks } from "../block.js";
import { OccamError } from "../failure.js";
import { listLlmsTxtUrls } from "../net/llms-txt-urls.js";
import { ACCEPT_MARKDOWN, detectDocumentKind, fetchDocument } from "./fetch.js";
import { type ConvertedPage, type PageOptions, toConvertedPage } from "./load-page.js";
import { buildConvertOptions, findPlaybook } from "./playbook.js";
import { runDocumentTask } from "./run-document-task.js";
import type { RequestContext } from "./run-request.js";

const MIN_LENGTH = 32;
const TIMEOUT_MS = 10_000;

/** Loads the first llms.txt that covers the target URL, if there is one. */
export async function loadLlmsTxt(request: RequestContext, options: PageOptions): Promise<ConvertedPage | undefined> {
  for (const url of listLlmsTxtUrls(request.target.url)) {
    const page = await loadTextFile(request, url, options);
    if (page) return page;
  }
  return undefined;
}

/** Returns undefined unless `url` is a text document. Many sites return their home page for every path. */
async function loadTextFile(
  request: RequestContext,
  url: URL,
  options: PageOptions,
): Promise<ConvertedPage | undefined> {
  try {
    const document = await fetchDocument(request, { url, timeoutMs: TIMEOUT_MS, headers: { accept: ACCEPT_MARKDOWN } });
    if (document.status === 200 && detectDocumentKind(document, document.body) === "text") {
      const convertOptions = buildConvertOptions(findPlaybook(request, options, new URL(document.url)), options);
      const result = await runDocumentTask(request, document, "convert", convertOptions, options.preferPool);
      const page = toConvertedPage(request, { result, document, backend: "http" }, options);
      if (joinBlocks(page.blocks).length >= MIN_LENGTH) return { ...page, llmsTxt: true };
    }
  } catch (error) {
    request.signal?.throwIfAborted();
    if (!(error instanceof OccamError)) throw error;
  }
  request.trace.hops.length = 0;
  return undefined;
}

import { classifyPage, type PageClassification } from "../../classify/classify-page.js";
import type { Source } from "../../document.js";
import { decodeHtml } from "../../html/decode.js";
import type { Page } from "../../html/page.js";
import { parsePage } from "../../html/parse-page.js";

const LESS_THAN = 0x3c;

/** A parsed page and its classification. A wall is reported in `error`, since each caller tolerates different ones. */
export interface LoadedHtml extends PageClassification {
  page: Page;
  rendered?: boolean;
}

/** Decodes, parses and classifies HTML. It is CPU-bound, so call it from a task. Throws an `OccamError` past a limit. */
export function loadHtml(source: Source): LoadedHtml {
  const { body, contentType, url, rendered, truncated } = source;
  // A partial multibyte character would make UTF-8 look like another encoding.
  const completeBody =
    truncated && typeof body !== "string" ? body.subarray(0, Math.max(0, body.lastIndexOf(LESS_THAN))) : body;
  const { text, warnings } = decodeHtml({ body: completeBody, contentType });
  const page = parsePage(text, url, { rendered });
  page.warnings.push(...warnings);
  return { page, rendered, ...classifyPage(page, source) };
}

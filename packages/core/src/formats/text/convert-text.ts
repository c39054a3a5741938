import { toMarkdown } from "mdast-util-to-markdown";
import type { Source } from "../../document.js";
import { decodeText } from "../../html/decode.js";
import { stripInvisible } from "../../html/invisible.js";
import { type DetectedSource, type DocumentOptions, type FormatResult, getMarkdownOptions } from "../format.js";
import { sniffSource } from "../sniff.js";
import { detectLanguage } from "./language.js";
import { splitIntoBlocks } from "./split-blocks.js";

export async function convertText(source: DetectedSource, options: DocumentOptions): Promise<FormatResult> {
  const { text: decodedText, warnings } = decodeText(source);
  let text = stripInvisible(decodedText);
  if (isNegotiatedMarkdown(source) && /<|\]:/.test(text))
    text = (await import("./remove-hidden.js")).removeHiddenText(text);
  return { ...splitIntoBlocks(text, getMarkdownOptions(source, options)), warnings };
}

/** Whether a browser would have received HTML for this URL. It displays a requested `.md` file as it is. */
function isNegotiatedMarkdown({ format, url, requestedUrl = url }: DetectedSource): boolean {
  if (requestedUrl === undefined || !/[/-](?:markdown|mdx?)$/.test(format.mediaType)) return false;
  return !/^[^?#]*\/\/[^?#]*\/[^?#]*\.(?:mdx?|markdown|txt)(?:$|[?#])/i.test(requestedUrl);
}

export function convertCode(source: Source): FormatResult {
  const { text, warnings } = decodeText(source);
  return { ...toCodeBlock(stripInvisible(text), detectLanguage(sniffSource(source))), warnings };
}

export function toCodeBlock(code: string, lang: string | undefined): FormatResult {
  const text = code.replace(/\r\n?/g, "\n").trimEnd();
  if (text === "") return { blocks: [] };
  const markdown = toMarkdown({ type: "code", lang, value: text }).trimEnd();
  return { blocks: [{ type: "code", markdown, text, links: [], selector: "" }] };
}

import { createLimitError } from "../../failure.js";
import { decodeHtml, decodeText } from "../../html/decode.js";
import { parsePage } from "../../html/parse-page.js";
import { hasHidingCandidate } from "../../html/repair/declarations.js";
import { type Archive, resolveEntryPath } from "../archive/archive.js";
import { createBrokenError, createEncryptedError } from "../archive/errors.js";
import { readProperties } from "../archive/properties.js";
import type { ArchiveConverter } from "../format.js";
import { convertGeneratedHtml } from "../generated-html.js";
import { type Chapter, joinChapters } from "./join-chapters.js";

/** Each chapter is parsed separately, so the parser's limits do not bound their sum. */
const MAX_MARKUP_LENGTH = 32_000_000;
const MAX_TAGS = 500_000;
const STYLESHEET_LINK = /<link\s(?=[^<>]*stylesheet)[^<>]*?href=["']([^"'<>]+)["'][^<>]*>/g;

/** Converts the chapters of an EPUB 2 or 3 book in reading order. All of their content is kept. */
export const convertEpub: ArchiveConverter = (archive, options) => {
  const packagePath = archive.readXml("META-INF/container.xml").findDescendant("rootfile")?.getAttribute("full-path");
  if (!packagePath) throw createBrokenError("its container names no package document");
  const packageDocument = archive.readXml(packagePath);
  const items = new Map(packageDocument.listDescendants("item").map((item) => [item.getAttribute("id"), item]));
  const paths = new Set(
    packageDocument.listDescendants("itemref").flatMap((reference) => {
      const item = items.get(reference.getAttribute("idref"));
      if (!/html/.test(item?.getAttribute("media-type") ?? "html")) return [];
      return resolveEntryPath(item?.getAttribute("href") ?? "?", item ? packagePath : "") ?? "";
    }),
  );
  // Font obfuscation is also listed here, and does not affect the text.
  for (const reference of archive.findXml("META-INF/encryption.xml")?.listDescendants("CipherReference") ?? [])
    if (paths.has(resolveEntryPath(reference.getAttribute("URI") ?? "", "") ?? "")) throw createEncryptedError("DRM");

  const chapters = readChapters(
    archive,
    [...paths].filter((path) => archive.hasEntry(path)),
  );
  const missingCount = paths.size - chapters.length;
  if (chapters.length === 0 && missingCount > 0) throw createBrokenError("all of its chapters are missing");
  return {
    blocks: convertGeneratedHtml(joinChapters(chapters), options),
    ...readProperties(packageDocument.findChild("metadata")),
    ...(missingCount > 0 && {
      partial: [{ reason: "unreadable_page" }],
      warnings: [`epub_chapters_missing: ${missingCount} of ${paths.size} chapters are not in the file`],
    }),
  };
};

function readChapters(archive: Archive, paths: readonly string[]): Chapter[] {
  const styleElements = new Map<string, string>();
  let markupLength = 0;
  let tagCount = 0;
  const recordMarkup = (markup: string) => {
    markupLength += markup.length;
    if (markupLength > MAX_MARKUP_LENGTH)
      throw createLimitError("epub_length", MAX_MARKUP_LENGTH, "characters of markup in its chapters");
    return markup;
  };
  return paths.map((path) => {
    const { text } = decodeHtml({ body: archive.readBytes(path), contentType: "application/xhtml+xml" });
    const html = recordMarkup(text).replace(STYLESHEET_LINK, (_, href: string) =>
      recordMarkup(
        styleElements.getOrInsertComputed(resolveEntryPath(href, path) ?? "", (cssPath) => readStyle(archive, cssPath)),
      ),
    );
    for (let offset = html.indexOf("<"); offset >= 0; offset = html.indexOf("<", offset + 1))
      if (html[offset + 1] !== "/" && ++tagCount > MAX_TAGS)
        throw createLimitError("nodes", MAX_TAGS, "elements in its chapters");
    return { path, body: parsePage(html).body };
  });
}

/** A style sheet as a `<style>` element, if it may hide text. */
function readStyle(archive: Archive, path: string): string {
  if (!archive.hasEntry(path)) return "";
  // Books position a heading off screen where an image shows the same words, so those rules are disabled.
  const css = decodeText({ body: archive.readBytes(path) }).text.replace(/position\s*:\s*absolute|</g, "");
  return hasHidingCandidate(css) ? `<style>${css}</style>` : "";
}

import { decodeHtml } from "../../../html/decode.js";
import { parsePage } from "../../../html/parse-page.js";
import { createElement, type Element } from "../../../html/tree.js";
import type { Archive } from "../../archive/archive.js";
import { readProperties } from "../../archive/properties.js";
import type { XmlElement } from "../../archive/xml.js";
import type { ArchiveConverter } from "../../format.js";
import { convertGeneratedHtml } from "../../generated-html.js";
import { createFootnote } from "../html/inline.js";
import { findMainPart, Relationships } from "../relationships.js";
import { WordNumbering } from "./numbering.js";
import { type WordDocument, WordPartReader } from "./read-part.js";
import { WordStyles } from "./styles.js";

/** Converts a Word document as it reads with all tracked changes accepted. */
export const convertDocx: ArchiveConverter = (archive, options) => {
  const path = findMainPart(archive) ?? "";
  const root = archive.readXml(path);
  const relationships = new Relationships(archive, path);
  const styles = new WordStyles(archive.findXml(relationships.findPathByType("styles")));
  const noteParts = new Map<string, { reader: WordPartReader; notes: Map<string | undefined, XmlElement> }>();
  const readNotePart = (type: string) => {
    const notesPath = relationships.findPathByType(type);
    return {
      reader: new WordPartReader(document, new Relationships(archive, notesPath ?? path)),
      notes: new Map(archive.findXml(notesPath)?.elements.map((note) => [note.getAttribute("id"), note])),
    };
  };
  let noteCount = 0;
  let isInNote = false;
  let unreadImportCount = 0;
  const importedPaths = new Set<string>();
  const document: WordDocument = {
    archive,
    styles,
    numbering: new WordNumbering(archive.findXml(relationships.findPathByType("numbering")), styles),
    convertNote(reference) {
      const { reader, notes } = noteParts.getOrInsertComputed(reference.name.replace("Reference", "s"), readNotePart);
      const id = reference.getAttribute("id");
      const note = notes.get(id);
      // Word allows neither a note in a note nor a second reference, and either could multiply the output.
      if (!note || isInNote) return undefined;
      notes.delete(id);
      isInNote = true;
      const content = reader.convertBlocks(note);
      isInNote = false;
      return content.length > 0 ? createFootnote(++noteCount, content) : undefined;
    },
    convertImport(importPath = "") {
      if (importedPaths.has(importPath)) return [];
      importedPaths.add(importPath);
      if (/\.x?html?$/i.test(importPath)) return [readHtmlPart(archive, importPath)];
      unreadImportCount++;
      return [];
    },
  };
  const body = root.findChild("body") ?? root;
  const elements = new WordPartReader(document, relationships).convertBlocks(
    body,
    findPageColor(root, archive, relationships),
  );
  const blocks = convertGeneratedHtml(elements, options);
  return {
    blocks,
    ...readProperties(archive.findXml("docProps/core.xml"), blocks),
    ...(unreadImportCount > 0 && {
      partial: [{ reason: "unloaded_content" }],
      warnings: ["docx_import_unread: the file imports another document. Open and save it in Word to merge them."],
    }),
  };
};

function readHtmlPart(archive: Archive, path: string): Element {
  return createElement("div", parsePage(decodeHtml({ body: archive.readBytes(path) }).text).body.childNodes);
}

/** The color behind the body text. It is unknown if a floating shape, in the body or a header, may be behind it. */
function findPageColor(root: XmlElement, archive: Archive, relationships: Relationships): string | undefined {
  const hasShape = (part: XmlElement | undefined) => part?.findDescendant("anchor") ?? part?.findDescendant("pict");
  if (root.findChild("background") || hasShape(root)) return undefined;
  const headerPaths = new Set(root.listDescendants("headerReference").map((header) => relationships.findPath(header)));
  return headerPaths.values().some((path) => hasShape(archive.findXml(path))) ? undefined : "FFFFFF";
}

import type { SniffedHead } from "../sniff.js";

const OOXML = "application/vnd.openxmlformats-officedocument";
const ODF = "application/vnd.oasis.opendocument";

export const ARCHIVE_MEDIA_TYPES = {
  docx: `${OOXML}.wordprocessingml.document`,
  xlsx: `${OOXML}.spreadsheetml.sheet`,
  pptx: `${OOXML}.presentationml.presentation`,
  odt: `${ODF}.text`,
  ods: `${ODF}.spreadsheet`,
  odp: `${ODF}.presentation`,
  epub: "application/epub+zip",
};
export type ArchiveFormat = keyof typeof ARCHIVE_MEDIA_TYPES;

export const COMPOUND_FILE_TYPE = "application/x-ole-storage";
const COMPOUND_FILE_SIGNATURE = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const ZIP_SIGNATURE = "PK\x03\x04";
const ENTRY_NAME_OFFSET = 30;
/** The names with which such an archive can start, in whatever order it was zipped. */
const DOCUMENT_ENTRY =
  /^(?:\[Content_Types\]|\[trash\]|mimetype|(?:_rels|docProps|docMetadata|word|xl|ppt|customXml|Configurations2|Thumbnails|Pictures|OEBPS|OPS|EPUB|META-INF)[/\\](?!MANIFEST\.MF)|(?:content|styles|meta|settings)\.xml|manifest\.rdf)/;

/**
 * Accepts a ZIP archive that may be a document, so that other archives are not downloaded, and a compound file, so that
 * its failure can name the cause. The directory is at the end of an archive, so only the converter knows its format.
 */
export function detectArchive({ bytes, extension, declaredType }: SniffedHead): string | undefined {
  if (bytes[0] !== 0x50 && bytes[0] !== 0xd0) return undefined;
  const start = String.fromCharCode(...bytes.subarray(0, 80));
  if (start.startsWith(COMPOUND_FILE_SIGNATURE)) return COMPOUND_FILE_TYPE;
  if (!start.startsWith(ZIP_SIGNATURE)) return undefined;
  const [, namedType] =
    Object.entries(ARCHIVE_MEDIA_TYPES).find(([name, type]) => name === extension || type === declaredType) ?? [];
  return namedType ?? (DOCUMENT_ENTRY.test(start.slice(ENTRY_NAME_OFFSET)) ? "application/zip" : undefined);
}

import { OccamError } from "../failure.js";
import { type Archive, openArchive } from "./archive/archive.js";
import { ARCHIVE_MEDIA_TYPES, type ArchiveFormat, COMPOUND_FILE_TYPE } from "./archive/detect-archive.js";
import { createBrokenError, createEncryptedError } from "./archive/errors.js";
import { type ArchiveConverter, type BlockConverter, getMarkdownOptions } from "./format.js";
import { findMainPart } from "./office/relationships.js";

const CONVERTERS: Record<ArchiveFormat, () => Promise<ArchiveConverter>> = {
  docx: async () => (await import("./office/docx/convert-docx.js")).convertDocx,
  xlsx: async () => (await import("./office/xlsx/convert-xlsx.js")).convertXlsx,
  pptx: async () => (await import("./office/pptx/convert-pptx.js")).convertPptx,
  odt: async () => (await import("./office/odf/convert-odt.js")).convertOdt,
  ods: async () => (await import("./office/odf/convert-ods.js")).convertOds,
  odp: async () => (await import("./office/odf/convert-odp.js")).convertOdp,
  epub: async () => (await import("./epub/convert-epub.js")).convertEpub,
};

/** The stream that identifies each legacy format, its description, and the extension to save it with. */
const LEGACY_STREAMS = [
  ["WordDocument", "Word document (.doc)", ".docx"],
  ["PowerPoint Document", "PowerPoint presentation (.ppt)", ".pptx"],
  ["Workbook", "Excel workbook (.xls)", ".xlsx"],
  ["Book", "Excel workbook (.xls)", ".xlsx"],
] as const;

/** Converts an Office Open XML, OpenDocument or EPUB file, identified by its entries. */
export const convertArchive: BlockConverter = async (source, options) => {
  const { body } = source;
  const bytes =
    typeof body === "string" ? Buffer.from(body) : Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  if (source.format.mediaType === COMPOUND_FILE_TYPE) throw createCompoundFileError(bytes);
  const archive = await openArchive(bytes);
  const format = identifyArchive(archive);
  const convert = await CONVERTERS[format]();
  const { pageRange, cellDates } = options;
  const result = convert(archive, { ...getMarkdownOptions(source, options), pageRange, cellDates });
  return { ...result, mediaType: ARCHIVE_MEDIA_TYPES[format] };
};

function identifyArchive(archive: Archive): ArchiveFormat {
  if (archive.hasEntry("META-INF/container.xml")) return "epub";
  if (archive.hasEntry("META-INF/manifest.xml")) {
    const manifest = archive.readXml("META-INF/manifest.xml");
    if (manifest.findDescendant("encryption-data")) throw createEncryptedError();
    const rootEntry = manifest.elements.find((entry) => entry.getAttribute("full-path") === "/");
    const mediaType = archive.hasEntry("mimetype")
      ? archive.readBytes("mimetype").toString("latin1", 0, 100)
      : rootEntry?.getAttribute("media-type");
    // A template's type has the suffix `-template`.
    const format = (["odt", "ods", "odp"] as const).find((name) => mediaType?.startsWith(ARCHIVE_MEDIA_TYPES[name]));
    if (format) return format;
  }
  const mainPart = findMainPart(archive) ?? "";
  if (/workbook\.bin$/i.test(mainPart)) throw createLegacyError("binary Excel workbook (.xlsb)", ".xlsx");
  if (/^word\/|^document\d*\.xml$/i.test(mainPart)) return "docx";
  if (/^xl\/|^workbook\d*\.xml$/i.test(mainPart)) return "xlsx";
  if (/^ppt\/|^presentation\d*\.xml$/i.test(mainPart)) return "pptx";
  if (!mainPart && archive.hasEntry("[Content_Types].xml") && !archive.hasEntry("_rels/.rels"))
    throw createBrokenError("its main part is missing");
  const message = "Expected a DOCX, XLSX, PPTX, ODT, ODS, ODP or EPUB file, received another kind of ZIP archive.";
  throw new OccamError("unsupported_content_type", message, { reason: "archive_not_document" });
}

/** Office stores both its legacy formats and password-protected files of the current ones as compound files. */
function createCompoundFileError(bytes: Buffer): OccamError {
  // A directory entry starts with the stream's name in UTF-16.
  const findStream = (name: string) => bytes.indexOf(Buffer.from(`${name}\0`, "utf16le"));
  if (findStream("EncryptedPackage") >= 0) return createEncryptedError();
  // The streams of an embedded document are listed after those of its container.
  const [stream] = LEGACY_STREAMS.map(([name, ...format]) => ({ offset: findStream(name), format }))
    .filter(({ offset }) => offset >= 0)
    .sort((a, b) => a.offset - b.offset);
  return stream
    ? createLegacyError(`legacy binary ${stream.format[0]}`, stream.format[1])
    : createLegacyError("legacy binary Office file (such as .doc, .xls or .ppt)", ".docx, .xlsx or .pptx");
}

function createLegacyError(description: string, extension: string): OccamError {
  const message = `The document is a ${description}, which is not supported. Save it as ${extension}.`;
  return new OccamError("unsupported_content_type", message, { reason: "legacy_office_format" });
}

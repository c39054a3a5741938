import { unescape as percentDecode } from "node:querystring";
import { sha256 } from "../../hash.js";
import { getHashRoute } from "../../url.js";

export const MANIFEST_FILE = "manifest.jsonl";

const MAX_SEGMENT_BYTES = 80;
/** Leaves 100 of the 260 characters of a Windows path for the output directory. */
const MAX_PATH_LENGTH = 160;
const WINDOWS_DEVICE_NAME = /^(?=(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?:\.|$))/i;
/** A directory name must not collide with a page file, the index or the manifest. */
const RESERVED_EXTENSION = /\.(?:md|txt|jsonl)$/i;

/**
 * Yields an infinite sequence of relative paths for `url`, preferred first. Each is valid on Windows, macOS and Linux.
 */
export function* generateFileNames(url: URL, withHost: boolean): Generator<string, never> {
  // A hash route is named as a path below its page.
  const route = getHashRoute(url).replace(/^#!?\/?|\?.*/gs, "");
  const pathname = route ? `${url.pathname.replace(/\/(?:index\.html?)?$/, "")}/${route}` : url.pathname;
  const segments = `${withHost ? url.host : ""}${pathname}`.split("/");
  const page = sanitizeSegment(segments.pop()?.replace(/\.(?:[sx]?html?|php|aspx?|md)$/i, "") || "index");
  const directories = segments
    .filter(Boolean)
    .map((segment) => sanitizeSegment(segment).replace(RESERVED_EXTENSION, "$&_"));
  const path = [...directories, page].join("/");
  const urlHash = sha256(url.href).slice(0, 8);
  if (path.length <= MAX_PATH_LENGTH) {
    if (!url.search && !url.hash.includes("?") && (route || !url.hash)) yield `${path}.md`;
    yield `${path}-${urlHash}.md`;
  }
  // Top-level names, in case a file or symbolic link blocks one of the directories.
  for (let n = 1; ; n++) yield `${page}-${urlHash}-${n}.md`;
}

/** Equal for two names that collide on a case-insensitive or Unicode-normalizing file system. */
export const foldFileName = (name: string) => name.normalize("NFKD").toLowerCase().toUpperCase();

/** Whether `name`, from an untrusted manifest, is a path that `generateFileNames` could yield. */
export const isPageFile = (name: unknown): name is string =>
  typeof name === "string" && /^(?:[^./\\:\0][^/\\:\0]*\/)*[^./\\:\0][^/\\:\0]*\.md$/.test(name);

function sanitizeSegment(segment: string): string {
  const plain = percentDecode(segment)
    .normalize("NFC")
    .replace(/[^\p{L}\p{N}\p{M}._-]+/gu, "-");
  const { read } = new TextEncoder().encodeInto(plain, new Uint8Array(MAX_SEGMENT_BYTES));
  const name = plain.slice(0, read).replace(/^[.-]+|\.+$/g, "");
  return name.replace(WINDOWS_DEVICE_NAME, "_") || "_";
}

import { execFileSync } from "node:child_process";
import { existsSync, globSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Debian packages whose gettext catalogs have everyday and web vocabulary in about a hundred languages. */
const PACKAGES = ["wordpress-l10n", "epiphany-browser-data", "pidgin-data", "freeciv-data"];
const DIRECTORY = ".cache/wall-catalogs";
const LITTLE_ENDIAN_MAGIC = 0x950412de;

export interface Message {
  english: string;
  translation: string;
}

/** The messages of each catalog. The first call downloads and unpacks the packages, without installing them. */
export function loadCatalogs(): Message[][] {
  mkdirSync(DIRECTORY, { recursive: true });
  for (const name of PACKAGES.filter((each) => !existsSync(join(DIRECTORY, each)))) {
    execFileSync("apt-get", ["download", name], { cwd: DIRECTORY });
    execFileSync("dpkg", ["-x", ...globSync(`${name}_*.deb`, { cwd: DIRECTORY }), name], { cwd: DIRECTORY });
  }
  return globSync(`${DIRECTORY}/**/*.mo`)
    .sort()
    .map((path) => parseCatalog(readFileSync(path)));
}

function parseCatalog(bytes: Buffer): Message[] {
  if (bytes.readUInt32LE(0) !== LITTLE_ENDIAN_MAGIC) return [];
  const readString = (tableOffset: number, index: number) => {
    const entry = bytes.readUInt32LE(tableOffset) + 8 * index;
    const start = bytes.readUInt32LE(entry + 4);
    // Plural forms follow a null character.
    const [singular = ""] = bytes.toString("utf8", start, start + bytes.readUInt32LE(entry)).split("\0");
    return singular.replace(/<[^>]*>|%(?:\d\$)?[a-z]|_/g, "");
  };
  return Array.from({ length: bytes.readUInt32LE(8) }, (_, index) => ({
    english: readString(12, index),
    translation: readString(16, index),
  }));
}

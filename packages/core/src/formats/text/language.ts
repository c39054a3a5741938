import type { SniffedHead } from "../sniff.js";

/** Each group is a code fence language, then the other file extensions and media subtypes that denote it. */
const LANGUAGES = new Map(
  `json jsonl ndjson geojson ipynb, xml xsd xsl, csv, tsv tab-separated-values, yaml yml, toml, ini, css, scss, sql, diff patch,
  javascript js mjs cjs ecmascript, typescript ts mts, jsx, tsx, python py, ruby rb, perl pl, php, go, rust rs, java, kotlin kt,
  swift, scala, c h csrc chdr, cpp cc hpp, csharp cs, lua, sh bash shellscript, powershell ps1, tex latex, graphql, proto,
  html htm, vue, svelte`
    .split(",")
    .map((group) => group.trim().split(" "))
    .flatMap((names) => names.map((name) => [name, names[0]] as const)),
);

export function getExtensionLanguage(extension: string): string | undefined {
  return LANGUAGES.get(extension);
}

/** The code fence language of a document, from its media type, or else its content and extension. */
export function detectLanguage({ isGeneric, subtype, extension, text, markup }: SniffedHead): string | undefined {
  if (!isGeneric) return LANGUAGES.get(subtype);
  if (/^[[{]\s*["[{]/.test(text)) return "json";
  return LANGUAGES.get(extension) ?? (isHtmlDocument(markup) ? "html" : text.startsWith("<?xml") ? "xml" : undefined);
}

export const isHtmlDocument = (markup: string) => /^<(!doctype\s+html|html)[\s>]/i.test(markup);

// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what is removed

/** The subdivision flags of England, Scotland and Wales are the only visible use of tag characters. */
const TAG_CHARACTERS =
  /(\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F})|[\u{E0000}-\u{E007F}]+|[\u{E0100}-\u{E01EF}]{2,}/gu;
/** Control characters other than tab, LF and the CR of a CRLF. */
const CONTROL_CHARACTER = /[\0-\x08\v\f\x0e-\x1f\x7f-\x9f]|\r(?!\n)/;
/** ECMA-48: a control sequence, a control string up to its terminator, or a character set designation. */
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0AB])/g;
const CHARACTER_REFERENCE = /#(?:x0*e0|0*917)/iy;

/** Whether `html` may contain such characters, literally or as references. One scan avoids one per text node. */
export const mayContainInvisible = (html: string): boolean => {
  if (html.includes("\uDB40")) return true;
  for (let offset = html.indexOf("#"); offset >= 0; offset = html.indexOf("#", offset + 1)) {
    CHARACTER_REFERENCE.lastIndex = offset;
    if (html[offset - 1] === "&" && CHARACTER_REFERENCE.test(html)) return true;
  }
  return false;
};

/**
 * Removes Unicode tag characters and runs of variation selectors, which encode text that a model reads but a browser
 * does not display. Also removes control characters. Joiners are kept: Persian, Indic scripts and emoji need them.
 */
export function stripInvisible(text: string): string {
  return stripControlCharacters(text.includes("\uDB40") ? text.replace(TAG_CHARACTERS, "$1") : text);
}

/** Removes what a terminal would interpret. A control character that ends a line becomes LF. */
export function stripControlCharacters(text: string): string {
  if (!CONTROL_CHARACTER.test(text)) return text;
  return text
    .replace(ESCAPE_SEQUENCE, "")
    .replace(/\r\n?|[\v\f\x85]/g, "\n")
    .replace(/[^\P{Cc}\t\n]/gu, "");
}

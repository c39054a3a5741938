/** The end tag pattern of each element whose content is not parsed as markup. */
const END_TAG_PATTERNS = new Map(
  "script style noscript textarea title iframe xmp noembed noframes"
    .split(" ")
    .map((name) => [name, new RegExp(`</${name}[\\t\\n\\f />]`, "iy")]),
);
const SCRIPT_STATE_TOKENS = /<!(?=--)|-->|<\/?script[\t\n\f />]/gi;

/** The offset at which the content of a raw text element ends. */
export function findRawTextEnd(html: string, start: number, tagName: string): number {
  const pattern = END_TAG_PATTERNS.get(tagName) as RegExp;
  // `indexOf` is many times faster than a regular expression, and `<` is rare in scripts and styles.
  for (let offset = html.indexOf("<", start); offset >= 0; offset = html.indexOf("<", offset + 1)) {
    const next = html[offset + 1];
    if (next === "!" && tagName === "script") return findEscapedScriptEnd(html, offset);
    pattern.lastIndex = offset;
    if (next === "/" && (html.charCodeAt(offset + 2) | 32) === tagName.charCodeAt(0) && pattern.test(html))
      return offset;
  }
  return html.length;
}

/** After `<!--` and `<script>`, the next `</script>` does not end a script, unless `-->` comes first. */
function findEscapedScriptEnd(html: string, start: number): number {
  let state: "plain" | "commented" | "nested" = "plain";
  SCRIPT_STATE_TOKENS.lastIndex = start;
  for (let token = SCRIPT_STATE_TOKENS.exec(html); token; token = SCRIPT_STATE_TOKENS.exec(html)) {
    const marker = token[0][1];
    if (marker === "-") state = "plain";
    else if (marker === "!") state = state === "plain" ? "commented" : state;
    else if (marker !== "/") state = state === "commented" ? "nested" : state;
    else if (state === "nested") state = "commented";
    else return token.index;
  }
  return html.length;
}

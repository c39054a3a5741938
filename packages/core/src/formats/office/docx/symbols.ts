/** The Greek letters of the Symbol font, at the positions of A to Z and a to z. */
const GREEK_LETTERS = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ";
/** From code 0xA0. */
const SYMBOL_SIGNS = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑";
const WINGDINGS: Record<number, string> = {
  74: "☺",
  76: "☹",
  108: "●",
  110: "■",
  111: "☐",
  113: "☐",
  120: "☒",
  167: "▪",
  168: "☐",
  223: "←",
  224: "→",
  232: "→",
  251: "✗",
  252: "✓",
  253: "☒",
  254: "☑",
};

/** The Unicode character for a code of a symbol font, which Word may store in the private use area from U+F000. */
export function decodeSymbol(font: string, code: number): string {
  const position = code >= 0xf000 ? code - 0xf000 : code;
  if (/^wingdings$/i.test(font)) return WINGDINGS[position] ?? "";
  if (!/^symbol$/i.test(font))
    return (code > 0x1f && code < 0xd800) || (code > 0xffff && code <= 0x10ffff) ? String.fromCodePoint(code) : "";
  return (
    GREEK_LETTERS[position - 0x41] ??
    SYMBOL_SIGNS[position - 0xa0] ??
    (position < 0x80 ? String.fromCharCode(position) : "")
  );
}

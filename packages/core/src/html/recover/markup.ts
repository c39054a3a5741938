const HAS_TAGS = /<\/(?:p|div|h[1-6]|li|span|a|strong|b|em|td|pre)>|<br\s*\/?>/i;

/** Leaves `&` unescaped, because publishers put character references in plain JSON strings too. */
export const renderElement = (tag: string, text: unknown) =>
  (typeof text === "string" && text.trim()) || typeof text === "number"
    ? `<${tag}>${String(text).replaceAll("<", "&lt;")}</${tag}>`
    : "";

/** Renders a string from page data as HTML, whether it contains markup or lines of plain text. */
export function renderPassage(text: unknown): string {
  if (typeof text !== "string") return "";
  if (HAS_TAGS.test(text)) return `<div>${text}</div>`;
  return text
    .split(/[\r\n]+/)
    .map((line) => renderElement("p", line))
    .join("");
}

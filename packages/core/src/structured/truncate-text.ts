import { stripInvisible } from "../html/invisible.js";
import { collapseWhitespace } from "../html/tree.js";

/** Collapses `text` to one line, and truncates it with an ellipsis to `maxLength`. */
export function truncateText(text: string, maxLength: number): string {
  const line = collapseWhitespace(stripInvisible(text));
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).replace(/[\uD800-\uDBFF]$/, "")}…` : line;
}

import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import type { Source } from "../../document.js";

const TABLE_CELL = /^<t[dh]\b.*$/gm;

/** A GFM table has no other syntax for a line break than `<br>`. */
const restoreLineBreaks = (cell: string) =>
  cell.replace(/(<code>.*?<\/code>)|&lt;br&gt;/g, (_, code) => code ?? "<br>");

/** Renders Markdown as HTML. micromark escapes raw HTML and removes URLs with an unsafe scheme. */
export const renderMarkdown = ({ body }: Source): string =>
  micromark(body, { extensions: [gfm()], htmlExtensions: [gfmHtml()] }).replace(TABLE_CELL, restoreLineBreaks);

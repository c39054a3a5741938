import type { Block } from "../../block.js";
import { stripInvisible } from "../../html/invisible.js";
import { collapseWhitespace } from "../../html/tree.js";
import type { FormatResult } from "../format.js";
import type { XmlElement } from "./xml.js";

/** What a template leaves in the title property. */
const TEMPLATE_TITLE = /^(?:untitled(?: \w+)?|(?:powerpoint )?presentation|word document|(?:slide|book|sheet) ?\d+)$/i;

/**
 * Reads the Dublin Core properties that all the archive formats share. A heading that starts `blocks` is preferred as
 * the title, because the property is often left over from an earlier document.
 */
export function readProperties(
  properties: XmlElement | undefined,
  blocks: readonly Block[] = [],
): Pick<FormatResult, "title" | "meta"> {
  const readText = (name: string) => collapseWhitespace(stripInvisible(properties?.findDescendant(name)?.text ?? ""));
  const author = readText("initial-creator") || readText("creator");
  const lang = readText("language");
  const [first] = blocks;
  const titles = [
    first?.type === "heading" ? first.text : undefined,
    readText("title"),
    blocks.find((block) => block.level === 1)?.text,
  ];
  return {
    title: titles.find((title) => title && !TEMPLATE_TITLE.test(title)),
    meta: { ...(author && { author }), ...(lang && { lang }) },
  };
}

import type { Element } from "hast";
import { BLOCK_TAGS } from "../../html/tree.js";
import {
  createBreak,
  createClassPattern,
  type ElementHandler,
  getClassName,
  getStyle,
  getTextContent,
  readAttribute,
  SPACE,
} from "../context.js";
import { BOUNDARY, Mark } from "../nodes.js";
import { CODE_CONTAINER, convertCodeBlock, convertInlineCode, hasCodeStyle, isDoxygenListing } from "./code.js";
import { convertButton, convertInput, convertSelect, convertTextarea, isWidget } from "./control.js";
import { convertFootnoteDefinition, convertFootnoteMarker } from "./footnote.js";
import { convertHeading } from "./heading.js";
import { convertImage } from "./image.js";
import { convertLink } from "./link.js";
import { convertList, convertOrphanItem } from "./list.js";
import { convertMath } from "./math.js";
import { convertEmbed } from "./media.js";
import { convertContainer } from "./paragraph.js";
import { findPricePartHandler } from "./price.js";
import {
  CALLOUT,
  CALLOUT_ICON,
  CALLOUT_TITLE,
  convertBlockquote,
  convertCallout,
  convertCalloutIcon,
  convertCaption,
  convertCitation,
  convertLabel,
} from "./quote.js";
import { convertTable } from "./table.js";
import { convertQuotation, convertRubyText, convertScript, convertStrong, createMarkHandler } from "./text.js";

const SPACED_CLASSES = createClassPattern("block d-block badge sr-only visually-?hidden screen-reader-text clipped");
const NEW_WINDOW = /^[\s(,]{0,20}(?:link )?opens? in (?:a )?new (?:tab|window)[\s).]*$/i;

const ignoreElement: ElementHandler = () => [];
const convertChildren: ElementHandler = (element, context) => context.convert(element.children);
const convertThematicBreak: ElementHandler = (element, context) => [
  context.scope.nesting > 0 ? BOUNDARY : { type: "thematicBreak", data: { source: element.data?.source } },
];
const padWithSpaces: ElementHandler = (element, context) =>
  NEW_WINDOW.test(getTextContent(element)) ? [] : [SPACE, ...convertChildren(element, context), SPACE];

const HANDLER_TABLE: [string, ElementHandler][] = [
  [[...BLOCK_TAGS, "html"].join(" "), convertContainer],
  ["h1 h2 h3 h4 h5 h6", convertHeading],
  ["ul ol menu dir", convertList],
  ["li", convertOrphanItem],
  ["blockquote", convertBlockquote],
  ["dt summary", convertLabel],
  ["figcaption", convertCaption],
  ["pre listing xmp plaintext", convertCodeBlock],
  ["table", convertTable],
  ["hr", convertThematicBreak],
  ["br", () => [createBreak()]],
  ["a", convertLink],
  ["img image", convertImage],
  ["video audio iframe embed", convertEmbed],
  ["b strong", convertStrong],
  ["i em", createMarkHandler(Mark.emphasis)],
  ["s del strike", createMarkHandler(Mark.delete)],
  ["code", convertInlineCode],
  ["kbd samp tt", createMarkHandler(Mark.code)],
  ["sup sub", convertScript],
  ["q", convertQuotation],
  ["rt", convertRubyText],
  ["math", convertMath],
  ["button", convertButton],
  ["select", convertSelect],
  ["textarea", convertTextarea],
  ["input", convertInput],
  ["cite", convertCitation],
  ["span u mark var picture content element shadow spacer command menuitem", convertChildren],
  ["wbr rp base head clipboard-copy", ignoreElement],
  ["_marker", convertFootnoteMarker],
  ["_footnote", convertFootnoteDefinition],
];

/** Other tags use the default handlers of rehype-remark. */
export const TAG_HANDLERS = new Map(
  HANDLER_TABLE.flatMap(([tags, handler]) => tags.split(" ").map((tag) => [tag, handler] as const)),
);

/** The handler implied by an element's class or style, which takes precedence over `TAG_HANDLERS`. */
export function findStyleHandler(element: Element): ElementHandler | undefined {
  const className = getClassName(element);
  const { tagName } = element;
  if (className && isWidget(element)) return ignoreElement;
  const pricePartHandler = (tagName === "span" || tagName === "sup") && findPricePartHandler(element);
  if (pricePartHandler) return pricePartHandler;
  if (tagName === "span") {
    const style = getStyle(element);
    if (style && /vertical-align:\s*su(?:per|b)/.test(style) && getTextContent(element).length < 12)
      return convertScript;
    if (style && /font-weight:\s*(?:bold|[6-9]00)/.test(style)) return convertStrong;
    if (style && /font-style:\s*italic/.test(style)) return createMarkHandler(Mark.emphasis);
    return SPACED_CLASSES.test(className) || (style && /display:\s*(?:block|flex)/.test(style))
      ? padWithSpaces
      : undefined;
  }
  if (tagName === "i" && element.children.length === 0 && CALLOUT_ICON.test(className)) return convertCalloutIcon;
  // Google Docs wraps whole documents in a <b> with `font-weight: normal`.
  if (tagName === "b" && /font-weight:\s*(?:normal|400)/.test(getStyle(element))) return convertChildren;
  if (tagName !== "div" && tagName !== "aside" && tagName !== "p") return undefined;
  if (element.data?.attrs?.length === 0) return undefined;
  if (CODE_CONTAINER.test(className) || isDoxygenListing(element) || hasCodeStyle(element)) return convertCodeBlock;
  if (CALLOUT_TITLE.test(className)) return convertLabel;
  return CALLOUT.test(className) || (tagName === "aside" && readAttribute(element, "role") === "note")
    ? convertCallout
    : undefined;
}

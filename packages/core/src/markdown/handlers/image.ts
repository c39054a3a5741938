import type { Element } from "hast";
import { isInlineImage, isUsableSource } from "../../html/repair/images.js";
import { collapseWhitespace } from "../../html/tree.js";
import {
  createLeafData,
  createTextLeaf,
  type ElementHandler,
  getClassName,
  getStyle,
  readAttribute,
  recordGrowth,
  SPACE,
} from "../context.js";
import { resolveUrl } from "../url.js";

export const convertImage: ElementHandler = (element, context) => {
  const alt = collapseWhitespace(readAttribute(element, "alt") ?? "");
  if (/emoji|smil(?:ey|ie)/.test(getClassName(element)) || /^\p{Extended_Pictographic}\ufe0f?$/u.test(alt))
    return [createTextLeaf(alt, context)];
  const { baseUrl, images = "link" } = context.options;
  if (isTrackingPixel(element)) return [];
  const src = readAttribute(element, "src");
  const url = isUsableSource(src) ? resolveUrl(src, baseUrl) : undefined;
  if (url) {
    recordGrowth(context, url.length);
    context.annotations.push({ media: { url, kind: "image", alt } });
  }
  if (images === "link" && url) return [{ type: "image", url, alt, data: createLeafData(context) }];
  // The `alt` of an image with no usable `src` would be mistaken for page text.
  const usesAltText = images === "alt" || (images === "link" && isInlineImage(src));
  return [usesAltText ? createTextLeaf(` ${alt} `, context) : SPACE];
};

export function isTrackingPixel(element: Element): boolean {
  const pixelSize = /^[012](?:px)?$/;
  // Responsive images often declare a size of 0 and are sized by CSS.
  if (readAttribute(element, "srcset")) return false;
  return (
    pixelSize.test(readAttribute(element, "width") ?? "") ||
    pixelSize.test(readAttribute(element, "height") ?? "") ||
    /(?:^|[;\s])width:\s*[01]px/.test(getStyle(element))
  );
}

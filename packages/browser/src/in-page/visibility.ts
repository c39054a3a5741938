import type { DomElement, DomWindow, Style } from "./dom.js";

declare const window: DomWindow;

/**
 * Returns inline CSS equivalent to the way the element is hidden, or undefined if it is visible. The converter then
 * applies its usual rules: it keeps a collapsed tab or accordion, and removes permanently hidden text.
 */
export function getHidingStyle(element: DomElement, style: Style, parent: Style | undefined): string | undefined {
  if (style.display === "none" || style.contentVisibility === "hidden") return "display:none";
  // `display: contents` generates no box, so the properties below have no effect.
  if (style.display === "contents") return undefined;
  if (style.position !== "static" || style.transform !== "none") {
    const { right, bottom } = element.getBoundingClientRect();
    const getScrollOffset = (node: DomElement | null): number =>
      node ? node.scrollTop + getScrollOffset(node.parentElement) : 0;
    const isAbovePage = bottom < -900 && style.position !== "relative" && bottom + getScrollOffset(element) < -900;
    if (right < -900 || isAbovePage) return "position:absolute;left:-9999px";
  }
  const isAtMostOnePixel = (length: string) => Number.parseFloat(length) <= 1;
  if (Number.parseFloat(style.textIndent) < -998 && style.textIndent !== parent?.textIndent) {
    return "text-indent:-9999px";
  }
  const hasNoHeight = () =>
    isAtMostOnePixel(style.height) && isAtMostOnePixel(style.paddingTop) && isAtMostOnePixel(style.paddingBottom);
  if (
    (/hidden|clip/.test(style.overflowY) && hasNoHeight()) ||
    (/hidden|clip/.test(style.overflowX) && isAtMostOnePixel(style.width)) ||
    (/^rect\(([01]px,? ?){4}\)/.test(style.clip) && /absolute|fixed/.test(style.position)) ||
    /^(inset\((50|100)%\)|circle\(0\D*\))/.test(style.clipPath)
  ) {
    return "clip:rect(0,0,0,0)";
  }
  const transition = /[1-9]/.test(style.transitionDuration + style.animationDuration) ? ";transition:all" : "";
  if (Number(style.opacity) < 0.05 || style.transform.startsWith("matrix(0, 0, 0, 0,")) return `opacity:0${transition}`;
  if (style.visibility === "visible" || (parent && parent.visibility !== "visible")) return undefined;
  const hasVisibleDescendant = [...element.querySelectorAll("*")].some(
    (descendant) => window.getComputedStyle(descendant).visibility === "visible",
  );
  return hasVisibleDescendant ? undefined : `visibility:hidden${transition}`;
}

/** Whether the element's direct text is invisible through a property that its children can override. */
export function isTextInvisible(style: Style): boolean {
  if (Number.parseFloat(style.fontSize) <= 1) return true;
  const isPlain =
    style.backgroundImage === "none" && style.textShadow === "none" && style.webkitTextStrokeWidth === "0px";
  // Only an opaque color counts: gradient text and editor overlays are intentionally transparent.
  return isPlain && style.color.startsWith("rgb(") && style.color === style.backgroundColor;
}

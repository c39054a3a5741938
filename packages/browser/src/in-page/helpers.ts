import { CONTROL_PATTERNS } from "@occam/core/backend";
import { dispatchClick, getLabel, isSafeControl } from "./controls.js";
import type { PageHelpers } from "./dom.js";
import { findPagers } from "./pagers.js";
import { findScroller, scrollElement, waitForFrame } from "./scroll.js";
import { getRenderedChildren, queryRendered } from "./tree.js";
import { getHidingStyle, isTextInvisible } from "./visibility.js";

/** An in-page function is serialized as source, so it receives the functions and patterns that it uses as an argument. */
export const PAGE_HELPERS: PageHelpers = {
  ...CONTROL_PATTERNS,
  dispatchClick,
  findPagers,
  findScroller,
  getHidingStyle,
  getLabel,
  getRenderedChildren,
  isSafeControl,
  isTextInvisible,
  queryRendered,
  scrollElement,
  waitForFrame,
};

import { createElement, type Element, getText } from "../../html/tree.js";
import { readProperties } from "../archive/properties.js";
import type { XmlElement } from "../archive/xml.js";
import type { ArchiveOptions, FormatResult } from "../format.js";
import { convertGeneratedHtml } from "../generated-html.js";
import { selectPages } from "../page-range.js";
import { listHiddenWarnings } from "./hidden.js";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Shape {
  content: Element[];
  box?: Box | undefined;
  isTitle?: boolean;
}

export interface Slide {
  /** In the order in which the file lists them. */
  shapes: Shape[];
  notes: Element[];
}

/** Ordering takes quadratic time, so a slide with more shapes keeps the file's order. */
const MAX_ORDERED_SHAPES = 300;

/**
 * Converts the slides that `pageRange` selects, each to a section whose blocks have its number as `page`. `readSlide`
 * takes an index from 0, and returns `undefined` for a hidden slide, which keeps its number.
 */
export function convertSlides(
  slideCount: number,
  readSlide: (index: number) => Slide | undefined,
  properties: XmlElement | undefined,
  options: ArchiveOptions,
): FormatResult {
  let hiddenCount = 0;
  const blocks = selectPages(options.pageRange, slideCount, "slide").flatMap((page) => {
    const slide = readSlide(page - 1);
    if (!slide) hiddenCount++;
    const shapes = slide?.shapes.filter(({ content }) => content.length > 0) ?? [];
    const title = shapes.find((shape) => shape.isTitle);
    const elements = orderShapes(shapes.filter((shape) => shape !== title)).flatMap(({ content }) => content);
    const notes = slide?.notes.some((element) => getText(element).trim()) ? slide.notes : [];
    const slideBlocks = convertGeneratedHtml(
      [
        ...(title?.content ?? [createElement("h2", [`Slide ${page}`])]),
        ...elements,
        ...(notes.length > 0 ? [createElement("h3", ["Notes"]), ...notes] : []),
      ],
      options,
    );
    return title || slideBlocks.length > 1 ? slideBlocks.map((block) => ({ ...block, page })) : [];
  });
  const { title, meta } = readProperties(properties, blocks);
  return {
    blocks,
    title,
    meta: { ...meta, pageCount: slideCount },
    warnings: listHiddenWarnings(hiddenCount, "slide"),
  };
}

/**
 * The file's order is the order in which shapes were added, which is mostly the reading order. So it is kept, except
 * that a shape is preceded by those directly above it and those directly to its left.
 */
export function orderShapes(shapes: readonly Shape[]): readonly Shape[] {
  if (shapes.length > MAX_ORDERED_SHAPES) return shapes;
  const ordered: Shape[] = [];
  const visited = new Set<Shape>();
  const visitShape = (shape: Shape) => {
    visited.add(shape);
    for (const other of shapes) if (!visited.has(other) && isBefore(other.box, shape.box)) visitShape(other);
    ordered.push(shape);
  };
  for (const shape of shapes) if (!visited.has(shape)) visitShape(shape);
  return ordered;
}

function isBefore(a: Box | undefined, b: Box | undefined): boolean {
  if (!a || !b) return false;
  // Each overlap is a fraction of the smaller box, since boxes are often larger than their text.
  const horizontalOverlap =
    (Math.min(a.right, b.right) - Math.max(a.left, b.left)) / Math.min(a.right - a.left, b.right - b.left);
  const verticalOverlap =
    (Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top)) / Math.min(a.bottom - a.top, b.bottom - b.top);
  if (horizontalOverlap > 0.5 && verticalOverlap < 0.5) return a.top < b.top;
  return verticalOverlap > 0.5 && horizontalOverlap < 0.5 && a.left < b.left;
}

/** Whether a shape is entirely outside a slide of the given size, where it is not displayed. */
export const isOffSlide = (box: Box | undefined, width: number, height: number): boolean =>
  box !== undefined && (box.right < 0 || box.bottom < 0 || box.left > width || box.top > height);

import {
  createElement,
  type Element,
  getAttribute,
  getParent,
  getText,
  isElement,
  setAttribute,
} from "../../html/tree.js";
import { resolveEntryPath } from "../archive/archive.js";

export interface Chapter {
  /** In the archive. */
  path: string;
  body: Element;
}

interface InternalLink {
  element: Element;
  /** The path of a chapter, `#`, and an id in it. */
  target: string;
}

/**
 * Makes one tree of the chapters. No URL leads into the archive, so its images keep only their alternative text, and
 * its links only their text. A note reference stays a link, to an id that is unique in the book.
 */
export function joinChapters(chapters: readonly Chapter[]): Element[] {
  const targets = new Map<string, Element>();
  const links: InternalLink[] = [];
  const visitElement = (element: Element, path: string) => {
    if (element.attrs.length > 0) rewriteAttributes(element, path);
    for (const child of element.childNodes) if (isElement(child)) visitElement(child, path);
  };
  const rewriteAttributes = (element: Element, path: string) => {
    const id = getAttribute(element, "id") ?? (element.tagName === "a" ? getAttribute(element, "name") : undefined);
    if (id) targets.getOrInsert(`${path}#${id}`, element);
    const source = getAttribute(element, "src");
    if (source !== undefined && !/^https?:/.test(source)) setAttribute(element, "src", undefined);
    const href = element.tagName === "a" ? getAttribute(element, "href") : undefined;
    const targetPath = href === undefined ? undefined : resolveEntryPath(href, path);
    if (targetPath !== undefined) {
      links.push({ element, target: `${targetPath}#${href?.split("#")[1] ?? ""}` });
      setAttribute(element, "href", undefined);
    }
  };
  for (const { path, body } of chapters) visitElement(body, path);

  const noteIds = new Map<Element, string>();
  const markers = new Set<Element | undefined>();
  for (const { element, target } of links) {
    const targetElement = targets.get(target);
    if (!targetElement) continue;
    if (markers.has(targetElement)) {
      // The link from a note back to its marker.
      if (getText(element).length < 8) element.childNodes = [];
    } else if (isNoteReference(element)) {
      const id = noteIds.getOrInsert(targetElement, `book-note-${noteIds.size + 1}`);
      setAttribute(targetElement, "id", id);
      setAttribute(element, "href", `#${id}`);
      markers.add(element);
      for (const neighbor of [getParent(element), getPreviousSibling(element)])
        if (neighbor && /^(?:a|sup|span)$/.test(neighbor.tagName)) markers.add(neighbor);
    }
  }
  return chapters.map(({ body }) => createElement("section", body.childNodes));
}

function getPreviousSibling(element: Element): Element | undefined {
  const siblings = getParent(element)?.childNodes ?? [];
  // The search is bounded, so that a paragraph with many links takes linear time.
  const sibling = siblings.length < 200 ? siblings[siblings.indexOf(element) - 1] : undefined;
  return sibling && isElement(sibling) ? sibling : undefined;
}

const isNoteReference = (link: Element) =>
  link.attrs.some(({ name, value }) => name !== "id" && /noteref|footnote-ref/.test(value)) ||
  getParent(link)?.tagName === "sup" ||
  link.childNodes.some((child) => child.nodeName === "sup") ||
  /^\[\w{1,4}\]$/.test(getText(link));

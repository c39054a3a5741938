import type { DomElement, DomNode, DomRoot, DomWindow } from "./dom.js";

declare const window: DomWindow;

/** Returns an element's rendered children: its shadow tree, its slotted nodes or its frame's body. */
export function getRenderedChildren(element: DomElement): Iterable<DomNode> {
  const { localName, shadowRoot, childNodes } = element;
  if (localName === "iframe" || localName === "frame") return element.contentDocument?.body?.childNodes ?? [];
  const slotted = localName === "slot" ? element.assignedNodes?.() : undefined;
  return slotted?.length ? slotted : (shadowRoot?.childNodes ?? childNodes);
}

/** `querySelectorAll` over the document, its open shadow roots and its same-origin frames. */
export function queryRendered(selector: string): DomElement[] {
  const roots: DomRoot[] = [window.document];
  for (const root of roots) {
    for (const { shadowRoot, contentDocument } of root.querySelectorAll("*")) {
      const innerRoot = shadowRoot ?? contentDocument;
      if (innerRoot) roots.push(innerRoot);
    }
  }
  return roots.flatMap((root) => [...root.querySelectorAll(selector)]);
}

import { PROSE } from "./pages.js";

/** A page whose content differs by its title, and whose only links are in its menu. */
export function createLinkedPage(title: string, ...links: string[]) {
  const menu = links.map((href) => `<a href="${href}">more</a>`).join(" ");
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title></head><body>
<nav>${menu}</nav><main><article><h1>${title}</h1>${PROSE.join("")}</article></main></body></html>`;
}

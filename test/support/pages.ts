export const PROSE = [
  "The ferry leaves the north quay on the hour, and takes about twenty minutes when the river is calm. Bicycles travel free, but there is room for only eight of them, so riders should come early on market days.",
  "In winter the last crossing is at six, because the landing on the far bank has no lights. Anyone who misses it can walk to the footbridge, which adds roughly forty minutes along a level path.",
  "Tickets are sold on board, and a book of ten costs the same as eight singles. The crew will hold the boat for a passenger they can see running, though they ask not to be tested on this.",
].map((text) => `<p>${text}</p>`);

/** A page with a menu, an article and a footer. `content` follows the article's text. */
export function createArticle(content = "", title = "Crossing the river") {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title} | River Ferry</title></head><body>
<header class="site-header"><nav><a href="/">Home</a> <a href="/fares">Fares</a> <a href="/contact">Contact</a></nav></header>
<main><article><h1>${title}</h1>${PROSE.join("")}${content}</article></main>
<footer class="site-footer"><a href="/privacy">Privacy</a><p>© River Ferry. All rights reserved.</p></footer></body></html>`;
}

/** A parsed tree as plain data, for comparing with another. */
export const serializeTree = (tree: unknown) =>
  JSON.parse(JSON.stringify(tree, (key, value) => (/^(?:parentNode|isWhitespace)$/.test(key) ? undefined : value)));

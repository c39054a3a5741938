export const PROSE =
  "The ferry leaves the north pier at dawn, and a vessel that lies there without leave may be moved at its owner's cost.";
export const joinRepeated = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("");
export const createPage = (inner, head = "") =>
  `<!doctype html><title>Harbour rules</title>${head}<main><h1>Harbour rules</h1><p>FIRSTWORD ${PROSE} ${PROSE}</p>${inner}<p>LASTWORD ${PROSE} ${PROSE}</p></main>`;

/** Page `n` of an endless document, which links to `n + 1`. */
export const createPaginatedPage = (n) =>
  createPage(
    `<h2>Berth ${n}</h2>${joinRepeated(10, (i) => `<p>Rule ${n}.${i}. ${PROSE}</p>`)}<nav class="pagination"><a rel="next" href="?page=${n + 1}">Next</a></nav>`,
  );

/** A page whose content is in `frameCount` frames, at `<prefix>-0` and so on. */
export const createFramedPage = (prefix, frameCount) =>
  `<!doctype html><title>Harbour rules</title><main><h1>Harbour rules ${prefix}</h1><p>${PROSE}</p>${joinRepeated(frameCount, (i) => `<iframe src="${prefix}-${i}" width="800" height="600"></iframe>`)}</main>`;

export const getPageNumber = (path) => Number(new URL(path, "http://localhost").searchParams.get("page") ?? 1);

// `@occam/core/readability`: the extractor to pass to `htmlToMarkdown`, which cannot load it on demand.
export { readability } from "./select/readability.js";

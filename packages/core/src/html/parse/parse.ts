import type { Document } from "../tree.js";
import { flattenDeepNesting, SAFE_DEPTH } from "./flatten.js";
import { PageParser } from "./page-parser.js";
import { emitTokens } from "./tokenizer.js";
import { TreeBuilder } from "./tree-builder.js";

/** Builds the tree that a browser would, with its depth limited for recursion. Throws an `OccamError` past a limit. */
export function parseHtml(html: string, scriptingEnabled = true): Document {
  const treeAdapter = new TreeBuilder();
  const parser = new PageParser(treeAdapter, scriptingEnabled);
  const remainder = emitTokens(html, parser);
  treeAdapter.hasPlainTokens = true;
  parser.tokenizer.write(remainder, true);
  if (treeAdapter.maxDepth > SAFE_DEPTH) flattenDeepNesting(parser.document);
  return parser.document;
}

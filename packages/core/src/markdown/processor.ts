import type { Root as HastRoot } from "hast";
import type { Root } from "mdast";
import { gfmToMarkdown } from "mdast-util-gfm";
import remarkStringify from "remark-stringify";
import { type PluggableList, unified } from "unified";
import { OccamError } from "../failure.js";
import type { ConversionContext, Plugins } from "./context.js";
import { wrapRehypePlugins } from "./plugins/standard-hast.js";
import { wrapRemarkPlugins } from "./plugins/standard-mdast.js";
import { FlowSerializer, type SerializedBlock, STRINGIFY_OPTIONS } from "./stringify-flow.js";
import { CONTEXT, convertRoot } from "./to-mdast.js";

const GFM = gfmToMarkdown();

export const hasPlugins = ({ rehypePlugins, remarkPlugins }: Plugins) =>
  Boolean(rehypePlugins?.length || remarkPlugins?.length);

const createProcessor = (rehypePlugins: PluggableList, remarkPlugins: PluggableList) =>
  unified()
    .data("toMarkdownExtensions", [GFM])
    .use(rehypePlugins)
    .use(() => convertRoot)
    .use(remarkPlugins)
    .use(remarkStringify, STRINGIFY_OPTIONS);

let defaultProcessor: ReturnType<typeof createProcessor> | undefined;

/** The wrappers of plugins hold the state of one conversion, so only a processor without plugins is reused. */
function getProcessor(context: ConversionContext) {
  const { rehypePlugins, remarkPlugins } = context.options;
  if (!hasPlugins(context.options)) {
    defaultProcessor ??= createProcessor([], []);
    return defaultProcessor;
  }
  return createProcessor(
    rehypePlugins?.length ? wrapRehypePlugins(rehypePlugins) : [],
    remarkPlugins?.length ? wrapRemarkPlugins(remarkPlugins, context) : [],
  );
}

/** Runs the unified processor on `tree`: `rehypePlugins`, the conversion to mdast, `remarkPlugins`, remark-stringify. */
export function runProcessor(tree: HastRoot, context: ConversionContext): SerializedBlock[] {
  try {
    const processor = getProcessor(context);
    // With `runSync`, an asynchronous plugin that later rejects would be an unhandled rejection.
    let outcome: { error: unknown; mdast: unknown } | undefined;
    processor.run(tree, { data: { [CONTEXT]: context } }, (error, mdast) => {
      outcome = { error, mdast };
      return undefined;
    });
    if (!outcome) {
      const message = "rehypePlugins, remarkPlugins: expected synchronous plugins, received an asynchronous one.";
      throw new OccamError("invalid_arguments", message, { reason: "async_plugin" });
    }
    if (outcome.error) throw outcome.error;
    const serializer = new FlowSerializer(context);
    processor.stringify({ type: "root", children: (outcome.mdast as Root).children, data: { serializer } });
    return serializer.blocks;
  } catch (error) {
    if (error instanceof OccamError || !hasPlugins(context.options)) throw error;
    const message = `A plugin in rehypePlugins or remarkPlugins threw, or returned an invalid tree: ${String(error)}`;
    throw new OccamError("transcode_failed", message, { reason: "plugin_failed" });
  }
}

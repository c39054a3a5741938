import type { ElementContent } from "hast";
import type { State } from "hast-util-to-mdast";
import type { RootContent } from "mdast";
import rehypeRemark from "rehype-remark";
import { unified } from "unified";
import type { ConversionContext, ElementHandler } from "../context.js";
import { toFlow } from "./paragraph.js";

let defaultState: State | undefined;

/**
 * rehype-remark clones and minifies its input tree and walks its output tree, which together cost several times the
 * conversion. So it runs once, on an empty root, for the state that holds its handlers.
 */
function getDefaultState(): State {
  const saveState = (state: State): undefined => {
    defaultState = state;
  };
  if (!defaultState)
    unified()
      .use(rehypeRemark, { nodeHandlers: { root: saveState } })
      .runSync({ type: "root", children: [] });
  return defaultState as State;
}

const createState = (context: ConversionContext): State => ({
  ...getDefaultState(),
  all: (parent) => context.convert(parent.children as ElementContent[]),
  toFlow: (content) => toFlow(content),
});

/** Applies rehype-remark's handler for the element's tag. Occam's handlers convert the children. */
export const convertByDefault: ElementHandler = (element, context) => {
  context.state ??= createState(context);
  const result = context.state.one(element, undefined) ?? [];
  return (Array.isArray(result) ? result : [result]) as RootContent[];
};

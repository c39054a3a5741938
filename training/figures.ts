import { type ChildNode, getAttribute, getText, isElement } from "../packages/core/src/html/tree.js";
import { computeLayout } from "../packages/core/src/select/model/layout.js";
import { buildSegmentTree, type Segment } from "../packages/core/src/select/segment-tree.js";
import { type CorpusPage, parseCorpusPage } from "./examples.js";
import { labelFromText } from "./labels.js";

const MIN_PARAGRAPH_WORDS = 10;
/** A narrower image is an icon or an avatar. */
const MIN_IMAGE_WIDTH = 100;

/** The `figcaption` texts and the paths of the images between the first and last paragraph of a page's labelled text. */
export function listLabelledFigures(source: CorpusPage): { captions: string[]; imagePaths: string[] } {
  const figures = { captions: [] as string[], imagePaths: [] as string[] };
  const page = parseCorpusPage(source);
  const tree = page && buildSegmentTree(page.body);
  if (!page || !tree?.segments.length || !source.text) return figures;
  const { values } = labelFromText(computeLayout(page, tree), source.text);
  const isParagraph = ({ words }: Segment, i: number) =>
    (values[i] as number) > 0.8 && words.length >= MIN_PARAGRAPH_WORDS;
  const first = tree.segments.find(isParagraph)?.nodes[0];
  const last = tree.segments.findLast(isParagraph)?.nodes.at(-1);

  let isInside = false;
  const visitNode = (node: ChildNode) => {
    isInside ||= node === first;
    if (isElement(node)) {
      if (isInside && node.tagName === "figcaption") figures.captions.push(getText(node));
      const src = isInside && node.tagName === "img" && getAttribute(node, "src");
      const isSmall = (Number(getAttribute(node, "width")) || MIN_IMAGE_WIDTH) < MIN_IMAGE_WIDTH;
      const url = src && !isSmall && !/^data:|\.svg/.test(src) && URL.parse(src, page.baseUrl);
      if (url) figures.imagePaths.push(url.pathname);
      node.childNodes.forEach(visitNode);
    }
    isInside &&= node !== last;
  };
  visitNode(page.body);
  return figures;
}

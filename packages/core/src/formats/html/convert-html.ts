import { detectPartial } from "../../classify/partial/detect-partial.js";
import { hasSameOriginFrame } from "../../classify/partial/frames.js";
import type { ConvertedDocument, ConvertOptions, Source } from "../../document.js";
import { OccamError } from "../../failure.js";
import { listLinks } from "../../html/links.js";
import { extractMetaTags } from "../../html/metadata/meta-tags.js";
import { extractPageMeta } from "../../html/metadata/page-meta.js";
import { findPageTitle } from "../../html/metadata/title.js";
import type { Plugins } from "../../markdown/context.js";
import { hasPlugins } from "../../markdown/processor.js";
import { toBlocks } from "../../markdown/to-blocks.js";
import { toHtml } from "../../markdown/to-html.js";
import { applyPlaybookSelectors } from "../../select/playbook-selectors.js";
import { type SelectOptions, selectContent } from "../../select/select.js";
import { matchSelectorOverrides } from "../../select/selector-overrides.js";
import { assessQuality } from "../quality.js";
import { type LoadedHtml, loadHtml } from "./load-html.js";

export type HtmlConvertOptions = Omit<ConvertOptions, "extractor"> & Pick<SelectOptions, "extractor"> & Plugins;

/** Converts HTML to blocks, without side effects. Throws an `OccamError` for a wall, an empty page or an exceeded limit. */
export function convertHtml(source: Source, options: HtmlConvertOptions = {}): ConvertedDocument {
  return convertLoadedHtml(loadHtml(source), options);
}

const formatWallWarning = ({ code, details, message }: OccamError) =>
  `wall_ignored: ${code} (${details.reason}). ${message}`;

export function convertLoadedHtml(
  { page, rendered, error: wall, partial: paywall, accessEvidence }: LoadedHtml,
  options: HtmlConvertOptions,
): ConvertedDocument {
  const ignoredWall = options.wallPolicy === "ignore" ? wall : undefined;
  const error = ignoredWall ? undefined : wall;
  const mayBeEmpty = options.readsFrames && error?.code === "thin_extract" && hasSameOriginFrame(page);
  if (error && error.details.reason !== "empty_page" && !mayBeEmpty) throw error;
  const {
    selection,
    differsFromModel,
    isSubstantial,
    warnings = [],
  } = options.playbookSelectors ? applyPlaybookSelectors(page, options.playbookSelectors) : {};
  // A page that has only navigation is not empty if a selector asks for the navigation.
  if (error && !mayBeEmpty && !isSubstantial && !options.includeSelectors?.length) throw error;

  const { nodes, records, confidence, noise } = selectContent(
    page,
    selection ? { ...options, extractor: () => selection } : options,
  );
  const { hashRoute, images, compactLinks, rehypePlugins, remarkPlugins } = options;
  const blocks = toBlocks(nodes, {
    baseUrl: page.baseUrl,
    records,
    images,
    compactLinks,
    rehypePlugins,
    remarkPlugins,
  });
  const overrides = matchSelectorOverrides(page, options);
  const { partial, frames } = detectPartial(page, { nodes, blocks, overrides, rendered, hashRoute });
  if (paywall || ignoredWall?.code === "paywall") partial.unshift({ reason: "paywall" });
  const isWrapper = options.readsFrames && frames.length > 0;
  if (!isWrapper && mayBeEmpty && !isSubstantial && !options.includeSelectors?.length) throw error;
  if (!isWrapper && blocks.length === 0) throw new OccamError("thin_extract", "The page has no content to read.");

  const title = findPageTitle(page, blocks);
  const extras = {
    // A plugin may have removed text from the blocks, so the caller then renders those instead.
    ...(options.includeHtml && !hasPlugins(options) && { html: toHtml(nodes, page.baseUrl) }),
    ...(options.includeRawHtml && { rawHtml: page.html }),
  };
  return {
    blocks,
    title,
    meta: { ...extractPageMeta(page, title), ...(options.includeMetaTags && extractMetaTags(page)) },
    ...((options.includeHtml || options.includeRawHtml) && { extras }),
    confidence,
    quality: assessQuality(blocks, noise),
    warnings: [...page.warnings, ...warnings, ...(ignoredWall ? [formatWallWarning(ignoredWall)] : [])],
    accessEvidence,
    ...(differsFromModel && { usedPlaybookSelectors: true }),
    ...(partial.length > 0 && { partial }),
    ...(frames.length > 0 && { frames }),
    ...(options.pageLinks && { pageLinks: listLinks(page) }),
  };
}

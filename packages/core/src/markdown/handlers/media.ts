import type { Media } from "../../block.js";
import { collapseWhitespace } from "../../html/tree.js";
import { createLeafData, type ElementHandler, findDescendant, readAttribute, recordGrowth, SPACE } from "../context.js";
import { resolveUrl } from "../url.js";
import { isTrackingPixel } from "./image.js";

const KINDS: [Media["kind"], RegExp][] = [
  ["image", /^(?:jpe?g|png|gif|webp|avif|svg)$/],
  ["video", /^(?:mp4|webm|mov|m3u8|ogv)$/],
  ["audio", /^(?:mp3|m4a|wav|ogg|flac|opus)$/],
  ["pdf", /^pdf$/],
  ["file", /^(?:zip|gz|tgz|xz|7z|csv|docx?|xlsx?|pptx?|od[tsp]|epub|dmg|exe|msi|deb|rpm|apk)$/],
];

const LABELS = { video: "Video", audio: "Audio", pdf: "PDF", image: "Image", file: "" };

export function getMediaKind(url: string): Media["kind"] | undefined {
  const extension = /^[^?#]*[^/?#]\/[^/?#]*\.(\w{2,4})(?:$|[?#])/.exec(url)?.[1]?.toLowerCase();
  return extension ? KINDS.find(([, pattern]) => pattern.test(extension))?.[0] : undefined;
}

/** Converts a player or iframe to a link to its source. Its children are fallback content, and are ignored. */
export const convertEmbed: ElementHandler = (element, context) => {
  const { baseUrl, compactLinks, images = "link" } = context.options;
  const sourceElement = findDescendant(element, (child) => child.tagName === "source") ?? element;
  const url = resolveUrl(
    readAttribute(element, "data-src") ??
      readAttribute(element, "src") ??
      readAttribute(sourceElement, "src") ??
      readAttribute(element, "data"),
    baseUrl,
  );
  if (!url || isTrackingPixel(element)) return [SPACE];
  const alt = collapseWhitespace(readAttribute(element, "title") ?? readAttribute(element, "aria-label") ?? "");
  const isPlayer =
    /youtu|vimeo|video|player|wistia|dailymotion|loom\.com/.test(url) ||
    readAttribute(element, "allowfullscreen") !== undefined;
  const kind =
    element.tagName === "video" || element.tagName === "audio"
      ? element.tagName
      : (getMediaKind(url) ?? (isPlayer ? "video" : "file"));
  const value = alt || LABELS[kind];
  // An iframe with no title and no media is an advertisement or a tracker.
  if (!value) return [SPACE];
  recordGrowth(context, url.length);
  context.annotations.push({ media: { url, kind, alt } });
  if (compactLinks || images === "none") return [SPACE];
  return [SPACE, { type: "text", value, data: { ...createLeafData(context), href: url } }, SPACE];
};

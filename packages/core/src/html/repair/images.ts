import { parseHtml } from "../parse/parse.js";
import {
  type ChildNode,
  createElement,
  type Element,
  findElement,
  getAttribute,
  getParent,
  getText,
  isElement,
  isImage,
  setAttribute,
  setChildren,
} from "../tree.js";

const LAZY_SOURCE =
  /^(?:data-)(?:(?:lazy|orig|original|actual|delayed|lazyload|ez|cf|opt|runner)-?)?(?:src|original|lazy|lazyload|echo)$|^(?:nitro-lazy-src|data-delayed-url)$/;
const LAZY_SRCSET = /^(?:data-(?:lazy-)?srcset|nitro-lazy-srcset)$/;
const PLACEHOLDER =
  /^\s*(?:$|data:|about:|#)|(?:(?:^|\/)(?:blank|spacer|pixel|transparent|clear|empty|loading|loader|spinner|lazy\w{0,9}|1x1|gr[ae]y)|placeholder[\w-]{0,40})\.(?:gif|png|svg|jpe?g|webp)(?:$|\?)/i;
/** Enough for an `<img>` with a long `srcset`; longer markup is fallback page content. */
const MAX_FALLBACK_LENGTH = 4000;

/** An inline placeholder image is a few dozen characters long. */
const MIN_INLINE_IMAGE_LENGTH = 300;

export const isInlineImage = (source = ""): boolean =>
  source.startsWith("data:") && source.length > MIN_INLINE_IMAGE_LENGTH;

export const isUsableSource = (source: string | undefined): source is string =>
  source !== undefined && !PLACEHOLDER.test(source);

/** The marks of a low-resolution preview, in its URL and in its class. */
const PREVIEW_URL =
  /[?&,/_-](?:e_)?(?:blur(?:red)?(?:[=:_]\d|[./])|lqip|low-?res)|[?&,/](?:w|width)[=_][1-4]?\d(?![\d.])|\/(?:max\/|resize:fit:)[1-6]\d\/|[_-][1-3]\dx\d{0,2}\.\w+(?:$|\?)/i;
const MAX_ICON_WIDTH = 70;
const PREVIEW_CLASS = /(?<!backdrop-)blur|lqip|placeholder|low-?res|preview|progressive/i;
const IMAGE_URL =
  /^(?!data:)(?=.*\/)[^\s{<"]+(?:\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|[?#/])|[?&](?:fm|format|auto)=)/i;
/** Attributes with another image than the element's own. */
const OTHER_IMAGE_ATTRIBUTE =
  /fallback|error|placeholder|default|hover|thumb|preview|blur|lqip|low|logo|share|pin|icon/;

/** Finds the real URL of each image. Images must be passed in document order. */
export class ImageResolver {
  #last: Element | undefined;
  #previous: Element | undefined;

  /** Sets `src` to the URL that a lazy loader would set. */
  resolveImage(image: Element): void {
    const resolved = findLazySource(image);
    if (resolved) setSource(image, resolved);
    this.#previous = this.#last;
    this.#last = image;
    this.#removePreview(image);
  }

  /** Progressive loaders stack the full image on its preview. */
  #removePreview(image: Element): void {
    const preview = this.#previous;
    if (!preview || getAttribute(preview, "alt") !== getAttribute(image, "alt") || !hasPreviewUrl(preview)) return;
    if (areNearby(preview, image) && isFullImage(image)) setAttribute(preview, "src", undefined);
  }

  /** The image in a `<noscript>`, unless it duplicates, or supplies the `src` of, the lazy image beside it. */
  extractFallbackImage(
    noscript: Element,
    previous: Element | undefined,
    next: Element | undefined,
  ): Element | undefined {
    const markup = getText(noscript);
    if (
      markup.length > MAX_FALLBACK_LENGTH ||
      !/^\s*(?:<(?:a|div|span|figure)\b[^>]*>\s*){0,3}<(?:img|picture)\b/i.test(markup)
    )
      return undefined;
    const lazy = previous && (previous.tagName === "img" ? previous : findElement(previous, isImage));
    const isLoaded = lazy !== undefined && isFullImage(lazy);
    if (isLoaded && lazy.attrs.some(({ name }) => LAZY_SOURCE.test(name) || LAZY_SRCSET.test(name))) return undefined;
    const image = findElement(parseHtml(markup), isImage);
    // Tracking pixels are also in `<noscript>`, but have no alt text.
    if (!image || getAttribute(image, "width") === "1") return undefined;
    if (
      isLoaded &&
      !hasPreviewClass(lazy) &&
      (getAttribute(lazy, "alt") || undefined) !== (getAttribute(image, "alt") ?? "")
    )
      return undefined;
    const source = (isFullImage(image) ? undefined : findLazySource(image)) ?? getAttribute(image, "src") ?? "";
    const counterpart =
      lazy ?? (next?.tagName === "img" && !isFullImage(next) && !findLazySource(next) ? next : undefined);
    if (counterpart) setSource(counterpart, source);
    if (lazy) this.#removePreview(lazy);
    if (counterpart && !getAttribute(counterpart, "alt")) setAttribute(counterpart, "alt", getAttribute(image, "alt"));
    if (counterpart || !(getAttribute(image, "alt") || getParent(noscript)?.tagName === "figure")) return undefined;
    // Visitor counters link their image to the counter's site.
    if (getParent(image)?.tagName === "a") return undefined;
    setAttribute(image, "src", source);
    return image;
  }
}

/** An icon or an avatar is displayed at its small size. */
const hasPreviewUrl = (image: Element) =>
  PREVIEW_URL.test(getAttribute(image, "src") ?? "") && !(Number(getAttribute(image, "width")) < MAX_ICON_WIDTH);
const isFullImage = (image: Element) => isUsableSource(getAttribute(image, "src")) && !hasPreviewUrl(image);
const hasPreviewClass = (image: Element) =>
  listWrappers(image).some((each) => PREVIEW_CLASS.test(getAttribute(each, "class") ?? ""));
const areNearby = (a: Element, b: Element) => listWrappers(a).some((wrapper) => listWrappers(b).includes(wrapper));

/** `image` and up to two ancestors that have little else in them. */
function listWrappers(image: Element): Element[] {
  const wrappers = [image];
  for (
    let parent = getParent(image);
    parent && wrappers.length < 3 && parent.childNodes.length <= 7;
    parent = getParent(parent)
  )
    wrappers.push(parent);
  return wrappers;
}

function setSource(image: Element, source: string): void {
  setAttribute(image, "src", source.trim());
  // The dimensions are the placeholder's, and would get the image classified as a tracking pixel.
  image.attrs = image.attrs.filter(({ name }) => name !== "width" && name !== "height");
}

function findLazySource(image: Element): string | undefined {
  // Shopify themes leave the width for the loader to fill in.
  const lazy = image.attrs
    .find(({ name, value }) => LAZY_SOURCE.test(name) && /[./]/.test(value) && isUsableSource(value))
    ?.value.replace("{width}", "1024");
  if (lazy && !PREVIEW_URL.test(lazy)) return lazy;
  if (
    !lazy &&
    !image.attrs.some(({ name }) => LAZY_SRCSET.test(name)) &&
    isFullImage(image) &&
    !(getAttribute(image, "srcset") && hasPreviewClass(image))
  )
    return undefined;
  const parent = getParent(image);
  const source = parent?.tagName === "picture" ? parent.childNodes.slice(0, 8).find(isSource) : undefined;
  return (
    findLargestSource(image) ??
    (source && findLargestSource(source)) ??
    lazy ??
    listWrappers(image).map(findCustomSource).find(Boolean)
  );
}

/** An image URL in a data attribute of any name: alone, as a `srcset`, or in JSON. */
function findCustomSource({ attrs }: Element): string | undefined {
  for (const { name, value } of attrs) {
    if (!/^data-|src/.test(name) || name === "src" || OTHER_IMAGE_ATTRIBUTE.test(name)) continue;
    const urls = /^[[{]/.test(value) ? value.replaceAll("\\/", "/").split('"') : [parseLargestCandidate(value) ?? ""];
    const url = urls.find(
      (each) => IMAGE_URL.test(each) || (/src|image|img/.test(name) && /^(?:https?:)?\/\S+$/.test(each)),
    );
    if (isUsableSource(url)) return url;
  }
  return undefined;
}

/** Adds the `<img>` that a script would create in an empty element with an image URL in a data attribute. */
export function createImageFromWrapper(wrapper: Element): void {
  if (
    !/^(?:div|span|figure|picture)$/.test(wrapper.tagName) ||
    wrapper.childNodes.some((node) => isElement(node) || getText(node).trim())
  )
    return;
  const background = /background(?:-image)?:[^;]*url\(["']?([^"')]+)/.exec(getAttribute(wrapper, "style") ?? "")?.[1];
  const source = findCustomSource(wrapper) ?? background;
  const alt = getAttribute(wrapper, "data-alt") ?? getAttribute(wrapper, "aria-label");
  // Without alt text or a figure, it is usually a background.
  if (
    !source ||
    !IMAGE_URL.test(source) ||
    (alt === undefined && !listWrappers(wrapper).some(({ tagName }) => tagName === "figure"))
  )
    return;
  const image = createElement("img");
  setAttribute(image, "src", source);
  setAttribute(image, "alt", alt);
  setChildren(wrapper, [image]);
}

export const isSource = (node: ChildNode): node is Element => node.nodeName === "source";

function findLargestSource(element: Element): string | undefined {
  return parseLargestCandidate(
    element.attrs.find(({ name }) => LAZY_SRCSET.test(name))?.value ?? getAttribute(element, "srcset") ?? "",
  );
}

function parseLargestCandidate(srcset: string): string | undefined {
  let best: { url: string; size: number } | undefined;
  for (const [, url = "", descriptor = "1"] of srcset.matchAll(/([^\s,]\S*?)(?:,(?:\s|$)|$|\s+([^,]*))/g)) {
    const size = Number.parseFloat(descriptor) || 1;
    if (isUsableSource(url) && size > (best?.size ?? 0)) best = { url, size };
  }
  return best?.url;
}

const UNSAFE_SCHEME = /^(?:javascript|vbscript|data|blob|about):/i;

/**
 * Resolves `href`, without credentials or `utm_*` parameters. Returns undefined if it is empty, invalid or has an
 * unsafe scheme.
 */
export function resolveUrl(href: string | undefined, baseUrl: string | undefined): string | undefined {
  // Browsers ignore control characters, so "java\tscript:" is a script URL.
  const reference = href?.replace(/[^ -~\xa0-\uffff]/g, "").trim();
  if (!reference || reference === "#" || UNSAFE_SCHEME.test(reference)) return undefined;
  const url = URL.parse(reference, baseUrl);
  if (!url) return baseUrl || /^[a-z][\w+.-]*:/i.test(reference) ? undefined : stripUtmParameters(reference);
  if (UNSAFE_SCHEME.test(url.protocol)) return undefined;
  if (url.username || url.password) Object.assign(url, { username: "", password: "" });
  return stripUtmParameters(url.href);
}

function stripUtmParameters(url: string): string {
  if (!/[?&]utm_/i.test(url)) return url;
  return url.replace(/^([^?#]*)\?([^#]*)/, (_, path: string, query: string) => {
    const pairs = query.split("&").filter((pair) => !/^utm_/i.test(pair));
    return pairs.length > 0 ? `${path}?${pairs.join("&")}` : path;
  });
}

/** The decoded fragment of `href`, if it refers to the page at `baseUrl`. */
export function getSamePageFragment(href: string | undefined, baseUrl: string | undefined): string | undefined {
  const hash = href?.indexOf("#") ?? -1;
  if (!href || hash < 0) return undefined;
  if (hash > 0 && (!baseUrl || URL.parse(href.slice(0, hash), baseUrl)?.href !== baseUrl.split("#")[0]))
    return undefined;
  const fragment = href.slice(hash + 1);
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

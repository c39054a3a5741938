import { isWebUrl } from "../url.js";
import { isActionUrl } from "./action-links.js";

const ASSET =
  /\.(?:css|wasm|webmanifest|png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|woff2?|[ot]tf|eot|mp[34]|m4[av]|webm|og[gv]|wav|mov|avi|zip|t?gz|bz2|xz|tar|rar|7z|exe|msi|dmg|pkg|deb|rpm|apk|iso|(?:js|css)\.map)$/i;
const SCRIPT = /\.[cm]?js$/i;
/** Under these, a last segment such as `Node.js` is the subject of a page. */
const TOPIC_PATH = /\/(?:wiki|tags?|topics?|category|packages?)\/[^/]+$/i;
const FRAMEWORK_PATH =
  /\/(?:_next\/(?:static|image|data)|_nuxt|__webpack\w*|cdn-cgi|wp-(?:json|admin|includes))(?:\/|$)|\/xmlrpc\.php$|\/webpack[-.~][\w.~-]*[\da-f]{8}/i;
/** An unrendered template expression, or a stringified missing value. */
const TEMPLATE_PLACEHOLDER = /%7B%7B|\$%7B|%7B%(?:20|25)|%3C%|\[object%20|^\/undefined$/i;

/** Whether `url` is an asset, a script bundle, a non-HTTP URL, or an action such as logging out. */
export function isNonContentLink(url: URL): boolean {
  const path = url.pathname;
  return (
    !isWebUrl(url) ||
    ASSET.test(path) ||
    (SCRIPT.test(path) && !TOPIC_PATH.test(path)) ||
    FRAMEWORK_PATH.test(path) ||
    TEMPLATE_PLACEHOLDER.test(path) ||
    isActionUrl(url)
  );
}

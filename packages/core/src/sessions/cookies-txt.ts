import { OccamError } from "../failure.js";
import type { StoredCookie } from "../net/credentials.js";

const HTTP_ONLY = /^#HttpOnly_/i;
// Fields are tab-separated, but an editor may have converted the tabs to spaces.
const LINE = /^(\S+)\s+(true|false)\s+(\S+)\s+(true|false)(?:\t| +)(-?[\d.]*)(?:\t| +)(\S*)(?:\t| +|$)([^\t]*)$/i;

/** Parses the Netscape cookie format that curl, wget and browser extensions write. */
export function parseCookiesTxt(text: string): StoredCookie[] {
  return text.split(/\r\n?|\n/).flatMap((rawLine, index) => {
    const httpOnly = HTTP_ONLY.test(rawLine.trim());
    const line = rawLine
      .trim()
      .replace(HTTP_ONLY, "")
      .split("\t")
      .map((field) => field.trim())
      .join("\t");
    if (line === "" || line.startsWith("#")) return [];
    const [, host, subdomains = "", path = "/", secure = "", expires, name = "", value = ""] = LINE.exec(line) ?? [];
    if (host === undefined) {
      const message = `The file is neither a Playwright storage state nor a cookies.txt: line ${index + 1} is not a cookie's domain, TRUE or FALSE, path, TRUE or FALSE, expiry in seconds, name and value.`;
      throw new OccamError("invalid_arguments", message);
    }
    return {
      name,
      value,
      domain: host.replace(/^\.?/, /true/i.test(subdomains) ? "." : ""),
      path,
      expires: Number(expires) > 0 ? Number(expires) : -1,
      httpOnly,
      secure: /true/i.test(secure),
      sameSite: "Lax" as const,
    };
  });
}

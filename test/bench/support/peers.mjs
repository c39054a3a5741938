import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import Turndown from "turndown";

const turndown = new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced" });

/** The stack that most agent tools use. Returns an empty string if extraction fails. */
export function convertWithReadability(html) {
  try {
    return turndown.turndown(new Readability(parseHTML(html).document).parse()?.content ?? "");
  } catch {
    return "";
  }
}

export async function convertWithDefuddle(html, url) {
  const { Defuddle } = await import("defuddle/node");
  try {
    // `useAsync: false` prevents requests to site-specific APIs.
    return (await Defuddle(parseHTML(html).document, url, { markdown: true, useAsync: false })).content ?? "";
  } catch {
    return "";
  }
}

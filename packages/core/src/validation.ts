import type { z } from "zod";

const MAX_QUOTED_LENGTH = 60;
/** Paths whose value may be a credential or private content. */
const SECRET_PATH =
  /(key|token|secret|password|proxy)$|header|cookie|authorization|^(session|playbooks?|receipt|searchEndpoints)\b|^actions\b(?!.*\.(type|do|direction|to|timeout\w+|pixels)$)/i;

/** Quotes a short primitive. Any other value, and one that may be secret, is described by its type. */
export function describeValue(value: unknown, path = ""): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "object") return Array.isArray(value) ? `an array of length ${value.length}` : "an object";
  if (typeof value === "function" || SECRET_PATH.test(path)) return `a ${typeof value}`;
  if (typeof value !== "string") return String(value);
  // An "@" may follow the password in a URL.
  const isQuotable = value.length <= MAX_QUOTED_LENGTH && !value.includes("@");
  return isQuotable ? JSON.stringify(value) : `a string of length ${value.length}`;
}

/** Formats each issue as `path: expected …, received …`. The received value needs a parse with `reportInput`. */
export function formatIssues(error: z.ZodError, unknownKeyMessage = "unknown option"): string {
  const formatIssue = (path: PropertyKey[], message: string, received?: { input?: unknown }) => {
    const name = path.join(".");
    return `${name && `${name}: `}${message}${received ? `, received ${describeValue(received.input, name)}` : ""}`;
  };
  const messages = error.issues.flatMap((issue) => {
    const received = "input" in issue ? issue : undefined;
    if (issue.code !== "unrecognized_keys") return formatIssue(issue.path, describeExpected(issue), received);
    return issue.keys.map((key) =>
      formatIssue([...issue.path, key], unknownKeyMessage, issue.input && { input: issue.input[key] }),
    );
  });
  return `${messages.join("; ")}.`;
}

function describeExpected(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_union" && issue.message === "Invalid input" && issue.errors.length > 0) {
    const alternatives = issue.errors.flatMap((issues) => issues.slice(0, 1).map(describeExpected));
    return alternatives.join(" or ").replaceAll(" or expected ", " or ");
  }
  return issue.message.replace(/^(Invalid \w+|Too small|Too big): |, received \w+$/g, "");
}

/** @throws `TypeError` if the value of a command-line flag is not an integer in the range. */
export function parseIntegerFlag(
  flag: string,
  input: string | undefined,
  min: number,
  max: number,
): number | undefined {
  if (input === undefined) return undefined;
  if (/^\d+$/.test(input) && Number(input) >= min && Number(input) <= max) return Number(input);
  throw new TypeError(`--${flag}: expected an integer from ${min} to ${max}, received "${input}".`);
}

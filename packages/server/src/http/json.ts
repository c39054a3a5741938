import { ApiError } from "./errors.js";

export function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message quotes the text, which may contain a secret.
    throw new ApiError("invalid_arguments", `${name}: expected JSON, received text that does not parse.`);
  }
}

/** Serializes the non-empty `object` with one more field, whose value is already JSON and so is not parsed again. */
export const embedJson = (object: object, name: string, json: string): string =>
  `${JSON.stringify(object).slice(0, -1)},"${name}":${json}}`;

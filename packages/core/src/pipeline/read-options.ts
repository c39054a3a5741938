import { shapeFields } from "../shape/shape.js";
import { convertFields, paginationLimitField } from "./options.js";

/** The options that determine a result's text. None can specify a session or another URL. */
export const readOptionFields = { ...shapeFields, ...convertFields, paginationLimit: paginationLimitField };

/** Returns the `readOptionFields` that are set in `args`, or undefined if there are none. */
export function pickReadOptions(args: object): Record<string, unknown> | undefined {
  const entries = Object.entries(args).filter(([name, value]) => name in readOptionFields && value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

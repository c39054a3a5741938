import type { z } from "zod";
import type { SettingMeta } from "../../packages/core/src/config/schema.js";

export interface JsonSchema extends Partial<Pick<SettingMeta, "description" | "homePath" | "tsType">> {
  type?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  minimum?: number;
  maximum?: number;
  maxItems?: number;
}

export const toJsonSchema = (field: z.ZodType) =>
  field.toJSONSchema({ io: "input", unrepresentable: "any" }) as JsonSchema;

/** Omits the safe-integer bounds that zod gives every integer. */
export function formatRange({ minimum, maximum }: JsonSchema): string {
  const [min, max] = [minimum, maximum].map((bound) => (Math.abs(bound ?? Infinity) < 2 ** 52 ? bound : undefined));
  if (min === undefined) return max === undefined ? "" : `up to ${max}`;
  return max === undefined ? `from ${min}` : `${min} to ${max}`;
}

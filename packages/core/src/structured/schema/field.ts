import * as z from "zod";

export type Scalar = string | number | boolean;

/** One node of a compiled schema. Plain data, so it can be sent to a worker thread. */
export interface Field {
  /** The property name. The items of an array have the array's name, and the root has none. */
  name: string;
  /** `map` is an object whose keys come from the page. */
  type: "string" | "number" | "integer" | "boolean" | "object" | "array" | "map";
  title?: string;
  description?: string;
  isRequired: boolean;
  isNullable: boolean;
  /** The Standard Schema expects a `Date`. */
  isDate?: boolean;
  format?: string;
  enum?: Scalar[];
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  properties?: Field[];
  /** The items of an array, or the values of a map. */
  items?: Field;
}

/** The validator of each supported `format`. Created on use, since importing core must stay fast. */
export const FORMATS: Record<string, () => z.ZodType> = {
  date: z.iso.date,
  "date-time": () => z.iso.datetime({ offset: true }),
  time: () => z.string().regex(/^\d\d:\d\d:\d\d/),
  duration: z.iso.duration,
  uri: z.url,
  url: z.url,
  "uri-reference": z.url,
  email: z.email,
  uuid: z.guid,
};

const validators = new Map<string, z.ZodType>();

export const isScalarField = ({ type }: Field) => type !== "object" && type !== "array" && type !== "map";

export const listChildFields = ({ properties, items }: Field): Field[] => properties ?? (items ? [items] : []);

export const hasPattern = (field: Field): boolean =>
  field.pattern !== undefined || listChildFields(field).some(hasPattern);

/** Whether `value`, which has the field's type, satisfies its other keywords. */
export function satisfiesField(field: Field, value: Scalar): boolean {
  if (field.enum && !field.enum.includes(value)) return false;
  if (typeof value === "string") {
    const { format = "", pattern, minLength = 0, maxLength = Infinity } = field;
    const createValidator = FORMATS[format];
    const length = minLength > 0 || value.length > maxLength ? [...value].length : value.length;
    return (
      length >= minLength &&
      length <= maxLength &&
      (!createValidator || validators.getOrInsertComputed(format, () => createValidator()).safeParse(value).success) &&
      (pattern === undefined || compilePattern(pattern).test(value))
    );
  }
  if (typeof value === "boolean") return true;
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = field;
  const quotient = field.multipleOf ? value / field.multipleOf : 0;
  return (
    value >= minimum &&
    value <= maximum &&
    value > exclusiveMinimum &&
    value < exclusiveMaximum &&
    Math.abs(quotient - Math.round(quotient)) < 1e-9 &&
    (field.type !== "integer" || Number.isInteger(value))
  );
}

/** Unicode mode rejects escapes such as `\-`, which are common, so it is used only where it is needed. */
export const compilePattern = (pattern: string) => new RegExp(pattern, /\\[pPu]\{/.test(pattern) ? "u" : "");

export const appendPointer = (pointer: string, key: string | number) =>
  `${pointer}/${typeof key === "number" ? key : key.replaceAll("~", "~0").replaceAll("/", "~1")}`;

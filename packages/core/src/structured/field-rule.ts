import { validateSelector } from "../select/css.js";

/** How one field is extracted from a page. */
export interface FieldRule {
  /** A CSS selector; or, depending on `attr`, a regular expression or a constant. */
  selector: string;
  /**
   * `text`, `html`, `const`, `regex`, or the name of an attribute.
   * @defaultValue "text"
   */
  attr?: string;
  /** Returns all matches, joined by `"; "`, instead of the first. */
  multiple?: boolean;
  /** Divides the number that a `regex` matches, such as by 100 for cents. */
  divide?: number;
}

export const getRuleAttribute = ({ attr }: FieldRule) => attr?.toLowerCase() || "text";

/** Compiles a `regex` rule, substituting `id` for `{id}`. */
export const compileRuleRegex = ({ selector }: FieldRule, id: string) =>
  new RegExp(selector.replaceAll("{id}", id), "gs");

/** Returns a lint code and message, or undefined if the rule is valid. */
export function validateFieldRule(rule: FieldRule): { code: string; message: string } | undefined {
  const attr = getRuleAttribute(rule);
  if (attr === "const") return undefined;
  if (attr === "nuxt") {
    return {
      code: "nuxt_attr_disabled",
      message: 'attr: "nuxt" is disabled because it runs page scripts. Use "regex".',
    };
  }
  if (attr !== "regex") {
    const validationError = validateSelector(rule.selector);
    return validationError === undefined ? undefined : { code: "selector_invalid", message: `${validationError}.` };
  }
  try {
    compileRuleRegex(rule, "0");
    return undefined;
  } catch (error) {
    return { code: "regex_invalid", message: `${(error as Error).message}.` };
  }
}

import { OccamError } from "../../failure.js";
import { formatPlaybookNotes, getPlaybookLibrary } from "../../pipeline/playbook.js";
import type { RequestContext } from "../../pipeline/run-request.js";
import { hasFields, isBuiltIn } from "../../playbooks/library.js";
import { findPageClass } from "../../playbooks/match.js";
import type { FieldRule } from "../../structured/field-rule.js";
import { validateFieldRule } from "../../structured/field-rule.js";
import { toRequestUrl } from "../../url.js";

const NO_STRUCTURED_DATA = "and the page declares no JSON-LD, microdata or OpenGraph. Pass a schema.";

type Fields = Record<string, FieldRule>;

/** The fields to extract, and the playbook that defines them. */
export interface FieldPlan {
  fields?: Fields;
  /** Set if `fields` is absent. */
  error?: OccamError;
  /** If true, `error` is returned only if the page also has no structured data. */
  allowsDeclaredFacts?: boolean;
  source: { playbookId?: string; pageClass?: string };
  notes: string[];
}

/** Uses `callerFields`, or else the playbook's fields for the page class of `url`. */
export function planFields({ context }: RequestContext, url: URL, callerFields: Fields | undefined): FieldPlan {
  if (callerFields)
    return { ...validateFields(callerFields, "The schema", "invalid_arguments"), source: {}, notes: [] };
  const resolved = getPlaybookLibrary(context).resolveUrl(url);
  if (!resolved) {
    const error = new OccamError("playbook_not_found", `No playbook matches ${url.host}, ${NO_STRUCTURED_DATA}`);
    return { error, allowsDeclaredFacts: true, source: {}, notes: [] };
  }

  const { playbook } = resolved;
  const pageClass = findPageClass(playbook, url);
  const source = { playbookId: playbook.id, ...(pageClass && { pageClass: pageClass.name }) };
  const plan = { source, notes: formatPlaybookNotes(playbook) };
  const name = `Playbook ${playbook.id}`;
  if (pageClass) return { ...plan, ...validateFields(pageClass.fields, name, "playbook_schema_invalid") };
  if (!hasFields(playbook)) {
    const error = new OccamError("knowledge_schema_missing", `${name} has no knowledge_schema, ${NO_STRUCTURED_DATA}`);
    return { ...plan, error, allowsDeclaredFacts: true };
  }
  const error = new OccamError("page_class_unmatched", `${name} has no page class for this path, and no default one.`);
  // A built-in playbook must not disable the structured-data fallback that every other site has.
  return { ...plan, error, allowsDeclaredFacts: isBuiltIn(resolved) };
}

/** Prefers the fields for `finalUrl`, and falls back to those of the requested URL with a warning. */
export function planFieldsAfterRedirect(request: RequestContext, requestedPlan: FieldPlan, finalUrl: URL): FieldPlan {
  const plan = planFields(request, finalUrl, undefined);
  if (plan.fields || !requestedPlan.fields) return plan;
  const note = `fields_redirected: the request was redirected to ${toRequestUrl(finalUrl).href}, which has no fields of its own.`;
  return { ...requestedPlan, notes: [note, ...requestedPlan.notes] };
}

function validateFields(fields: Fields, owner: string, code: OccamError["code"]): Pick<FieldPlan, "fields" | "error"> {
  const rules = Object.entries(fields);
  if (rules.length === 0) return { error: new OccamError("knowledge_schema_empty", `${owner} defines no fields.`) };
  for (const [name, rule] of rules) {
    const validationError = validateFieldRule(rule);
    if (!validationError) continue;
    const message = `${owner} has an invalid field "${name}". ${validationError.message}`;
    return {
      error: new OccamError(validationError.code === "nuxt_attr_disabled" ? validationError.code : code, message),
    };
  }
  return { fields };
}

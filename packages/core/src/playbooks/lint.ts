import { isObject, type JsonObject } from "../html/json-ld.js";
import { parseHost } from "../net/hosts.js";
import { validateSelector } from "../select/css.js";
import { validateFieldRule } from "../structured/field-rule.js";
import { createLintError, type LintIssue, type ParsedPlaybook } from "./parse.js";
import { validateRewrite } from "./rewrite.js";
import { playbookSchema, type ValidPlaybook } from "./schema.js";

export interface LintReport {
  /** `broken` with an error, `usable` with a warning, else `ready`. */
  grade: "broken" | "usable" | "ready";
  /** True if `errors` is 0. */
  agentReady: boolean;
  errors: number;
  warnings: number;
  infos: number;
  issues: LintIssue[];
}

/** The top-level fields that are individually valid, so that one error does not mask the others. */
type Sections = Partial<ValidPlaybook>;
type Check = (playbook: Sections, json: JsonObject) => Iterable<LintIssue>;

const createLintWarning = (...args: Parameters<typeof createLintError>): LintIssue => ({
  ...createLintError(...args),
  severity: "warning",
});

function* checkHosts({ hosts = [] }: Sections) {
  for (const host of hosts) {
    const parsed = parseHost(host);
    if (parsed && parsed.port === undefined && !/[*\s]/.test(host)) continue;
    yield createLintWarning(
      "hosts",
      "host_not_bare",
      `hosts: expected a hostname such as example.com, received "${host.replace(/[^/]*@/, "")}".`,
    );
  }
}

function* checkSelectors({ extract }: Sections, json: JsonObject) {
  if (json.extract !== undefined && !extract) return;
  const field = "extract.contentSelectors";
  if (!extract?.contentSelectors?.some(Boolean)) {
    yield createLintError(
      field,
      extract?.contentSelectors ? "empty" : "missing",
      `${field}: expected at least one CSS selector, or "auto".`,
    );
  }
  for (const name of ["contentSelectors", "domStripSelectors"] as const) {
    for (const selector of extract?.[name] ?? []) {
      const validationError = selector && validateSelector(selector);
      if (validationError) yield createLintError(`extract.${name}`, "selector_invalid", `${validationError}.`);
      if (!selector) yield createLintWarning(`extract.${name}`, "selector_blank", "A blank selector is skipped.");
    }
  }
}

function* checkRouting({ routing }: Sections, json: JsonObject) {
  if (routing && !routing.preferred_backend && isObject(json.routing) && json.routing.preferred_backend) {
    const message = 'preferred_backend is ignored: expected "http", "browser" or "http_then_browser".';
    yield createLintWarning("routing.preferred_backend", "invalid_backend", message);
  }
  for (const [i, rule] of (routing?.url_rewrites ?? []).entries()) {
    const validationError = validateRewrite(rule);
    if (validationError) yield createLintError(`routing.url_rewrites.${i}`, "rewrite_invalid", validationError);
  }
}

function* checkKnowledgeSchema({ knowledge_schema = {}, genome }: Sections) {
  for (const [pageClass, fields] of Object.entries(knowledge_schema)) {
    const path = `knowledge_schema.${pageClass}`;
    if (pageClass !== "default" && !Object.hasOwn(genome?.page_classes ?? {}, pageClass)) {
      yield createLintWarning(path, "unrouted_class", `genome.page_classes has no path pattern for "${pageClass}".`);
    }
    for (const [name, rule] of Object.entries(fields)) {
      const validationError = validateFieldRule(rule);
      if (validationError) yield createLintError(`${path}.${name}`, validationError.code, validationError.message);
    }
  }
}

function* checkDescriptions({ meta, agent_notes }: Sections): Iterable<LintIssue> {
  if (!meta?.title?.trim()) yield createLintWarning("meta.title", "missing", "Add meta.title to identify the site.");
  if (!agent_notes) {
    yield {
      severity: "info",
      field: "agent_notes",
      code: "missing",
      message: "Add agent_notes to give agents site-specific hints.",
    };
  }
}

const CHECKS: Check[] = [checkHosts, checkSelectors, checkRouting, checkKnowledgeSchema, checkDescriptions];

/** Runs every check that needs no network request. */
export function createLintReport({ json, errors }: ParsedPlaybook): LintReport {
  const sections = json && parseSections(json);
  const issues = [...errors, ...(json && sections ? CHECKS.flatMap((check) => [...check(sections, json)]) : [])];
  const countIssues = (severity: LintIssue["severity"]) => issues.filter((issue) => issue.severity === severity).length;
  const counts = { errors: countIssues("error"), warnings: countIssues("warning"), infos: countIssues("info") };
  const grade = counts.errors > 0 ? "broken" : counts.warnings > 0 ? "usable" : "ready";
  return { grade, agentReady: counts.errors === 0, ...counts, issues };
}

function parseSections(json: JsonObject): Sections {
  const fields = Object.entries(playbookSchema.shape);
  return Object.fromEntries(fields.map(([name, schema]) => [name, schema.safeParse(json[name]).data]));
}

import type { Batches } from "../batch/types.js";
import type { Occam } from "../client-types.js";
import type { CallOptions } from "../pipeline/context.js";
import type { TranscodeOptions } from "../pipeline/types.js";
import { getParameters, type Parameter, toCamelCase } from "./parameters.js";
import type { Profile } from "./profiles.js";
import { formatReceived } from "./text.js";
import type { ToolArguments, ToolDefinition } from "./tool-definition.js";
import type { ToolRegistry } from "./tool-registry.js";

/** Options of the client's methods, such as `maxTokens` or `maxResults`. Each applies to every tool that accepts it. */
export type ToolDefaults = Omit<TranscodeOptions, keyof CallOptions> & Record<string, unknown>;

export interface OccamToolsOptions {
  /**
   * The tools use a fork of this client: shared connections and browser, separate handles. By default, a new client.
   */
  client?: Occam;
  /** @defaultValue `OCCAM_PROFILE`, or else `"reader"` */
  profile?: Profile;
  /** An explicit list of tools, which overrides `profile`. The `occam_` prefix is optional. */
  tools?: readonly string[];
  /** Used when the model provides no value. */
  defaults?: ToolDefaults;
  /** Always used, and hidden from the model. */
  fixed?: ToolDefaults;
  /** The session profile ids that the model may use, or `true` for all. By default, none. */
  sessionProfiles?: readonly string[] | true;
  /**
   * The job queue of the batch tools, such as `createQueue()` from `@occam/queue`. By default, jobs run in this
   * process.
   */
  batches?: Batches;
}

/** The application's parameter settings for one tool. */
export interface ParameterPolicy {
  /** The parameters that the model may set. */
  exposed: Parameter[];
  defaults: ToolArguments;
  fixed: ToolArguments;
}

export function resolveParameterPolicy(
  definition: ToolDefinition,
  { sessionProfiles = [], ...options }: OccamToolsOptions,
): ParameterPolicy {
  // An option's range can differ between tools, so a value applies only to those that accept it.
  const pickApplicable = (values = {}) =>
    Object.fromEntries(
      listFields(values).filter(
        ([field, value]) => hasField(field)(definition) && !findValidationError(definition, field, value),
      ),
    );
  const fixed = pickApplicable(options.fixed);
  const exposed = getParameters(definition).flatMap((parameter) => {
    if (parameter.field in fixed) return [];
    if (parameter.field !== "sessionProfile") return parameter;
    if (fixed.session) return [];
    if (sessionProfiles === true) return parameter;
    return sessionProfiles.length > 0
      ? { ...parameter, schema: { ...parameter.schema, enum: [...sessionProfiles] } }
      : [];
  });
  return { exposed, defaults: pickApplicable(options.defaults), fixed };
}

/** Throws a `TypeError` for an invalid option: a misspelled key in `fixed` would leave the model unrestricted. */
export function validateOptions(registry: ToolRegistry<ToolDefinition>, options: OccamToolsOptions): void {
  for (const group of ["defaults", "fixed"] as const) {
    for (const [field, value] of listFields(options[group] ?? {})) {
      const validationErrors = registry.catalogue
        .filter(hasField(field))
        .map((definition) => findValidationError(definition, field, value));
      if (!validationErrors.includes(undefined))
        throw new TypeError(`${group}.${field}: ${validationErrors[0] ?? "no tool has this option"}.`);
    }
  }
  // A fixed value that an enabled tool rejects would fail every call, and the model cannot override it.
  for (const [field, value] of listFields(options.fixed ?? {})) {
    for (const definition of registry.listEnabledTools().filter(hasField(field))) {
      const validationError = findValidationError(definition, field, value);
      if (validationError) throw new TypeError(`fixed.${field}, for ${definition.name}: ${validationError}.`);
    }
  }
  const { sessionProfiles = true } = options;
  if (sessionProfiles !== true && !Array.isArray(sessionProfiles)) {
    throw new TypeError(
      `sessionProfiles: expected an array of ids or true, received ${formatReceived(sessionProfiles)}.`,
    );
  }
}

const hasField = (field: string) => (definition: ToolDefinition) => Object.hasOwn(definition.schema.shape, field);

const findValidationError = ({ schema }: ToolDefinition, field: string, value: unknown): string | undefined =>
  schema.shape[field].safeParse(value).error?.issues[0]?.message;

function listFields(options: ToolArguments): [string, unknown][] {
  return Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : [[toCamelCase(name), value]]));
}

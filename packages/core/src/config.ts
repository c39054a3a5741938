import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import {
  browserFields,
  configSchema,
  getDefaultValue,
  getSettingMeta,
  isDisabled,
  isEnabled,
  serverFields,
  settingFields,
  toolFields,
} from "./config/schema.js";
import type { BrowserSettings, ServerSettings, Settings, ToolSettings } from "./config/types.js";
import { describeValue, formatIssues } from "./validation.js";

export type * from "./config/types.js";

/** Reads every environment variable of Occam. `notices` has a line for each integer that was clamped or ignored. */
export function readEnvironment(env: NodeJS.ProcessEnv = process.env) {
  const notices: string[] = [];
  const settings = readFields<Partial<Settings>>(settingFields, env, notices);
  if (isDisabled(env.OCCAM_DIGEST_PARALLEL?.trim())) settings.digestMaxParallel = 1;
  const browser = readFields<BrowserSettings>(browserFields, env, notices);
  const server = readFields<ServerSettings>(serverFields, env, notices);
  return { settings, browser, server, tools: readFields<ToolSettings>(toolFields, env, notices), notices };
}

function readFields<T>(fields: Record<string, z.ZodType>, env: NodeJS.ProcessEnv, notices: string[]): T {
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, readField(field, env, notices)])) as T;
}

function readField(field: z.ZodType, env: NodeJS.ProcessEnv, notices: string[]): unknown {
  const { env: variables, envRange, parseEnv } = getSettingMeta(field);
  const defaultValue = getDefaultValue(field);
  const values = variables.map((variable) => env[variable]?.trim() || undefined);
  if (parseEnv) return parseEnv(...values) ?? defaultValue;
  const text = values.find(Boolean);
  if (text === undefined) return defaultValue;
  if (typeof defaultValue === "boolean") return defaultValue ? !isDisabled(text) : isEnabled(text);
  if (!envRange) return text;
  const [min, max] = envRange;
  const value = /^-?\d+$/.test(text) ? Math.min(max, Math.max(min, Number(text))) : defaultValue;
  if (value !== Number(text)) {
    const problem = `expected an integer from ${min} to ${max}, received ${describeValue(text)}`;
    notices.push(`[occam.config] ${variables[0]}: ${problem}; using ${value ?? "the default"}.`);
  }
  return value;
}

/**
 * Merges `config` over the environment, and that over the default paths under `home`.
 * @throws `TypeError` if `config` has an unknown or invalid setting.
 */
export function resolveSettings(config: Partial<Settings>): Settings {
  if (typeof config !== "object" || config === null || Array.isArray(config)) {
    throw new TypeError(`config: expected an object, received ${describeValue(config)}.`);
  }
  const { settings } = readEnvironment();
  const home = typeof config.home === "string" ? config.home : (settings.home ?? join(homedir(), ".occam"));
  const defaultPaths = Object.entries(settingFields).map(([name, field]) => {
    const { homePath } = getSettingMeta(field);
    return [name, homePath && join(home, ...homePath)];
  });
  const entries = [...defaultPaths, ...Object.entries(settings), ...Object.entries(config)];
  return parseSettings(configSchema, entries) as Settings;
}

/**
 * Merges `options` over the `OCCAM_SERVER_*` variables.
 * @throws `TypeError` if `options` has an unknown or invalid setting.
 */
export function resolveServerSettings(options: Partial<ServerSettings>): ServerSettings {
  const entries = [...Object.entries(readEnvironment().server), ...Object.entries(options)];
  return parseSettings(z.strictObject(serverFields), entries) as ServerSettings;
}

/** Of several entries with one name, the last that has a value applies. */
function parseSettings(schema: z.ZodType, entries: unknown[][]): unknown {
  const merged = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  // Compiling a parser costs more than the few parses that a process makes.
  const { data, error } = schema.safeParse(merged, { reportInput: true, jitless: true });
  if (error) throw new TypeError(formatIssues(error, "unknown setting"));
  return data;
}

import { createOccam } from "../client.js";
import { readEnvironment } from "../config.js";
import { createFailure } from "../failure.js";
import { ResultReshaper } from "../pipeline/reshape.js";
import { callTool, createFailureAnswer, type ToolAnswer } from "./call-tool.js";
import { catalogue } from "./catalogue.js";
import { buildInstructions } from "./instructions.js";
import { type OccamToolsOptions, resolveParameterPolicy, validateOptions } from "./parameter-policy.js";
import { buildInputSchema, type InputSchema } from "./parameters.js";
import { isProfile, PROFILES, type Profile } from "./profiles.js";
import { formatReceived, quoteText } from "./text.js";
import type { ToolDefinition } from "./tool-definition.js";
import { ToolRegistry } from "./tool-registry.js";

export interface ToolboxOptions extends OccamToolsOptions {
  /** Limits the text and the result together, for a client that counts both. `maxTokens` is reduced to fit. */
  maxAnswerTokens?: number;
  /** The host can refresh the model's tool list, so the model may switch to any profile up to `profile`. */
  switchable?: boolean;
  /** The toolbox serves a single call, so stateful tools are disabled. */
  stateless?: boolean;
}

export interface Tool {
  name: string;
  description: string;
  inputSchema: InputSchema;
  readOnly: boolean;
  /** It may overwrite or delete something. */
  destructive: boolean;
}

/** The tools of one conversation, with its own handles, cursors, profile and budget. */
export interface Toolbox {
  /** It changes when the model switches. */
  readonly profile: Profile;
  list(): Tool[];
  /** Usage instructions for the enabled tools, for a system prompt. */
  instructions(): string;
  /** Invalid input returns a failed result. Rejects only when `signal` aborts. A crawling tool calls `onProgress`. */
  call(name: string, input: unknown, signal?: AbortSignal, onProgress?: (message: string) => void): Promise<ToolAnswer>;
  /** Releases the conversation's state. A `client` that was passed in stays open. */
  close(): Promise<void>;
}

/** Throws a `TypeError` that names an unknown or invalid option. */
export function createToolbox(options: ToolboxOptions = {}): Toolbox {
  assertKnownOptions(options);
  const registry = createRegistry(options);
  validateOptions(registry, options);
  const client = options.client?.fork() ?? createOccam();
  const describeTool = (definition: ToolDefinition): Tool => ({
    name: definition.name,
    description: definition.description,
    inputSchema: buildInputSchema(resolveParameterPolicy(definition, options).exposed),
    readOnly: !definition.writes,
    destructive: definition.writes === true && !definition.additive,
  });
  return {
    get profile() {
      return registry.profile;
    },
    list: () => registry.listEnabledTools().map(describeTool),
    instructions: () => buildInstructions(registry),
    async call(name, input, signal, onProgress) {
      const definition = registry.findCallableTool(name);
      if (!definition) {
        const names = registry.listEnabledTools().map((listed) => listed.name);
        const details = catalogue.some((tool) => tool.name === name) ? {} : { reason: "unknown_tool" };
        return createFailureAnswer(
          createFailure(
            "tool_not_on_surface",
            `The tool ${quoteText(name)} is not enabled. Use: ${names.join(", ")}.`,
            details,
          ),
        );
      }
      const policy = resolveParameterPolicy(definition, options);
      const batches = options.batches ?? client.batches;
      return callTool(
        {
          definition,
          policy,
          client,
          batches,
          registry,
          reshaper: new ResultReshaper(),
          signal,
          onProgress,
          maxAnswerTokens: options.maxAnswerTokens,
        },
        input,
      );
    },
    close: () => client.close(),
  };
}

function assertKnownOptions(options: ToolboxOptions): void {
  const { client, profile, tools, defaults, fixed, sessionProfiles, batches, ...host } = options;
  const { maxAnswerTokens, switchable, stateless, ...unknown } = host;
  for (const [name, value] of Object.entries(unknown)) {
    if (value === undefined) continue;
    const hint = "A client's settings go to createOccam, and a call's options in defaults or fixed.";
    throw new TypeError(`${name}: unknown option. ${hint}`);
  }
}

function createRegistry({
  profile,
  tools,
  switchable,
  batches,
  stateless = false,
}: ToolboxOptions): ToolRegistry<ToolDefinition> {
  if (profile !== undefined && !isProfile(profile))
    throw new TypeError(`profile: expected one of ${PROFILES.join(", ")}, received ${formatReceived(profile)}.`);
  if (tools !== undefined && !Array.isArray(tools))
    throw new TypeError(`tools: expected an array of tool names, received ${formatReceived(tools)}.`);
  const environment = readEnvironment().tools;
  return new ToolRegistry(catalogue, {
    ...environment,
    profile: profile ?? (isProfile(environment.profile) ? environment.profile : "reader"),
    profileLocked: environment.profileLocked || !switchable || tools !== undefined,
    selectedTools: tools && [...new Set(tools.map(getToolDefinition))],
    stateless,
    hasQueue: batches !== undefined,
  });
}

function getToolDefinition(name: string): ToolDefinition {
  const definition = catalogue.find((candidate) => [name, `occam_${name}`].includes(candidate.name));
  if (definition) return definition;
  throw new TypeError(
    `tools: expected one of ${catalogue.map((tool) => tool.name).join(", ")}, received ${formatReceived(name)}.`,
  );
}

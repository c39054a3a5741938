import { LRUCache } from "lru-cache";
import type { ToolSettings } from "../config.js";
import type { ManifestEntry } from "../crawl/manifest.js";
import { isProfile, isWithinProfile, type Profile } from "./profiles.js";

const DEFAULT_BUDGET = 8000;

export const CAPABILITIES_TOOL = "occam_client_capabilities";

/** The part of a tool's definition that decides whether it is enabled. */
export interface ToolAvailability {
  name: string;
  /** The smallest profile that includes the tool, or the opt-in setting that adds it to any profile. */
  enabledBy: Profile | keyof ToolSettings["optIn"];
  /** The tool depends on state from earlier calls. */
  stateful?: true;
}

/** A crawl between two calls. The manifest is too large for a model's context, so the model gets a resume token. */
export interface PausedCrawl {
  args: Record<string, unknown>;
  manifest: ManifestEntry[];
  /** The URLs that earlier calls reported. A resumed crawl retries the failed ones. */
  reportedUrls: string[];
  /** The `maxTokens` that the manifest's options hash covers. With another value, the crawl would start over. */
  manifestMaxTokens: number;
}

export interface ToolRegistryOptions<Tool> extends Omit<ToolSettings, "profile"> {
  /** The operator's profile: the highest that a model can select. */
  profile: Profile;
  /** An explicit list, which overrides `profile`. */
  selectedTools?: readonly Tool[];
  /** No state is kept between calls. */
  stateless: boolean;
  /** Jobs are stored externally, so the batch tools work even when `stateless` is set. */
  hasQueue: boolean;
}

/** The enabled tools, default budget and cross-call state of one conversation. */
export class ToolRegistry<Tool extends ToolAvailability = ToolAvailability> {
  profile: Profile;
  /** Set by the model through occam_client_capabilities. */
  declared: { contextTokens?: number; modelId?: string } = {};
  /** Keyed by resume token. */
  readonly crawls = new LRUCache<string, PausedCrawl>({ max: 8 });

  constructor(
    readonly catalogue: readonly Tool[],
    readonly operator: ToolRegistryOptions<Tool>,
  ) {
    this.profile = operator.profile;
  }

  listEnabledTools(profile = this.profile): readonly Tool[] {
    const { selectedTools, optIn, stateless, hasQueue } = this.operator;
    const isIncluded = ({ enabledBy }: Tool) =>
      isProfile(enabledBy) ? isWithinProfile(enabledBy, profile) : optIn[enabledBy];
    const isUsable = ({ stateful, enabledBy }: Tool) => !stateless || !stateful || (enabledBy === "batch" && hasQueue);
    return (selectedTools ?? this.catalogue.filter(isIncluded)).filter(isUsable);
  }

  isEnabled(name: string, profile = this.profile): boolean {
    return this.listEnabledTools(profile).some((definition) => definition.name === name);
  }

  /** occam_client_capabilities stays callable under a profile that omits it, so that the model can switch back. */
  findCallableTool(name: string): Tool | undefined {
    return this.listEnabledTools(name === CAPABILITIES_TOOL ? this.operator.profile : this.profile).find(
      (definition) => definition.name === name,
    );
  }

  get contextTokens(): number | undefined {
    return this.declared.contextTokens ?? this.operator.contextTokens;
  }

  /** The default `maxTokens`: a fifth of `contextTokens`, if that is known. */
  get budget(): number {
    const { contextTokens } = this;
    return contextTokens ? Math.min(16_384, Math.max(512, Math.round(contextTokens / 5))) : DEFAULT_BUDGET;
  }
}

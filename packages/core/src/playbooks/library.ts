import type { Settings } from "../config.js";
import { OccamError } from "../failure.js";
import { DirectoryTier } from "./directory-tier.js";
import embedded from "./embedded.json" with { type: "json" };
import { listHostKeys } from "./match.js";
import type { ValidPlaybook } from "./schema.js";
import { createTier, loadEntry, type PlaybookEntry, type Provenance, type Tier } from "./tier.js";

/** Bounds the warnings per result if a directory contains unrelated JSON files. */
const MAX_WARNINGS = 5;

/** The entry of the highest tier, with missing fields merged from the lower tiers. */
export interface ResolvedEntry extends PlaybookEntry {
  matchedHost: string;
}

export const isBuiltIn = ({ provenance }: PlaybookEntry) => provenance === "seed" || provenance === "community";

let builtInTiers: Tier[] | undefined;

/** The playbook tiers of one client, in order of precedence. */
export class PlaybookLibrary {
  readonly #directories: DirectoryTier[];
  readonly #tiers: Tier[];

  constructor(
    settings: Pick<Settings, "playbooksLocalRoot" | "playbooksUserRoot">,
    playbooks: readonly unknown[] = [],
  ) {
    if (!Array.isArray(playbooks)) {
      throw new OccamError("invalid_arguments", `playbooks: expected an array, received ${typeof playbooks}.`);
    }
    const local = new DirectoryTier(settings.playbooksLocalRoot, "local");
    const user = settings.playbooksUserRoot ? [new DirectoryTier(settings.playbooksUserRoot, "user")] : [];
    const configured = createTier(playbooks.map((playbook, i) => loadEntry(playbook, "user", `playbooks[${i}]`)));
    builtInTiers ??= [createBuiltInTier("community", "community"), createBuiltInTier("bundled", "seed")];
    this.#directories = [local, ...user];
    this.#tiers = [local, configured, ...user, ...builtInTiers];
  }

  resolveUrl(url: URL): ResolvedEntry | undefined {
    const keys = listHostKeys(url);
    const [winner, ...lower] = this.#tiers.flatMap((tier) => tier.findEntry(keys) ?? []);
    if (!winner) return undefined;
    const playbook = lower.reduce((upper, { entry }) => mergePlaybooks(upper, entry.playbook), winner.entry.playbook);
    return { ...winner.entry, playbook, matchedHost: winner.matchedHost };
  }

  /** Load errors as of the last `resolveUrl`. All are reported, since an invalid file's host is unknown. */
  get warnings(): string[] {
    const messages = this.#tiers.flatMap((tier) => tier.warnings);
    const omittedCount = messages.length - MAX_WARNINGS;
    return omittedCount > 0
      ? [...messages.slice(0, MAX_WARNINGS), `playbook_ignored: and ${omittedCount} more.`]
      : messages;
  }

  close(): void {
    for (const directory of this.#directories) directory.close();
  }
}

/** Built-in playbooks are validated by `npm run playbooks`, so validation is skipped at startup. */
function createBuiltInTier(directory: keyof typeof embedded, provenance: Provenance): Tier {
  const files = Object.entries(embedded[directory] as Record<string, ValidPlaybook>);
  return createTier(
    files.map(([file, playbook]) => ({
      playbook,
      provenance,
      sourcePath: `playbooks/${directory}/${file}`,
      text: JSON.stringify(playbook),
    })),
  );
}

export const hasFields = ({ knowledge_schema = {} }: ValidPlaybook) => Object.keys(knowledge_schema).length > 0;

function mergePlaybooks(upper: ValidPlaybook, lower: ValidPlaybook): ValidPlaybook {
  const pickNonEmpty = <T>(pick: (playbook: ValidPlaybook) => T[] | undefined) =>
    pick(upper)?.some(Boolean) ? pick(upper) : pick(lower);
  return {
    ...upper,
    extract: {
      contentSelectors: pickNonEmpty(({ extract }) => extract?.contentSelectors),
      domStripSelectors: pickNonEmpty(({ extract }) => extract?.domStripSelectors),
    },
    routing: {
      preferred_backend: upper.routing?.preferred_backend ?? lower.routing?.preferred_backend,
      url_rewrites: pickNonEmpty(({ routing }) => routing?.url_rewrites),
    },
    agent_notes: upper.agent_notes || lower.agent_notes,
    // `knowledge_schema` is keyed by page class, so it is inherited together with `page_classes`.
    ...(!hasFields(upper) &&
      hasFields(lower) && {
        knowledge_schema: lower.knowledge_schema,
        genome: { ...upper.genome, page_classes: lower.genome?.page_classes },
      }),
  };
}

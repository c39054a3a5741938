import { delimiter } from "node:path";
import * as z from "zod";
import { matchesHostList, parseHost } from "../../net/hosts.js";
import { parseObject, readText } from "../../storage/read-file.js";
import { stripWww } from "../../url.js";
import { formatIssues } from "../../validation.js";

const tierSchema = z.object({
  id: z.string().min(1),
  http_only: z.boolean().default(false),
  page_class_hint: z.string().nullish(),
  hosts: z.array(z.string().refine(parseHost, "expected host or host:port")),
});
const fileSchema = z.object({
  schema_version: z
    .string()
    .regex(/^1(?:\.|$)/)
    .optional(),
  tiers: z.array(tierSchema),
});

/** A group of hosts with a known kind of page. It affects only the recommendation of `probe`. */
export type DomainTier = z.output<typeof tierSchema>;

export const CONSENT_TIER = "news_consent";
export const ANTI_BOT_TIER = "anti_bot_blogs";

const BUILT_IN_TIERS: DomainTier[] = [
  {
    id: "tier_a_docs",
    http_only: true,
    page_class_hint: "documentation",
    hosts: ["developer.mozilla.org", "nginx.org", "kubernetes.io", "rfc-editor.org", "wikipedia.org"],
  },
  { id: "spa_docs", http_only: false, page_class_hint: "documentation", hosts: ["nuxt.com", "docs.docker.com"] },
  { id: CONSENT_TIER, http_only: false, page_class_hint: "news", hosts: ["bbc.com", "reddit.com"] },
  { id: "marketplace", http_only: false, page_class_hint: "marketplace", hosts: ["ebay.com", "amazon.com"] },
  { id: ANTI_BOT_TIER, http_only: false, page_class_hint: "article", hosts: ["medium.com", "netflixtechblog.com"] },
];

/** Returns the first tier that lists the host of `url`, from the files in `paths` and then the built-in ones. */
export async function findDomainTier(url: URL, paths = "", warnings: string[] = []): Promise<DomainTier | undefined> {
  const tiers: DomainTier[][] = [];
  for (const path of paths.split(delimiter).filter(Boolean)) {
    const json = parseObject(await readText(path).catch(() => ""));
    const file = json && fileSchema.safeParse(json, { reportInput: true });
    if (file?.success) tiers.push(file.data.tiers);
    else
      warnings.push(
        `domain_tiers_ignored: ${path}: ${file ? formatIssues(file.error) : "it is missing or is not a JSON object."}`,
      );
  }
  return [...tiers.flat(), ...BUILT_IN_TIERS].find(({ hosts }) =>
    matchesHostList(
      url,
      hosts.map((host) => stripWww(host.trim())),
    ),
  );
}

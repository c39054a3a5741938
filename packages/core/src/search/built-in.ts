import type { Settings } from "../config.js";
import { OccamError } from "../failure.js";
import type { HttpClient } from "../net/http-client.js";
import { createBraveProvider } from "./brave.js";
import { createDuckDuckGoProvider } from "./duckduckgo.js";
import type { SearchProvider } from "./provider.js";
import { createSearxngProvider } from "./searxng.js";
import { createTavilyProvider } from "./tavily.js";

const PROVIDERS = new Map(
  Object.entries({
    duckduckgo: createDuckDuckGoProvider,
    searxng: createSearxngProvider,
    brave: createBraveProvider,
    tavily: createTavilyProvider,
  }),
);

const KEYLESS_PROVIDERS = ["duckduckgo"];

const normalizeName = (name: string) => name.trim().toLowerCase();

/** Creates the provider `name`. Throws `search_unconfigured` if it is unknown or lacks its URL or key. */
export function createBuiltInProvider(
  settings: Settings,
  network: HttpClient,
  name = normalizeName(settings.searchProvider),
): SearchProvider {
  const createProvider = PROVIDERS.get(name);
  if (createProvider) {
    // `searchUrl` and `searchApiKey` belong to `searchProvider` alone, so that a key never reaches another vendor.
    const shared = name === normalizeName(settings.searchProvider) ? settings : undefined;
    const { url = shared?.searchUrl, apiKey = shared?.searchApiKey } = settings.searchEndpoints?.[name] ?? {};
    return createProvider({ network, baseUrl: url, apiKey, timeoutMs: settings.searchTimeoutMs });
  }
  // The message omits the received value, which may be an API key pasted into the wrong variable.
  const detail = name === "off" || name === "none" ? "Search is turned off." : "The search provider is not known.";
  const names = [...PROVIDERS.keys()].join(", ");
  throw new OccamError(
    "search_unconfigured",
    `${detail} Set searchProvider or OCCAM_SEARCH_PROVIDER to one of ${names}.`,
  );
}

/** Creates each of `searchProviders` once, with a warning for each that cannot be used. Throws if none can. */
export function createBuiltInProviders(settings: Settings, network: HttpClient) {
  const names = (settings.searchProviders ?? []).map(normalizeName);
  const warnings: string[] = [];
  const providers = [...new Set(names.flatMap((name) => (name === "keyless" ? KEYLESS_PROVIDERS : name)))].flatMap(
    (name) => {
      try {
        return createBuiltInProvider(settings, network, name);
      } catch (error) {
        if (!(error instanceof OccamError)) throw error;
        const problem = PROVIDERS.has(name)
          ? `${name} lacks its URL or key in searchEndpoints or OCCAM_SEARCH_${name.toUpperCase()}_*`
          : `searchProviders[${names.indexOf(name)}] is not one of ${[...PROVIDERS.keys()].join(", ")}`;
        warnings.push(`search_provider_skipped: ${problem}.`);
        return [];
      }
    },
  );
  if (providers.length > 0) return { providers, warnings };
  throw new OccamError("search_unconfigured", `No provider in searchProviders can be used. ${warnings.join(" ")}`);
}

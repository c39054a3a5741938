// Each setting is declared once, here. `npm run docs` generates types.ts and docs/configuration.md from it.
import type { Pluggable } from "unified";
import * as z from "zod";

/** `setTimeout` treats a longer delay as 1 ms. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface SettingMeta extends z.GlobalMeta {
  description: string;
  /** Environment variables, in order of precedence. */
  env: string[];
  /** Bounds to which a variable's integer is clamped. They do not apply to a value passed in code. */
  envRange?: [min: number, max: number];
  /** Replaces the parser that the field's type implies. Receives the trimmed value of each variable in `env`. */
  parseEnv?: (...values: (string | undefined)[]) => unknown;
  /** The default, as path segments under `home`. */
  homePath?: string[];
  /** The TypeScript type, where JSON Schema cannot express it. */
  tsType?: string;
}

const defineSetting = <T extends z.ZodType>(
  type: T,
  description: string,
  env: string | string[] = [],
  meta?: Partial<SettingMeta>,
) => type.meta({ description, env: [env].flat(), ...meta });

/** A preset is an object with `plugins` or `settings`; a module namespace, a common mistake, has neither. */
const isPluggable = (value: unknown) =>
  typeof (Array.isArray(value) ? value[0] : value) === "function" ||
  (typeof value === "object" && value !== null && ("plugins" in value || "settings" in value));
export const pluginListField = z
  .array(z.custom<Pluggable>(isPluggable, "expected a plugin, [plugin, options] or a preset"))
  .optional();

const SEARCH_PROVIDERS = ["duckduckgo", "searxng", "brave", "tavily"] as const;
const optionalString = z.string().optional();
const stringList = z.array(z.string());
const positiveInteger = z.int().min(1);
const timeout = z.number().positive().max(MAX_TIMER_MS);
const optionalFunction = z.custom((value) => typeof value === "function", "expected a function").optional();
const lowercase = { parseEnv: (value?: string) => value?.toLowerCase() };

const createInterfaceField = (memberTypes: Record<string, "function" | "string">) =>
  z
    .custom(
      (value) => Object.entries(memberTypes).every(([name, type]) => typeof Object(value)[name] === type),
      `expected an object with the members ${Object.keys(memberTypes).join(" and ")}`,
    )
    .optional();
const defineHomePath = (description: string, env: string, ...homePath: string[]) =>
  defineSetting(z.string(), description, env, { homePath });
const defineNumber = (type: z.ZodType, description: string, env: string, ...envRange: [number, number]) =>
  defineSetting(type, description, env, { envRange });

export const parseList = (value?: string) => value?.match(/[^\s,]+/g) ?? [];
export const isEnabled = (value = "") => /^(1|true)$/i.test(value);
export const isDisabled = (value = "") => /^(0|false|off)$/i.test(value);

/** The client's settings, which the engine reads as `context.settings`. */
export const settingFields = {
  home: defineSetting(z.string(), "The parent directory of the default paths.", "OCCAM_HOME", { homePath: [] }),
  keysRoot: defineHomePath("The directory of the signing key.", "OCCAM_KEYS_ROOT", "keys"),
  sessionsRoot: defineHomePath("The directory of [session profiles](logins.md).", "OCCAM_SESSIONS_ROOT", "sessions"),
  cacheDir: defineHomePath("The directory of the cache, which only `cacheTtlS` uses.", "OCCAM_CACHE_DIR", "cache"),
  siteIndexRoot: defineHomePath(
    "The directory of the sites that [`searchSite`](site-search.md) crawls from a URL.",
    "OCCAM_SITE_INDEX_ROOT",
    "sites",
  ),
  siteIndexMaxBytes: defineNumber(
    positiveInteger.default(1 << 30),
    "The size of `siteIndexRoot`, beyond which the least recently used sites are deleted.",
    "OCCAM_SITE_INDEX_MAX_BYTES",
    1 << 20,
    2 ** 40,
  ),
  watchDbPath: defineHomePath(
    "The file of watch baselines and histories.",
    "OCCAM_WATCH_DB_PATH",
    "watch",
    "watch.json",
  ),
  playbooksLocalRoot: defineHomePath(
    "The directory that `savePlaybook` writes to.",
    "OCCAM_PLAYBOOKS_LOCAL_ROOT",
    "playbooks",
    "local",
  ),
  playbooksUserRoot: defineSetting(optionalString, "An additional, read-only playbook directory.", "WT_PLAYBOOKS_PATH"),
  allowPrivateUrls: defineSetting(
    z
      .union([z.boolean(), stringList], 'expected a boolean or an array of "host" and "host:port" strings')
      .default(false),
    "`true`, or the `host` and `host:port` entries that are exempt from SSRF protection. The variable takes `1` (not `true`) or such a list.",
    "OCCAM_ALLOW_PRIVATE_URLS",
    { parseEnv: (value) => value === "1" || ((parseList(value)[0] ?? "0") !== "0" && parseList(value)) },
  ),
  allowUrl: defineSetting(
    optionalFunction,
    "A URL filter, called for every redirect hop and every request of a browser.",
    [],
    { tsType: "(url: URL) => boolean | Promise<boolean>" },
  ),
  receipts: defineSetting(z.boolean().default(true), "`false` signs nothing and creates no key.", "OCCAM_RECEIPTS"),
  signingKey: defineSetting(optionalString, "A P-256 private key as PEM, used instead of the key on disk."),
  webBotAuthAgent: defineSetting(
    z
      .string()
      .refine(
        (agent) => /^https:\/\/[^/?#@]+\/?$/i.test(agent) && URL.canParse(agent),
        'expected an HTTPS origin, such as "https://bot.example"',
      )
      .optional(),
    "The HTTPS origin that serves your key directory. If set, every request is signed with [Web Bot Auth](web-bot-auth.md).",
    "OCCAM_WEB_BOT_AUTH_AGENT",
  ),
  webBotAuthKey: defineSetting(
    optionalString,
    "An Ed25519 private key as PEM or JWK, used instead of the Web Bot Auth key on disk.",
    "OCCAM_WEB_BOT_AUTH_KEY",
  ),
  requestHeadersFile: defineSetting(
    optionalString,
    "A [JSON file](logins.md#the-headers-file) of request headers.",
    "OCCAM_REQUEST_HEADERS_FILE",
  ),
  domainTiersPath: defineSetting(
    optionalString,
    "[Domain tier](discovery.md#domain-tiers) files for `probe`, separated as in `PATH`.",
    "OCCAM_DOMAIN_TIERS_PATH",
  ),
  maxResponseBytes: defineNumber(
    positiveInteger.default(8 << 20),
    "The maximum body size, after decompression.",
    "OCCAM_MAX_RESPONSE_BYTES",
    64 << 10,
    16 << 20,
  ),
  maxPdfBytes: defineNumber(
    positiveInteger.default(16 << 20),
    "The maximum PDF size.",
    "OCCAM_MAX_PDF_BYTES",
    64 << 10,
    256 << 20,
  ),
  oversizeMode: defineSetting(
    z.enum(["fail", "partial"]).default("fail"),
    "For a body over its size limit, `fail` returns `response_too_large` and `partial` returns `response_truncated`.",
    "OCCAM_HTTP_OVERSIZE_MODE",
    { parseEnv: (value) => (value?.toLowerCase() === "partial" ? "partial" : "fail") },
  ),
  httpTimeoutMs: defineSetting(timeout.default(35_000), "The timeout of one HTTP fetch."),
  browserTimeoutMs: defineNumber(
    timeout.default(60_000),
    "The timeout of one browser render.",
    "OCCAM_BROWSER_TIMEOUT_MS",
    15_000,
    180_000,
  ),
  respectRobots: defineSetting(
    z.boolean().default(false),
    "Obey robots.txt. A crawl uses its own option, which defaults to `true`.",
    "OCCAM_RESPECT_ROBOTS",
  ),
  robotsTimeoutMs: defineNumber(
    timeout.default(10_000),
    "The timeout of a robots.txt fetch.",
    "OCCAM_ROBOTS_TIMEOUT_MS",
    100,
    120_000,
  ),
  hostThrottleMs: defineNumber(
    z.number().min(0).max(MAX_TIMER_MS).default(0),
    "The rate limit: the minimum interval between two requests to one host.",
    "OCCAM_HOST_THROTTLE_MS",
    0,
    600_000,
  ),
  httpProxy: defineSetting(optionalString, "The URL of a [proxy](fetching.md#proxy).", "OCCAM_HTTP_PROXY"),
  httpsProxy: defineSetting(optionalString, "The proxy for HTTPS URLs. Defaults to `httpProxy`.", "OCCAM_HTTPS_PROXY"),
  noProxy: defineSetting(stringList.default([]), "Hosts that bypass the proxy.", "OCCAM_NO_PROXY", {
    parseEnv: parseList,
  }),
  digestMaxParallel: defineNumber(
    positiveInteger.default(8),
    "The number of hosts that a digest fetches concurrently. `OCCAM_DIGEST_PARALLEL=0` sets it to 1.",
    "OCCAM_DIGEST_MAX_PARALLEL",
    1,
    8,
  ),
  searchProvider: defineSetting(
    z.string().default("duckduckgo"),
    "`duckduckgo`, `searxng`, `brave`, `tavily` or `off`.",
    "OCCAM_SEARCH_PROVIDER",
    lowercase,
  ),
  searchUrl: defineSetting(optionalString, "The search provider's base URL.", "OCCAM_SEARCH_URL"),
  searchApiKey: defineSetting(optionalString, "The search provider's API key.", "OCCAM_SEARCH_API_KEY"),
  searchProviders: defineSetting(
    stringList.optional(),
    "Providers to [search together](discovery.md#several-providers), instead of `searchProvider`.",
    "OCCAM_SEARCH_PROVIDERS",
    { parseEnv: (value) => (value ? parseList(value) : undefined) },
  ),
  searchEndpoints: defineSetting(
    z
      .partialRecord(z.enum(SEARCH_PROVIDERS), z.strictObject({ url: optionalString, apiKey: optionalString }))
      .optional(),
    "The `url` and `apiKey` of each search provider, by its name.",
    SEARCH_PROVIDERS.flatMap((name) => ["URL", "API_KEY"].map((part) => `OCCAM_SEARCH_${name.toUpperCase()}_${part}`)),
    {
      parseEnv: (...values) =>
        values.some(Boolean)
          ? Object.fromEntries(
              SEARCH_PROVIDERS.map((name, i) => [name, { url: values[2 * i], apiKey: values[2 * i + 1] }]),
            )
          : undefined,
      tsType: "Partial<Record<string, { url?: string; apiKey?: string }>>",
    },
  ),
  searchProviderTimeoutMs: defineNumber(
    timeout.default(3000),
    "The timeout of each of `searchProviders`.",
    "OCCAM_SEARCH_PROVIDER_TIMEOUT_MS",
    1000,
    30_000,
  ),
  searchFanoutTimeoutMs: defineNumber(
    timeout.optional(),
    "The timeout of all `searchProviders` together.",
    "OCCAM_SEARCH_FANOUT_TIMEOUT_MS",
    1000,
    35_000,
  ),
  searchTimeoutMs: defineNumber(
    timeout.default(20_000),
    "The timeout of one search.",
    "OCCAM_SEARCH_TIMEOUT_MS",
    1000,
    120_000,
  ),
  searchRateMax: defineNumber(
    positiveInteger.default(30),
    "The maximum number of searches in one window.",
    "OCCAM_SEARCH_RATE_MAX",
    1,
    100_000,
  ),
  searchRateWindowS: defineNumber(
    z.number().positive().default(60),
    "The search rate limit's window, in seconds.",
    "OCCAM_SEARCH_RATE_WINDOW_S",
    1,
    86_400,
  ),
  searchDegradeMinutes: defineNumber(
    z.number().min(0).default(5),
    "The backoff after a search gets a 429, a bot challenge or a timeout.",
    "OCCAM_SEARCH_DEGRADE_MINUTES",
    1,
    120,
  ),
  batchMaxUrls: defineNumber(
    positiveInteger.default(64),
    "The maximum number of URLs in one background job.",
    "OCCAM_BATCH_MAX_URLS",
    1,
    1_000_000,
  ),
  batchParallel: defineNumber(
    positiveInteger.default(4),
    "The concurrency of a job or a queue worker.",
    "OCCAM_BATCH_PARALLEL",
    1,
    16,
  ),
  workers: defineNumber(
    z.int().min(0).optional(),
    "Worker threads for large documents; 0 converts inline. The default depends on the core count.",
    "OCCAM_WORKERS",
    0,
    64,
  ),
  preferWorkers: defineSetting(
    z.boolean().optional(),
    "`true` converts small documents in worker threads too, so that a busy server's event loop stays responsive.",
  ),
};

/** Implementations that the application supplies, which the engine reads as `context.config`. */
export const extensionFields = {
  browser: defineSetting(
    createInterfaceField({ acquire: "function", close: "function" }),
    "`playwrightBackend()` from `@occam/browser`. Without it, no page is rendered.",
    [],
    { tsType: "Backend" },
  ),
  ocr: defineSetting(
    createInterfaceField({ name: "string", recognize: "function", close: "function" }),
    "`tesseractOcr()` from `@occam/ocr`, or [another engine](ocr.md#your-own-engine). Without it, scans and images are not read.",
    [],
    { tsType: "OcrEngine" },
  ),
  search: defineSetting(
    createInterfaceField({ name: "string", search: "function" }),
    "A [custom search provider](discovery.md#your-own-provider), used instead of `searchProvider`.",
    [],
    { tsType: "SearchProvider" },
  ),
  rehypePlugins: defineSetting(
    pluginListField,
    "Synchronous [rehype plugins](plugins.md#rehypeplugins), run on the selected content of an HTML page.",
    [],
    { tsType: "PluggableList" },
  ),
  remarkPlugins: defineSetting(
    pluginListField,
    "Synchronous [remark plugins](plugins.md#remarkplugins), run before the Markdown of an HTML page is shaped and signed.",
    [],
    { tsType: "PluggableList" },
  ),
  formats: defineSetting(
    z
      .array(
        z.object({
          name: z.string().min(1),
          detect: z.custom((value) => typeof value === "function", "expected a function"),
          maxBytes: positiveInteger.optional(),
          module: z.instanceof(URL),
        }),
      )
      .optional(),
    "[Custom document formats](documents.md#custom-formats), tried before the built-in ones.",
    [],
    { tsType: "readonly DocumentFormat[]" },
  ),
  // The playbook library validates each entry, and reports an invalid one as a warning.
  playbooks: defineSetting(
    z.array(z.unknown()).optional(),
    "Playbooks as objects or JSON, for an application with no disk. Saved playbooks take precedence.",
    [],
    { tsType: "readonly (Playbook | string)[]" },
  ),
  hostTurn: defineSetting(
    optionalFunction,
    "Awaited before each request for a page or robots.txt, so that several processes can share a rate limit.",
    [],
    { tsType: "(url: URL, intervalMs: number, signal?: AbortSignal) => Promise<void>" },
  ),
};

export const browserFields = {
  executablePath: defineSetting(optionalString, "The browser executable.", [
    "OCCAM_BROWSER_EXECUTABLE_PATH",
    "OCCAM_CHROME_PATH",
  ]),
  channel: defineSetting(optionalString, "`chromium`, `chrome` or `msedge`.", "OCCAM_BROWSER_CHANNEL", lowercase),
  preferSystem: defineSetting(
    z.boolean().default(true),
    "`false` prefers Playwright's Chromium to an installed browser.",
    "OCCAM_BROWSER_PREFER_SYSTEM",
  ),
  browsersPath: defineSetting(optionalString, "The directory of Playwright's browsers.", [
    "OCCAM_PLAYWRIGHT_BROWSERS_PATH",
    "PLAYWRIGHT_BROWSERS_PATH",
  ]),
  maxParallel: defineNumber(
    positiveInteger.default(2),
    "The maximum number of concurrent renders.",
    "OCCAM_BROWSER_MAX_PARALLEL",
    1,
    16,
  ),
};

export const toolFields = {
  profile: defineSetting(
    z.string().default("reader"),
    "The highest [profile](agents.md#tools-and-profiles) that a model may use.",
    "OCCAM_PROFILE",
    lowercase,
  ),
  profileLocked: defineSetting(
    z.boolean().default(false),
    "Prevents a model from switching profiles.",
    "OCCAM_PROFILE_LOCK",
  ),
  contextTokens: defineSetting(
    z.int().optional(),
    "The model's context window, from 1024 to 2000000. Token budgets scale with it.",
    "OCCAM_CLIENT_CONTEXT_TOKENS",
    {
      parseEnv: (value) =>
        Number(value) >= 1024 && Number(value) <= 2_000_000 ? Math.floor(Number(value)) : undefined,
    },
  ),
  modelId: defineSetting(
    optionalString,
    "The model's name, which `occam_client_capabilities` reports.",
    "OCCAM_CLIENT_MODEL_ID",
  ),
  optIn: defineSetting(
    z.custom(),
    "Each variable adds its tools to any profile.",
    ["OCCAM_BATCH_MCP", "OCCAM_WATCH_MCP", "OCCAM_CRAWL_MCP", "OCCAM_BROWSER_ACTIONS_MCP"],
    {
      parseEnv: (batch, watch, crawl, browserActions) => ({
        batch: isEnabled(batch),
        watch: isEnabled(watch),
        crawl: isEnabled(crawl),
        browserActions: isEnabled(browserActions),
      }),
      tsType: "{ batch: boolean; watch: boolean; crawl: boolean; browserActions: boolean }",
    },
  ),
  mcpAllowedHosts: defineSetting(
    stringList.optional(),
    "The only hosts that `occam-mcp` reads, with their subdomains.",
    "OCCAM_MCP_ALLOWED_HOSTS",
    { parseEnv: (value) => (value ? parseList(value) : undefined) },
  ),
  mcpToken: defineSetting(optionalString, "The bearer token of MCP over HTTP.", "OCCAM_MCP_TOKEN"),
  redisUrl: defineSetting(
    optionalString,
    "The Redis URL of `@occam/queue`, of the batch tools of `occam-mcp`, and of the jobs of `occam serve`.",
    "OCCAM_REDIS_URL",
  ),
};

const defineLimit = (defaultValue: number, description: string, name: string, min: number, max: number) =>
  defineNumber(positiveInteger.default(defaultValue), description, `OCCAM_SERVER_${name}`, min, max);

export const serverFields = {
  token: defineSetting(
    z.string().min(1).optional(),
    "The bearer token that requests must send. Required unless the host is loopback.",
    "OCCAM_SERVER_TOKEN",
  ),
  webhookSecret: defineSetting(optionalString, "The HMAC key that signs webhooks.", "OCCAM_SERVER_WEBHOOK_SECRET"),
  maxBodyBytes: defineLimit(2 << 20, "The maximum size of a JSON request body.", "MAX_BODY_BYTES", 1024, 256 << 20),
  maxUploadBytes: defineLimit(32 << 20, "The maximum size of a file upload.", "MAX_UPLOAD_BYTES", 1024, 1 << 30),
  maxRequests: defineLimit(256, "The maximum number of POST requests in progress.", "MAX_REQUESTS", 1, 100_000),
  maxJobUrls: defineLimit(
    100_000,
    "The maximum size of a batch, and `limit` of a crawl.",
    "MAX_JOB_URLS",
    1,
    1_000_000,
  ),
  maxQueuedJobs: defineLimit(100, "The maximum number of unfinished jobs.", "MAX_QUEUED_JOBS", 1, 100_000),
  maxRunningJobs: defineLimit(8, "The number of jobs that run concurrently.", "MAX_RUNNING_JOBS", 1, 256),
  maxStoredBytes: defineLimit(2 ** 32, "The maximum size of all stored jobs.", "MAX_STORED_BYTES", 1024, 2 ** 50),
  drainTimeoutMs: defineLimit(25_000, "How long a shutdown waits for requests.", "DRAIN_TIMEOUT_MS", 1, 600_000),
};

export const configSchema = z.strictObject({ ...settingFields, ...extensionFields });

export const getSettingMeta = (field: z.ZodType) => field.meta() as SettingMeta;
export const getDefaultValue = (field: z.ZodType) =>
  field instanceof z.ZodDefault ? field.def.defaultValue : undefined;

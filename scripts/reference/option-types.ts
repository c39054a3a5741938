import { posix } from "node:path";
import { extensionFields } from "../../packages/core/src/config/schema.js";
import { operationTable } from "../../packages/core/src/operations/table.js";
import { backendFields, convertFields, sessionFields } from "../../packages/core/src/pipeline/options.js";
import { shapeFields } from "../../packages/core/src/shape/options.js";
import { type Fields, renderInterface, renderModule } from "./types.js";

type OperationName = keyof typeof operationTable;

/** The module of each type that a generated declaration may reference. A path is relative to packages/core/src. */
const TYPES_BY_MODULE = {
  unified: "PluggableList",
  "backends/backend.js": "Backend",
  "backends/browser-action.js": "BrowserAction",
  "crawl/manifest.js": "ManifestEntry",
  "crawl/types.js": "CrawlProgress",
  "formats/format.js": "DocumentFormat",
  "formats/ocr/ocr-engine.js": "OcrEngine",
  "pipeline/context.js": "CallOptions",
  "pipeline/option-types.js": "ContentOptions FetchOptions SessionOptions ShapingOptions TranscodeOptions",
  "playbooks/playbook.js": "Playbook",
  "receipt/merkle.js": "ProofStep",
  "search/provider.js": "SearchProvider",
  "structured/field-rule.js": "FieldRule",
};

const MANIFEST_TYPE = "readonly ManifestEntry[] | string";
/** Types that JSON Schema cannot express, by operation and field. */
const FIELD_TYPES: Partial<Record<OperationName, Record<string, string>>> = {
  crawl: { previous: MANIFEST_TYPE, resume: MANIFEST_TYPE, schema: "object | string" },
  transcodeMany: { schema: "object | string" },
  extractKnowledge: { schema: "Record<string, FieldRule>" },
  searchSite: { onProgress: "(progress: CrawlProgress) => void" },
  verify: { proof: "readonly ProofStep[]", readOptions: "ContentOptions & ShapingOptions" },
};

/** An options interface extends each of these whose fields it has. */
const SHARED_FIELDS: Record<string, Fields> = {
  FetchOptions: backendFields,
  SessionOptions: sessionFields,
  ContentOptions: convertFields,
  ShapingOptions: shapeFields,
};

export const renderPipelineOptionTypes = () =>
  renderWithImports(
    "pipeline",
    renderInterface("PipelineConfig", extensionFields),
    'export type BackendPolicy = "http" | "browser" | "http_then_browser" | "http-then-browser";',
    renderInterface("SessionOptions", sessionFields, {
      types: { session: "{ hosts: readonly string[]; headers: Readonly<Record<string, string>> }" },
    }),
    renderInterface(
      "FetchOptions",
      { backendPolicy: backendFields.backendPolicy },
      { bases: ["SessionOptions"], types: { backendPolicy: "BackendPolicy" } },
    ),
    renderInterface("ContentOptions", convertFields, { description: "Content selection and Markdown output." }),
    renderInterface("ShapingOptions", shapeFields, { description: "The token budget and the side fields." }),
    renderOperationOptions("transcode"),
    renderOperationOptions("convert"),
  );

export function renderOperationOptionTypes(): string {
  // pipeline/ declares the first two, `extract` declares its own, and `lintPlaybook` has no options.
  const { transcode, convert, extract, lintPlaybook, ...operations } = operationTable;
  const names = Object.keys(operations) as OperationName[];
  return renderWithImports("operations", ...names.map(renderOperationOptions));
}

function renderWithImports(directory: string, ...declarations: string[]): string {
  const identifiers = new Set(
    declarations
      .join("\n")
      .replace(/\/\*\*.*?\*\//gs, "")
      .match(/\w+/g),
  );
  const imports = Object.entries(TYPES_BY_MODULE).flatMap(([path, names]) => {
    const usedNames = names.split(" ").filter((name) => identifiers.has(name));
    if (usedNames.length === 0 || path === `${directory}/option-types.js`) return [];
    const specifier = path.endsWith(".js") ? posix.relative(directory, path).replace(/^\w/, "./$&") : path;
    return `import type { ${usedNames.join(", ")} } from "${specifier}";`;
  });
  return renderModule(imports.join("\n"), ...declarations);
}

function getOptionFields(name: OperationName): Fields {
  const { schema, positional } = operationTable[name];
  return Object.fromEntries(Object.entries(schema.shape).filter(([key]) => !positional.includes(key)));
}

function renderOperationOptions(name: OperationName): string {
  const fields = getOptionFields(name);
  const extendsTranscode = name !== "transcode" && "waitFor" in fields;
  const candidates = { ...(extendsTranscode && { TranscodeOptions: getOptionFields("transcode") }), ...SHARED_FIELDS };
  const bases = Object.entries(candidates).flatMap(([base, baseFields]) => {
    const keys = Object.keys(baseFields);
    const shared = keys.filter((key) => fields[key] === baseFields[key]);
    const omitted = keys.filter((key) => !shared.includes(key));
    // Without `backendPolicy`, the same fields are `SessionOptions`.
    if (shared.length === 0 || omitted.includes("backendPolicy")) return [];
    for (const key of shared) delete fields[key];
    if (omitted.length === 0) return base;
    const [utility, names] = omitted.length < shared.length ? ["Omit", omitted] : ["Pick", shared];
    return `${utility}<${base}, ${names.map((key) => `"${key}"`).join(" | ")}>`;
  });
  const typeName = `${name.charAt(0).toUpperCase()}${name.slice(1)}Options`;
  return renderInterface(typeName, fields, { bases: [...bases, "CallOptions"], types: FIELD_TYPES[name] });
}

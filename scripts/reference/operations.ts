import { type OperationInfo, operations } from "@occam/core/operations";
import { resultsSchema, statusSchema, submitSchema } from "../../packages/core/src/batch/schemas.js";
import { formatRange, type JsonSchema, toJsonSchema } from "./json-schema.js";
import { formatCode, formatPage, formatTable } from "./markdown.js";

type Method = Pick<OperationInfo, "name" | "summary" | "positional" | "schema">;
type Row = [name: string, type: string, description: string];

const BATCHES: Method[] = [
  { name: "batches.submit", summary: "Start a background job.", positional: ["urls"], schema: submitSchema },
  { name: "batches.status", summary: "Return a job's progress.", positional: ["jobId"], schema: statusSchema },
  { name: "batches.results", summary: "Return a job's finished items.", positional: ["jobId"], schema: resultsSchema },
];

/** Types that JSON Schema cannot express. */
const TYPE_OVERRIDES: Record<string, string> = {
  "convert.body": "string or bytes",
  "inspect.page": "string or bytes",
  "transcodeMany.urls": "iterable or async iterable of strings",
};

const INTRODUCTION = `Each operation is a method of the client that \`createOccam()\` returns. All but \`batches\` are also top-level functions of \`@occam/core\`, and [commands](command-line.md). Most are [tools](agents.md) too.

Options come last, in one object, which may also hold a \`signal\`. An unknown option is \`invalid_arguments\`. A result has \`ok: true\`, or \`ok: false\` and a [failure](failures.md); only an aborted \`signal\` rejects. \`crawl\` and \`transcodeMany\` are async iterables of results.

Two plain functions are synchronous and need no client: [\`htmlToMarkdown\`](reading.md) and [\`cite\`](receipts.md#citing). The client also has \`publicKey()\`, \`fork()\` and \`close()\`, which \`await using\` calls.`;

export function renderOperationsPage(): string {
  const methods = [...operations, ...BATCHES];
  const shared = findSharedRows(methods);
  const links = methods.map(({ name }) => `[${formatCode(name)}](#${name.replace(".", "").toLowerCase()})`);
  return formatPage(
    "Operations",
    INTRODUCTION,
    links.join(" · "),
    ...methods.map((method) => renderSection(method, shared)),
    "## Shared options",
    formatRows(shared),
  );
}

function renderSection(method: Method, shared: Row[]): string {
  const { name, summary, positional } = method;
  const rows = buildRows(method);
  const common = rows.filter((row) => shared.some((other) => isSameRow(row, other)));
  const own = rows.filter((row) => !common.includes(row));
  const call = formatCode(`${name}(${[...positional, "options?"].join(", ")})`);
  const also = `[Shared options](#shared-options): ${common.map(([option]) => formatCode(option)).join(", ")}.`;
  return [`## ${name}`, `${call}: ${summary}`, formatRows(own), ...(common.length > 0 ? [also] : [])].join("\n\n");
}

/** The options that several operations take with the same type and description. If a name has two variants, the first is used. */
function findSharedRows(methods: Method[]): Row[] {
  const options = methods.flatMap((method) => buildRows(method).filter(([name]) => !method.positional.includes(name)));
  const positional = new Set(methods.flatMap((method) => method.positional));
  const repeated = options.filter(
    (row) => !positional.has(row[0]) && options.filter((o) => isSameRow(row, o)).length > 1,
  );
  return repeated.filter((row) => repeated.find(([name]) => name === row[0]) === row);
}

const isSameRow = (a: Row, b: Row) => a.join() === b.join();

const formatRows = (rows: Row[]) =>
  formatTable(
    ["Name", "Type", "Description"],
    rows.map(([name, ...rest]) => [formatCode(name), ...rest]),
  );

function buildRows({ name: method, schema }: Method): Row[] {
  return Object.entries(schema.shape).map(([name, type]) => {
    const field = toJsonSchema(type);
    const defaultNote = field.default === undefined ? "" : ` Default: ${formatCode(JSON.stringify(field.default))}.`;
    return [
      name,
      TYPE_OVERRIDES[`${method}.${name}`] ?? formatType(field),
      `${field.description?.replace(/[<*]/g, "\\$&")}${defaultNote}`,
    ];
  });
}

function formatType(field: JsonSchema): string {
  if (field.anyOf) return [...new Set(field.anyOf.map(formatType))].join(" or ");
  const literals = field.enum ?? (field.const === undefined ? undefined : [field.const]);
  if (literals) return literals.map((literal) => formatCode(JSON.stringify(literal))).join(", ");
  if (field.type === "array") {
    const limit = field.maxItems ? ` up to ${field.maxItems}` : "";
    return `list of${limit} ${field.items?.type ?? "value"}s`;
  }
  return [field.type ?? "object", formatRange(field)].filter(Boolean).join(", ");
}

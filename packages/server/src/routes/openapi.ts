import * as z from "zod";
import type { Route } from "./route.js";

const errorSchema = z.object({
  success: z.literal(false),
  code: z.string(),
  error: z.string(),
  details: z.object({ failure: z.looseObject({}), decisions: z.array(z.unknown()), receipt: z.unknown().optional() }),
});

function toJsonSchema(schema: z.ZodType) {
  const { $schema: _, ...jsonSchema } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return jsonSchema;
}

/** Builds an OpenAPI 3.1 document from the schemas that validate the requests. */
export function buildOpenApiDocument(routes: readonly Route[], version: string) {
  const routesByPath = Map.groupBy(routes, ({ path }) => path.replace(":id", "{id}"));
  const describePath = (group: Route[]) =>
    Object.fromEntries(group.map((route) => [route.method.toLowerCase(), describeOperation(route)]));
  return {
    openapi: "3.1.0",
    info: { title: "Occam", version, description: "A web scraping API, compatible with Firecrawl's v1 and v2." },
    paths: Object.fromEntries(routesByPath.entries().map(([path, group]) => [path, describePath(group)])),
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: {
        Error: {
          description: "A typed failure.",
          content: { "application/json": { schema: toJsonSchema(errorSchema) } },
        },
      },
    },
    security: [{ token: [] }],
  };
}

function describeOperation({ method, path, summary, body, query, response }: Route) {
  const parameters = [
    ...(path.includes(":id") ? [{ name: "id", in: "path", required: true, schema: toJsonSchema(z.uuid()) }] : []),
    ...Object.entries(query?.shape ?? {}).map(([name, field]) => ({ name, in: "query", schema: toJsonSchema(field) })),
  ];
  const content = response ? { "application/json": { schema: toJsonSchema(response) } } : { "text/plain": {} };
  return {
    operationId: method.toLowerCase() + path.replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase()),
    summary,
    parameters,
    ...(path === "/health" && { security: [] }),
    ...(body && {
      requestBody: { required: true, content: { [body.mediaType]: { schema: toJsonSchema(body.schema) } } },
    }),
    responses: { 200: { description: "Success.", content }, default: { $ref: "#/components/responses/Error" } },
  };
}

// `npm run docs` rewrites these pages and types.
import { readEnvironment } from "@occam/core/operations";
import { expect, test } from "vitest";
import { renderConfigurationPage, renderSettingTypes } from "../scripts/reference/configuration.js";
import { renderFailuresPage } from "../scripts/reference/failures.js";
import { renderOperationsPage } from "../scripts/reference/operations.js";
import { renderOperationOptionTypes, renderPipelineOptionTypes } from "../scripts/reference/option-types.js";

test.each([
  ["operations", renderOperationsPage],
  ["failures", renderFailuresPage],
  ["configuration", renderConfigurationPage],
])("docs/%s.md is current (npm run docs)", async (name, renderPage) => {
  await expect(renderPage()).toMatchFileSnapshot(`../docs/${name}.md`);
});

test.each([
  ["config/types", renderSettingTypes],
  ["pipeline/option-types", renderPipelineOptionTypes],
  ["operations/option-types", renderOperationOptionTypes],
])("%s.ts is current (npm run docs)", async (name, renderTypes) => {
  await expect(renderTypes()).toMatchFileSnapshot(`../packages/core/src/${name}.ts`);
});

test("the configuration page lists exactly the environment variables that are read", () => {
  const variables = new Set();
  readEnvironment(new Proxy({}, { get: (_, name) => void variables.add(name) }));
  expect(new Set(renderConfigurationPage().match(/\b[A-Z]+(?:_[A-Z]+)+\b/g))).toEqual(variables);
});

import type { operationTable } from "./table.js";

type OperationTable = Omit<typeof operationTable, "crawl" | "transcodeMany">;

/** The client imports an operation on first use, so that importing the package does not pay for compiling it. */
export const operationLoaders: { [Name in keyof OperationTable]: () => Promise<OperationTable[Name]> } = {
  transcode: async () => (await import("./transcode.js")).transcode,
  convert: async () => (await import("./convert.js")).convert,
  claimCheck: async () => (await import("./claim-check.js")).claimCheck,
  datasetExport: async () => (await import("./dataset-export.js")).datasetExport,
  digest: async () => (await import("./digest/digest.js")).digest,
  extract: async () => (await import("./extract/extract.js")).extract,
  extractKnowledge: async () => (await import("./extract-knowledge/extract-knowledge.js")).extractKnowledge,
  healPlaybook: async () => (await import("./heal-playbook.js")).healPlaybook,
  inspect: async () => (await import("./inspect.js")).inspect,
  keyDirectory: async () => (await import("./key-directory.js")).keyDirectory,
  lintPlaybook: async () => (await import("./lint-playbook.js")).lintPlaybook,
  map: async () => (await import("./map/map.js")).map,
  probe: async () => (await import("./probe/probe.js")).probe,
  resolvePlaybook: async () => (await import("./resolve-playbook.js")).resolvePlaybook,
  savePlaybook: async () => (await import("./save-playbook/save-playbook.js")).savePlaybook,
  search: async () => (await import("./search/search.js")).search,
  searchSite: async () => (await import("./search-site.js")).searchSite,
  verify: async () => (await import("./verify/verify.js")).verify,
  watch: async () => (await import("./watch/watch.js")).watch,
};

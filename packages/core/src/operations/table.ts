import { claimCheck } from "./claim-check.js";
import { convert } from "./convert.js";
import { crawl } from "./crawl.js";
import { datasetExport } from "./dataset-export.js";
import { digest } from "./digest/digest.js";
import { extract } from "./extract/extract.js";
import { extractKnowledge } from "./extract-knowledge/extract-knowledge.js";
import { healPlaybook } from "./heal-playbook.js";
import { inspect } from "./inspect.js";
import { keyDirectory } from "./key-directory.js";
import { lintPlaybook } from "./lint-playbook.js";
import { map } from "./map/map.js";
import type { Operation } from "./operation.js";
import { probe } from "./probe/probe.js";
import { resolvePlaybook } from "./resolve-playbook.js";
import { savePlaybook } from "./save-playbook/save-playbook.js";
import { search } from "./search/search.js";
import { searchSite } from "./search-site.js";
import { transcode } from "./transcode.js";
import { transcodeMany } from "./transcode-many.js";
import { verify } from "./verify/verify.js";
import { watch } from "./watch/watch.js";

/** Every operation by its method name, in the order of `--help` and the reference page. */
export const operationTable = {
  transcode,
  convert,
  extract,
  probe,
  map,
  digest,
  search,
  searchSite,
  verify,
  claimCheck,
  datasetExport,
  extractKnowledge,
  resolvePlaybook,
  lintPlaybook,
  savePlaybook,
  healPlaybook,
  crawl,
  transcodeMany,
  watch,
  inspect,
  keyDirectory,
} satisfies Record<string, Operation>;

/** The client method `name` takes the `positional` fields of `schema`, then the other fields as options. */
export type OperationInfo = Omit<Operation, "run">;

export const operations: readonly OperationInfo[] = Object.values(operationTable);

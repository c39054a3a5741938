import * as z from "zod";
import { createLintReport } from "../playbooks/lint.js";
import { parsePlaybook } from "../playbooks/parse.js";
import type { Operation } from "./operation.js";
import type { LintPlaybookResult } from "./playbook-types.js";

export const playbookField = z
  .union([z.string(), z.record(z.string(), z.unknown())], "expected a playbook or its JSON")
  .describe("The playbook, as JSON.");

const schema = z.strictObject({ playbook: playbookField });

export const lintPlaybook: Operation<typeof schema, LintPlaybookResult, unknown> = {
  name: "lintPlaybook",
  summary: "Validate a playbook without a network request.",
  positional: ["playbook"],
  schema,
  run: async ({ playbook }) => ({ ok: true, ...createLintReport(parsePlaybook(playbook)) }),
};

import * as z from "zod";
import { createFailure } from "../../failure.js";
import { extractKnowledge } from "../../operations/extract-knowledge/extract-knowledge.js";
import { healPlaybook } from "../../operations/heal-playbook.js";
import { lintPlaybook } from "../../operations/lint-playbook.js";
import type { PlaybookDraft } from "../../operations/playbook-types.js";
import { resolvePlaybook } from "../../operations/resolve-playbook.js";
import { savePlaybook } from "../../operations/save-playbook/save-playbook.js";
import { formatJsonLines, type HeaderField, quoteText, toSingleLine } from "../text.js";
import {
  bindOperation,
  defineTool,
  FETCH_PARAMETERS,
  type ToolArguments,
  type ToolContext,
} from "../tool-definition.js";

const fields = { playbook_json: "playbook" };

export const knowledgeTool = defineTool(bindOperation(extractKnowledge), {
  name: "occam_extract_knowledge",
  description: "Get named facts of a page (price, author, date) without its text.",
  enabledBy: "reader",
  parameters: ["url", "schema", ...FETCH_PARAMETERS],
  failureFormat: "flat",
  formatResult: ({ url, facts, playbookId }) => [
    {
      header: [
        ["url", url],
        ["facts", facts.length],
        ["playbook", playbookId],
      ],
      untrusted: facts.map(({ name, value }) => `${toSingleLine(name)}: ${JSON.stringify(value)}`).join("\n"),
    },
  ],
});

export const lintTool = defineTool(bindOperation(lintPlaybook), {
  name: "occam_playbook_lint",
  description: "Check a playbook before you save it. Makes no request.",
  enabledBy: "auditor",
  parameters: ["playbook_json"],
  fields,
  failureFormat: "flat",
  formatResult: ({ grade, issues }) => [
    {
      header: [["grade", grade]],
      untrusted: issues
        .map(({ severity, field, code, message }) => toSingleLine(`${severity} in ${field} (${code}): ${message}`))
        .join("\n"),
    },
  ],
});

export const resolveTool = defineTool(bindOperation(resolvePlaybook), {
  name: "occam_playbook_resolve",
  description: "Show the playbook, a site's extraction recipe, that applies to a URL.",
  enabledBy: "full",
  parameters: ["url", "schema_version", "include_lessons"],
  unsupported: ["fetch_site_genome"],
  failureFormat: "flat",
  formatResult(playbook) {
    const { contentSelectors, domStripSelectors, preferredBackend, urlRewrites, knowledgeSchema, agentNotes, lessons } =
      playbook;
    const header: HeaderField[] = [
      ["playbook", playbook.playbookId],
      ["tier", playbook.provenance],
      ["signature", playbook.signature.status],
      ["warning", playbook.schemaVersionWarning],
    ];
    const rules = {
      contentSelectors,
      domStripSelectors,
      preferredBackend,
      urlRewrites,
      knowledgeSchema,
      agentNotes,
      lessons,
    };
    return [{ header, untrusted: formatJsonLines(rules).join("\n") }];
  },
});

/** `failureReason` is required, so that the model learns when no playbook can fix the failure. */
const healBinding = {
  schema: healPlaybook.schema.extend({ failureReason: z.string().meta({ toolDescription: "The failure's code" }) }),
  run: async (args: ToolArguments, context: ToolContext) =>
    args.failureReason === undefined
      ? createFailure("invalid_arguments", "failureReason: pass the code of the failure, such as thin_extract.")
      : bindOperation(healPlaybook).run(args, context),
};

export const healTool = defineTool(healBinding, {
  name: "occam_playbook_heal",
  description: "After a read found no content, get the page's outline and a draft playbook. Saves nothing.",
  enabledBy: "full",
  writes: true,
  additive: true,
  parameters: ["url", "failure_reason", "max_skeleton_nodes", "session_profile"],
  unlisted: ["backend_policy"],
  failureFormat: "flat",
  formatResult({ url, draftPlaybookJson, anchors, domSkeleton }) {
    const start = draftPlaybookJson ? "Review the draft" : "Write a playbook from the outline";
    const draft = draftPlaybookJson && JSON.parse(draftPlaybookJson);
    return [
      {
        header: [
          ["url", url],
          ["next", `${start}, check it with occam_playbook_lint, then use occam_playbook_save.`],
        ],
        untrusted: [
          ...formatJsonLines({ draft, candidates: anchors.mainCandidates }),
          ...formatOutline(domSkeleton.root),
        ].join("\n"),
      },
    ];
  },
});

/** One line per element, in selector syntax: a third of the tokens of its JSON. */
function formatOutline(node: PlaybookDraft["domSkeleton"]["root"], depth = 0): string[] {
  const { tag, id, role, testId, text, children = [] } = node;
  const qualifiers = [
    id && `#${id}`,
    ...(node.class ?? []).map((name) => `.${name}`),
    role && `[role=${role}]`,
    testId && `[data-testid=${testId}]`,
  ];
  const line =
    " ".repeat(depth) + toSingleLine(tag + qualifiers.filter(Boolean).join("")) + (text ? ` ${quoteText(text)}` : "");
  return [line, ...children.flatMap((child) => formatOutline(child, depth + 1))];
}

export const saveTool = defineTool(bindOperation(savePlaybook), {
  name: "occam_playbook_save",
  description: "Try a playbook on the live page, and save it if it works. Later reads of the site use it.",
  enabledBy: "full",
  writes: true,
  parameters: [
    "url",
    "playbook_json",
    "verify",
    "verify_url",
    "lesson_note",
    "failure_reason",
    "host_id",
    "session_profile",
  ],
  unlisted: ["backend_policy"],
  fields,
  failureFormat: "flat",
  formatResult: ({ playbookId, verify }) => [
    {
      header: [
        ["saved", playbookId],
        ["score", verify?.score ?? "not tried on the page"],
      ],
    },
  ],
});

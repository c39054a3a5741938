import * as z from "zod";
import { OccamError, toFailure } from "../../failure.js";
import type { JsonObject } from "../../html/json-ld.js";
import { buildUnsignedFailure } from "../../pipeline/build-failure.js";
import { getHandleRegistry } from "../../pipeline/handles.js";
import { buildAgentHints } from "../../pipeline/hints.js";
import { backendFields, urlField } from "../../pipeline/options.js";
import { getPlaybookLibrary } from "../../pipeline/playbook.js";
import { type RequestContext, runRequest } from "../../pipeline/run-request.js";
import { getKeyring } from "../../pipeline/signing.js";
import type { PipelineConfig } from "../../pipeline/types.js";
import { createLintReport } from "../../playbooks/lint.js";
import { coversUrl } from "../../playbooks/match.js";
import { parsePlaybook } from "../../playbooks/parse.js";
import type { Lesson } from "../../playbooks/playbook.js";
import { getPlaybookPath, writePlaybook } from "../../playbooks/save.js";
import type { ValidPlaybook } from "../../playbooks/schema.js";
import type { PlaybookVerification } from "../../playbooks/signature.js";
import { formatTimestamp } from "../../receipt/signature.js";
import { parseUrl } from "../../url.js";
import { playbookField } from "../lint-playbook.js";
import type { Operation } from "../operation.js";
import type { SavePlaybookResult } from "../playbook-types.js";
import { verifyPlaybook } from "./verify-playbook.js";

const MAX_HOST_ID_LENGTH = 64;

const schema = z.strictObject({
  url: urlField.describe("A page that the playbook is for."),
  playbook: playbookField,
  verify: z.boolean().default(true).meta({
    description: "Verify the selectors against the live page before saving.",
    toolDescription: "Default true",
  }),
  verifyUrl: urlField
    .optional()
    .meta({ description: "The page to verify against, instead of url.", toolDescription: "Page to verify against" }),
  lessonNote: z.string().trim().max(500).optional().meta({
    description: "A note, saved as a lesson if verification passes.",
    toolDescription: "What you learnt; up to 500 characters",
  }),
  failureReason: z
    .string()
    .trim()
    .max(64)
    .optional()
    .describe("Stored in the lesson: the failure code that prompted this save."),
  hostId: z.string().trim().optional().describe("Stored in the lesson: the name of the calling program."),
  ...backendFields,
});

type Args = z.output<typeof schema>;

export const savePlaybook: Operation<typeof schema, SavePlaybookResult, PipelineConfig> = {
  name: "savePlaybook",
  summary: "Verify a playbook against the live page, sign it and save it.",
  positional: ["url", "playbook"],
  schema,
  run: (args, context, signal) =>
    runRequest(
      context,
      { ...args, url: args.verifyUrl ?? args.url },
      signal,
      async (request) => {
        parseUrl(getHandleRegistry(context).resolveHandle(args.url));
        const { json, playbook } = parseValidPlaybook(args.playbook);
        const writtenPath = getPlaybookPath(context.settings.playbooksLocalRoot, playbook.id);
        const { verify, error } = args.verify ? await verifyPlaybook(request, playbook, args) : {};
        if (error) return { ...buildUnsignedFailure(toFailure(error), request.trace), verify };

        signal?.throwIfAborted();
        const signer = getKeyring(context).getSigner();
        const lesson = verify && createLesson(args, verify);
        const warnings = await writePlaybook(writtenPath, json, {
          verify: verify ?? { passesGate: false },
          lesson,
          signer,
        });
        return {
          ok: true,
          playbookId: playbook.id,
          writtenPath,
          ...(verify && { verify }),
          lessonAppended: lesson !== undefined,
          signedKeyId: signer.keyId,
          ...buildAgentHints([
            ...request.trace.warnings,
            ...warnings,
            ...listUnusedWarnings(request, playbook, writtenPath),
          ]),
        };
      },
      buildUnsignedFailure,
    ),
};

function parseValidPlaybook(input: unknown) {
  const parsed = parsePlaybook(input);
  const { text, playbook } = parsed;
  const errors = createLintReport(parsed).issues.filter(({ severity }) => severity === "error");
  if (playbook && errors.length === 0) return { json: JSON.parse(text) as JsonObject, playbook };
  const hasSecret = errors.some(({ code }) => code === "forbidden_secret_key");
  const messages = errors.slice(0, 5).map(({ message }) => message);
  const code = hasSecret ? "playbook_save_rejected" : "playbook_schema_invalid";
  throw new OccamError(code, `The playbook was not saved. ${messages.join(" ")}`, { reason: errors[0]?.code });
}

function createLesson(
  { lessonNote, failureReason, hostId }: Args,
  { score }: PlaybookVerification,
): Lesson | undefined {
  if (!lessonNote) return undefined;
  const host = hostId?.slice(0, MAX_HOST_ID_LENGTH);
  return { at: formatTimestamp(), note: lessonNote, failure_reason: failureReason, verify_score: score, host };
}

function listUnusedWarnings(
  { context, target: { url } }: RequestContext,
  playbook: ValidPlaybook,
  path: string,
): string[] {
  if (!coversUrl(playbook, url)) return [`playbook_unused: its hosts do not match ${url.host}.`];
  const winner = getPlaybookLibrary(context).resolveUrl(url)?.sourcePath;
  return winner === path ? [] : [`playbook_unused: for ${url.host}, ${winner} takes precedence.`];
}

import * as z from "zod";
import { cite } from "../../operations/cite.js";
import { claimCheck } from "../../operations/claim-check.js";
import { datasetExport } from "../../operations/dataset-export.js";
import { verify } from "../../operations/verify/verify.js";
import { backendFields, urlField } from "../../pipeline/options.js";
import { formatJsonLines, type HeaderField } from "../text.js";
import {
  bindOperation,
  defineTool,
  FETCH_PARAMETERS,
  type ToolArguments,
  type ToolContext,
} from "../tool-definition.js";

const verifyBinding = bindOperation(verify);

/**
 * Only mode "live" fetches. The other modes would reject the backend options that an application sets for all tools.
 */
function runVerify(args: ToolArguments, context: ToolContext) {
  const used = Object.entries(args).filter(([field]) => args.mode === "live" || !(field in backendFields));
  return verifyBinding.run(Object.fromEntries(used), context);
}

export const verifyTool = defineTool(
  { ...verifyBinding, run: runVerify },
  {
    name: "occam_verify",
    description:
      "Check an Occam receipt that you were given, or whether its page has changed since (live). Read the verdict.",
    enabledBy: "reader",
    parameters: [
      "receipt",
      "mode",
      "markdown",
      "public_key",
      "block_index",
      "block_text",
      "block_selector",
      "proof",
      "chunks",
    ],
    unlisted: FETCH_PARAMETERS,
    failureFormat: "flat",
    formatResult(result) {
      if (!result.verdict)
        return [
          {
            header: [
              ["root", result.root],
              ["leaf", result.leaf],
            ],
            untrusted: formatJsonLines({ proof: result.proof }).join(""),
          },
        ];
      const { verdict, message, keyId, unchecked, live, history } = result;
      return [
        {
          header: [
            ["verdict", verdict],
            ["meaning", message],
            ["key", keyId],
            ["not signed, so not checked", verdict.endsWith("verified") && unchecked.join(", ")],
          ],
          untrusted: formatJsonLines({ live, history }).join(""),
        },
      ];
    },
  },
);

export const citeTool = defineTool(
  {
    schema: z.strictObject({
      url: urlField,
      quote: z.string().trim().min(1).describe("The page's exact words"),
      ...backendFields,
    }),
    async run({ url, quote, ...options }, { client, signal }) {
      const page = await client.transcode(String(url), { ...options, jsonBlocks: true, signal });
      if (!page.ok) return page;
      const citation = cite(page, String(quote));
      if (citation.ok || !page.partial) return citation;
      const reasons = page.partial.map(({ reason }) => reason).join(", ");
      const message = `${citation.failure.message} Only part of the page could be read (${reasons}).`;
      return { ...citation, failure: { ...citation.failure, message } };
    },
  },
  {
    name: "occam_cite",
    description: "Check that a quotation is on a page, and get a link to it with a signed proof.",
    enabledBy: "reader",
    parameters: ["url", "quote"],
    unlisted: FETCH_PARAMETERS,
    // The link contains words of the page, so it is untrusted too.
    formatResult: ({ quote, link, receipt }) => [
      {
        header: [
          ["found", "the page has this quotation."],
          ["fetched", receipt?.ts],
        ],
        untrusted: `${quote}\n\n${link}`,
      },
    ],
  },
);

export const claimCheckTool = defineTool(bindOperation(claimCheck), {
  name: "occam_claim_check",
  description: "Find the passages of a page that bear on a claim, before you cite it. Takes no stance.",
  enabledBy: "researcher",
  parameters: ["claim", "url", "max_matches", ...FETCH_PARAMETERS],
  formatResult({ url, matches, proven }) {
    const none = proven
      ? "No passage of the page bears on the claim."
      : "None in the part of the page that could be read.";
    const meaning = matches.length > 0 ? "They may support the claim or contradict it: read them." : none;
    return [
      {
        header: [
          ["url", url],
          ["passages", matches.length],
          ["meaning", meaning],
        ],
      },
      ...matches.map(({ blockIndex, text }) => ({ header: [["block", blockIndex] as const], untrusted: text })),
    ];
  },
});

export const datasetExportTool = defineTool(bindOperation(datasetExport), {
  name: "occam_dataset_export",
  description: "Record what some pages say now, as a signed list of their hashes. Returns no content.",
  enabledBy: "auditor",
  parameters: ["urls", ...FETCH_PARAMETERS],
  formatResult: ({ status, manifest, rows }) => [
    {
      header: [
        ["status", status],
        ["manifest root", manifest.manifestRoot],
        ...rows.map(
          ({ ok, url, failureCode }): HeaderField => (ok ? ["read", url] : ["unknown", `${failureCode} at ${url}`]),
        ),
      ],
    },
  ],
});

import type { Knowledge, LintReport, PlaybookDraft, SavedPlaybook } from "@occam/core";
import { logMessage, printText } from "../io/output.js";

function printFacts({ facts }: Knowledge): void {
  printText(facts.map(({ name, value }) => `${name}: ${value.replace(/\s*\n\s*/g, " ")}`).join("\n"));
}

function printLint({ grade, issues }: LintReport): void {
  printText([...issues.map(({ severity, field, message }) => `${severity} ${field}: ${message}`), grade].join("\n"));
}

function printSaved({ writtenPath, verify }: SavedPlaybook): void {
  printText(writtenPath);
  logMessage(verify ? `Verified on the live page, with a score of ${verify.score}.` : "Not tried on the live page.");
}

/** Only the draft goes to stdout, so that it can be redirected to a file or piped to `save-playbook`. */
function printDraft({ anchors, draftPlaybookJson = "" }: PlaybookDraft): void {
  for (const { score, selector, textAnchor } of anchors.mainCandidates) {
    logMessage(`${score.toFixed(2)}  ${selector}  ${JSON.stringify(textAnchor)}`);
  }
  printText(draftPlaybookJson);
  logMessage("Add --json to see the page's outline.");
}

export const playbookFormatters = {
  extractKnowledge: printFacts,
  lintPlaybook: printLint,
  savePlaybook: printSaved,
  healPlaybook: printDraft,
};

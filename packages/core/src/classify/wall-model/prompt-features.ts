import type { Page } from "../../html/page.js";
import { combineConcepts, findTerms, getConceptMask } from "./concepts.js";
import { type Features, scaleCount, toFlag } from "./feature-values.js";
import type { PageText } from "./page-text.js";
import { MIN_SENTENCE_LENGTH, type PageStructure } from "./structure.js";

const LOGIN = getConceptMask("login");
const LOGIN_FORM = getConceptMask("login", "loginDemand", "account");
const CODE = getConceptMask("code");
const CODE_CONTEXT = getConceptMask("codeDelivery", "verify", "login", "account");
/** A telephone number or an email address with most of its characters masked. */
const MASKED_ADDRESS = /[*•]{2}[-) ]*[\d@]|[\w+][*•]{3}|[xX]{4}[- ]?\d\d/;
const PASSWORD_INPUT = /<input[^>]{1,300}type=["']?password/i;
/** In characters. */
const MAX_SHELL_PROSE = 300;

/** `evidence` makes a page a candidate for a kind of wall. `context` only weighs on a candidate. */
export interface KindFeatures {
  evidence?: Features;
  context?: Features;
}

/** The features of a login and of a second factor. Most come from the markup of forms, which is the same in any language. */
export function computePromptFeatures(
  { textRegions, html }: Page,
  { headlines, lines }: PageText,
  structure: PageStructure,
): Record<"login_form" | "login_prompt" | "code_prompt", KindFeatures> {
  const { passwordFields, identifierFields, codeFields, otherFields, textAreas, hasFewLinks } = structure;
  const hasSentence = lines.some(({ line, concepts }) => line.prose > MIN_SENTENCE_LENGTH && !(concepts & LOGIN_FORM));
  const fieldCount = passwordFields + identifierFields + codeFields + otherFields + textAreas;
  const isOnlyIdentifier = identifierFields === 1 && otherFields + textAreas === 0 && textRegions.fieldCount > 0;
  const evidence = {
    authenticationForm: toFlag(structure.authenticationForms),
    authenticationState: toFlag(structure.authenticationStates),
    formWithoutFields: toFlag(hasFewLinks && structure.hiddenFields && fieldCount === 0),
  };
  const context = {
    identifierField: toFlag(identifierFields),
    hiddenFields: toFlag(structure.hiddenFields),
    authenticationNames: scaleCount(Math.min(structure.authenticationNames, 4), 3),
    singleField: toFlag(hasFewLinks && fieldCount === 1),
    onlyControls: toFlag(fieldCount > 0 && textRegions.prose < MIN_SENTENCE_LENGTH),
    subscriptionForm: toFlag(structure.subscriptionForms && !passwordFields),
  };
  const accountLinks = scaleCount(Math.min(structure.accountLinks, 3), 2);
  return {
    login_form: {
      evidence: { passwordField: 1 },
      context: {
        ...evidence,
        ...context,
        accountLinks,
        passwordFieldInMain: toFlag(textRegions.hasPasswordField),
        passwordUnderLoginHeadline: toFlag(headlines.some(({ concepts }) => concepts & LOGIN)),
        passwordAndNoSentence: toFlag(!hasSentence),
        passwordBeforeSentences: toFlag(textRegions.hasPasswordField && structure.sentencesBeforePassword === 0),
        passwordOnlyOutsideMain: toFlag(!textRegions.hasPasswordField && hasSentence),
        // Documentation explains the form under a heading, and a login page seldom does.
        proseAroundForm: scaleCount(
          Math.min(4, lines.filter(({ line }) => line.prose > MIN_SENTENCE_LENGTH).length),
          3,
        ),
        proseBeforePassword: scaleCount(structure.sentencesBeforePassword, 4),
      },
    },
    login_prompt: {
      evidence: {
        ...evidence,
        hiddenPasswordField: toFlag(
          !passwordFields && hasFewLinks && textRegions.prose < MAX_SHELL_PROSE && PASSWORD_INPUT.test(html),
        ),
        usernameField: toFlag(structure.usernameFields && textRegions.fieldCount > 0 && textAreas === 0),
        identifierAndAccountTerm: toFlag(isOnlyIdentifier && lines.some(({ concepts }) => concepts & LOGIN_FORM)),
      },
      context: { ...context, accountLinks, passwordOnlyOutsideMain: toFlag(passwordFields) },
    },
    code_prompt: {
      evidence: {
        ...evidence,
        codeField: toFlag(
          codeFields || (otherFields === 1 && combineConcepts(structure.attributeLabels.flatMap(findTerms)) & CODE),
        ),
        oneTimeCodeField: toFlag(structure.oneTimeCodeFields),
        digitFields: toFlag(structure.numericFields >= 4),
        maskedAddress: toFlag(lines.some(({ text }) => MASKED_ADDRESS.test(text))),
      },
      context: {
        ...context,
        noAuthenticationContext: toFlag(
          hasSentence && ![...headlines, ...lines].some(({ concepts }) => concepts & CODE_CONTEXT),
        ),
      },
    },
  };
}
